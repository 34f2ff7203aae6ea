"""A branch as its reviewer sees it: each item that it changes with its diff, and the knowledge behind its code."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from forge_tui.core.errors import ProblemView
from forge_tui.core.model.views.branch_views import BranchReview, ChangedItem, ConstraintChange, TouchedItem
from forge_tui.screens.dialogs.dialog import Dialog
from forge_tui.screens.item_pages import facts_table, message_page
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.diff import aligned, diff_rows
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page, Pager
from forge_tui.widgets.row_list import Chosen, Moved, RowList

_TONES = {
    **dict.fromkeys(("error", "removed", "retired"), "bad"),
    **dict.fromkeys(("warning", "not checked", "back in force", "changed"), "warning"),
    "added": "good",
}


class _Entry(NamedTuple):
    label: str
    id: str
    title: str
    page: Page


class BranchDialog(Dialog[str]):
    """Its answer is the id of an item to go to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "cancel"),
        Binding("J", "turn(0.5)"),
        Binding("K", "turn(-0.5)"),
    ]

    def __init__(self, branch: str, base: str, review: BranchReview) -> None:
        super().__init__(f"{branch} since it left {base}")
        self.entries, self.pager = list(_entries(review, base)), Pager()
        self.list = RowList[_Entry](lambda entry: f"{entry.label} {entry.id} {entry.title}", _draw)

    def compose(self) -> ComposeResult:
        with self.frame("large whole"):
            yield self.list
            yield self.pager
            yield key_bar(("↑ ↓", "item"), ("J K", "scroll"), ("enter", "go to it"), ("esc", "close"))

    def on_mount(self) -> None:
        self.list.styles.height = min(len(self.entries), max(5, self.app.size.height // 4)) + 1
        self.list.fill(self.entries)
        if not self.entries:
            self.pager.show(message_page("This branch changes no item, and no code that one stands behind."))

    def action_turn(self, pages: float) -> None:
        self.pager.turn(pages)

    @on(Moved)
    def _show(self) -> None:
        if self.list.current:
            self.list.border_subtitle = f"{self.list.position + 1} of {len(self.entries)}"
            self.pager.show(self.list.current.page)

    @on(Chosen)
    def _go(self) -> None:
        if self.list.current and self.list.current.id:
            self.dismiss(self.list.current.id)


def _entries(review: BranchReview, base: str) -> Iterator[_Entry]:
    unchecked, constraints = review["unchecked"], {entry["id"]: entry for entry in review["constraints"]}
    if unchecked:
        yield _Entry("not checked", "", unchecked, message_page("Not checked", unchecked))
    yield from (_problem(problem) for problem in review["problems"] if problem["why"] not in unchecked)
    for item in sorted(review["items"], key=lambda item: item["id"] not in constraints):
        page = _item_page(item, constraints.pop(item["id"], None), base)
        status = item["after"]["status"] if item["after"] and item["change"] == "added" else "active"
        title = item["title"] if status == "active" else f"{item['title']} ({status})"
        yield _Entry(item["change"], item["id"], title, page)
    for rest in constraints.values():  # Packs.
        yield _Entry("changed", rest["id"], rest["title"], message_page(rest["id"], *rest["changes"]))
    yield from (_Entry("its code", item["id"], item["title"], _touched_page(item)) for item in review["touched"])


def _problem(problem: ProblemView) -> _Entry:
    page = message_page(problem["why"], f"{problem['file']}:{problem['line']}", problem["fix"])
    return _Entry(problem["severity"], "", problem["why"], page)


def _item_page(item: ChangedItem, constraint: ConstraintChange | None, base: str) -> Page:
    before, after = (state["text"] if state else "" for state in (item["before"], item["after"]))
    facts = [
        ("Caution", f"A constraint: {', '.join(constraint['changes'])}" if constraint else ""),
        (item["change"].capitalize(), ", ".join(item["details"])),
        ("Source", item["source"] or ""),
    ]

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield text_of((item["title"], look.strong), (f"  {item['role']}", look.muted))
        if told := [(label, text) for label, text in facts if text]:
            yield facts_table(told, look)
        if before == after:
            yield Text("The text is the same.", look.muted)
        else:
            yield from diff_rows(aligned(before, after), (base, "this branch"), look, width)

    return page


def _touched_page(item: TouchedItem) -> Page:
    facts = [*(("Changed", path) for path in item["files"]), *(("Grounds", why) for why in item["why"])]
    return lambda look, _: [
        text_of((item["title"], look.strong), (f"  {item['role']}", look.muted)),
        Text("The branch changes code that this stands behind. Does it still hold?", look.muted),
        facts_table(facts, look),
    ]


def _draw(entry: _Entry, look: Look, width: int) -> Text:
    tone = getattr(look, _TONES.get(entry.label, "muted"))
    return text_of((f"{entry.label:<14}", tone), (f"{entry.id} " if entry.id else "", look.accent), entry.title)
