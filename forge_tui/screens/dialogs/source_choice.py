"""The choice of what to import."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.views.write_views import Written
from forge_tui.facts import bar_of
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import ClickBar, Parts, key_hint
from forge_tui.widgets.look import Look, look_of, text_of
from forge_tui.widgets.source_list import SourceList

_TICK, _IMPORT = ("space", "tick", "tick"), ("enter", "import", "start('inbox')")
_ACCEPT = ("a", "import and accept", "start('accept')")
_EMPTY, _QUIT, _BACK = ("n", "start empty", "start('empty')"), ("q", "quit", "app.quit"), ("escape", "back", "back")
_BAR = 20


class SourceChoice(Screen[Written | None]):
    HEADING: ClassVar[str] = "Import"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, priority=True)
        for key, _, action in (_TICK, _IMPORT, _ACCEPT, _EMPTY, _QUIT, _BACK, ("*", "", "tick_all"))
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.list = session, SourceList()
        self._is_first = not session.forge.location.has_store
        self._has_looked = asyncio.Event()
        self._progress = "Looking for what is written down already…"

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog large") as box:
            box.border_title = self.HEADING
            yield Static(self.introduction(look_of(self.app)))
            yield self.list
            yield ClickBar(self._status)
            yield ClickBar(self._keys)

    def introduction(self, look: Look) -> Text:
        return text_of(("Tick what to import.", look.strong), " What the store has already is passed over.")

    def _status(self, look: Look, width: int) -> Parts:
        if self._progress:
            words = self._progress
        elif not self.list.sources:
            words = "No decision records, agent rules, how-tos or lessons were found."
        elif ticked := self.list.ticked:
            items = plural(sum(source.items for source in ticked), "item")
            words = f"Enter brings {items} from {plural(len(ticked), 'source')} into the inbox, for you to go through."
        else:
            words = "Nothing is ticked."
        return [(text_of((f" {words}", look.accent)), "")]

    def _keys(self, look: Look, width: int) -> Parts:
        keys = [_TICK, _IMPORT, _ACCEPT] if self.list.sources else []
        keys += [_EMPTY, _QUIT] if self._is_first else [_BACK]
        return [(key_hint(key, label, look), action) for key, label, action in keys]

    async def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        await self.run_action(message.action)

    def on_mount(self) -> None:
        in_background(self, self._look_around)

    def on_moved(self) -> None:
        for bar in self.query(ClickBar):
            bar.refresh()

    def _report(self, progress: str) -> None:
        self._progress = progress
        self.on_moved()

    async def _look_around(self) -> None:
        try:
            self.list.offer(await asyncio.to_thread(self.session.slow.discover))
        except ForgeError as error:
            self.session.complain(error)
        self._report("")
        self._has_looked.set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.session.writing

    async def action_tick(self) -> None:
        await self._has_looked.wait()
        self.list.tick()

    async def action_tick_all(self) -> None:
        await self._has_looked.wait()
        self.list.tick_all()

    def action_back(self) -> None:
        if not self._is_first:
            self.dismiss(None)

    async def action_start(self, how: str) -> None:
        if how != "empty":
            await self._has_looked.wait()
        keys = [] if how == "empty" else [source.key for source in self.list.ticked]
        if not keys and how != "empty" and self.list.sources:
            self.session.tell("Tick a source first, with Space or a click.")
        elif not keys and not self._is_first:
            self.dismiss(None)
        else:
            self._import(keys, accept=how == "accept")

    def _import(self, keys: list[str], accept: bool) -> None:
        def advance(done: int, total: int) -> None:
            reading = f"Reading {bar_of(done, total, _BAR):·<{_BAR}} {done} of {total}"
            self.call_later(self._report, reading if done < total else "Linking to the code, and saving…")

        def start(forge: Forge) -> Written:
            created = forge.init()
            return forge.import_documents(accept=accept, progress=advance, sources=keys) if keys else created

        def refused(error: ForgeError) -> None:
            self.call_later(self._report, "")
            self.session.complain(error)

        self._report("Starting the store…" if self._is_first else "Reading…")
        self.session.write(start, done=self.dismiss, refused=refused)
