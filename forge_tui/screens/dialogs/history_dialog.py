"""An item's versions, and the diff between any two."""

from collections.abc import Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from forge_tui.core.model.views.browse_views import ItemVersion
from forge_tui.screens.dialogs.dialog import Dialog
from forge_tui.screens.item_pages import facts_table
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.diff import aligned, diff_rows
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Pager
from forge_tui.widgets.row_list import Moved, RowList


class HistoryDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "cancel"),
        Binding("space", "compare"),
        Binding("J", "turn(0.5)"),
        Binding("K", "turn(-0.5)"),
    ]

    def __init__(self, title: str, versions: list[ItemVersion]) -> None:
        super().__init__(title)
        self.versions, self.pager = versions, Pager()
        self.list = RowList[ItemVersion](lambda version: version["commit"], _draw)

    def compose(self) -> ComposeResult:
        with self.frame("large"):
            yield self.list
            yield self.pager
            yield key_bar(
                ("↑ ↓", "version"), ("space", "compare others with this"), ("J K", "scroll"), ("esc", "close")
            )

    def on_mount(self) -> None:
        self.list.styles.height = min(len(self.versions), max(4, self.app.size.height // 5)) + 1
        self.list.fill(self.versions)

    def action_turn(self, pages: float) -> None:
        self.pager.turn(pages)

    def action_compare(self) -> None:
        self.list.marks = {self.versions[self.list.position]["commit"]} - self.list.marks
        self.list.move_to(self.list.position)

    @on(Moved)
    def _show(self) -> None:
        here = self.list.position
        marked = next((at for at, version in enumerate(self.versions) if version["commit"] in self.list.marks), here)
        newer, older = sorted((here, here + 1 if marked == here else marked))
        new, old = self.versions[newer], self.versions[older] if older < len(self.versions) else None
        steps = [step for version in self.versions[newer:older] for step in reversed(version["steps"])]
        pairs = aligned((old or new)["text"], new["text"])

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield facts_table(
                [(s["op"], f"by {s['by']}: {s['why']}" if s["why"] else f"by {s['by']}") for s in steps], look
            )
            if not old:
                yield Text("The first version:", look.muted)
                yield from map(text_of, new["text"].split("\n"))
            elif old["text"] == new["text"]:
                yield Text("The text is the same.", look.muted)
            else:
                yield from diff_rows(pairs, (_name(old), _name(new)), look, width)

        self.pager.show(page)


def _name(version: ItemVersion) -> str:
    return f"{version['at']} {version['commit']}".strip() or "now"


def _draw(version: ItemVersion, look: Look, width: int) -> Text:
    what = ", ".join(step["op"] for step in version["steps"]) or version["subject"]
    return text_of((f"{_name(version):<19} ", look.muted), what, (f"  {version['author']}", look.muted))
