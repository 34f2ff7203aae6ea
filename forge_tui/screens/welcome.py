"""The first screen in a repository with no store: what was found, and one key to import it."""

import asyncio
from collections.abc import Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import ProgressBar

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.views.import_views import Found
from forge_tui.core.model.views.write_views import Written
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import ClickBar, key_hint
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Pager

_EMPTY, _QUIT = ("start empty", "start('empty')"), ("q", "quit", "app.quit")
_KEYS = (
    ("enter", "import into the inbox", "start('inbox')"),
    ("a", "import and accept", "start('accept')"),
    ("n", *_EMPTY),
    _QUIT,
)


class Welcome(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key, action, priority=True) for key, _, action in _KEYS]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.pager = session, Pager()
        self.progress = ProgressBar(show_eta=False)
        self.progress.display = False
        self.found: list[Found] | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog large") as box:
            box.border_title = "Forge Memory"
            yield self.pager
            yield self.progress
            yield ClickBar(self._keys)

    def _keys(self, look: Look, width: int) -> list[tuple[Text, str]]:
        keys = _KEYS if self.found else (("enter", *_EMPTY), _QUIT)
        return [(key_hint(key, label, look), action) for key, label, action in keys]

    async def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        await self.run_action(message.action)

    def on_mount(self) -> None:
        self.pager.show(self._page)
        in_background(self, self._look_around)

    async def _look_around(self) -> None:
        try:
            self.found = await asyncio.to_thread(self.session.forge.discover)
        except ForgeError as error:
            self.found = []
            self.session.complain(error)
        self.pager.show(self._page)
        self.query_one(ClickBar).refresh()

    def _page(self, look: Look, width: int) -> Iterator[RenderableType]:
        yield text_of((f"{self.session.forge.location.root.name} has no knowledge store yet.", look.strong))
        yield Text("\nIt keeps what code cannot say, as Markdown in .forge/, for people and their coding agents.")
        commits = "Your documents are never touched. Each change is a Git commit of its own, and nothing is pushed."
        yield Text(f"{commits} `commit = false` in .forge/config.toml turns the commits off.\n", look.muted)
        if self.found is None:
            yield Text("Looking for what is written down already…")
        elif not self.found:
            yield Text("No decision records, agent rules or how-tos were found. Start empty, and press n for an item.")
        else:
            table = Table.grid(padding=(0, 2))
            for found in self.found:
                count = Text(plural(len(found.paths), "file"), look.muted, justify="right")
                table.add_row(text_of((found.kind, look.accent)), count, text_of(found.label))
            yield from (Text("Found here", look.heading), table)

    def action_start(self, how: str) -> None:
        if self.session.writing:
            return

        def advance(done: int, total: int) -> None:
            if done % max(1, total // 50) == 0:
                self.app.call_from_thread(self.progress.update, total=total, progress=done)

        def start(forge: Forge) -> Written:
            created = forge.init()
            return created if how == "empty" else forge.import_documents(accept=how == "accept", progress=advance)

        def refused(error: ForgeError) -> None:
            self.progress.display = False
            self.session.complain(error)

        self.progress.display = True
        self.session.write(start, done=lambda _: self.dismiss(), refused=refused)
