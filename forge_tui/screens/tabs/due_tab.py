"""Due: items that may have gone stale, each with what has happened to its code."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.upkeep_views import Drift
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import facts_table, message_page
from forge_tui.screens.tabs.reader import Detail, ListEntry
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.diff import aligned, diff_rows
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Pager

_BESIDE_WIDTH, _TWO_PANES_NEED = 190, 130
_SHORT = {"unconfirmed": "confirm", "dependency": "depends"}


class DueTab(Tab):
    LABEL, AREAS, ASIDE, READS_AHEAD = "Due", (KNOWLEDGE,), "Why it is due", 1
    LEAST_SIDE, BESIDE_TITLE = 28, 12

    @property
    def reader_needs(self) -> int:
        return _TWO_PANES_NEED if self.app.size.width >= _BESIDE_WIDTH else self.READER_NEEDS

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _BESIDE_WIDTH, "-wide")

    def rows(self) -> list[Row]:
        rows = {row.path: row for row in super().rows()} if self.session.due else {}
        return [rows[path] for path in self.session.due if path in rows]

    @property
    def scrolled(self) -> Pager:
        return self.aside if self.aside.max_scroll_y else self.pager

    def words_of(self, row: Row) -> str:
        item = self.session.due[row.path]
        return " ".join([super().words_of(row), item["owner"] or "", *(entry["kind"] for entry in item["reasons"])])

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        self.list.border_title = f"Most urgent first {len(rows)}"
        return [ListEntry(row.path, row, label=self.session.due[row.path]["reasons"][0]["kind"]) for row in rows]

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        return text_of(
            (f"{entry.label:<12}" if width >= 40 else f"{_SHORT.get(entry.label, entry.label):<8}", look.warning),
            entry.row.title if entry.row else "",
        )

    def detail(self, entry: ListEntry | None) -> Detail:
        due = self.session.due.get(entry.key) if entry else None
        if not (due and entry and entry.row):
            return Detail(
                "", message_page("Nothing is due.", "An item comes here when its code changes, or its date comes.")
            )
        drift = self.session.forge.drift(due)

        def why(look: Look, width: int) -> Iterator[RenderableType]:
            facts: list[tuple[str, str]] = [(reason["kind"], reason["detail"]) for reason in due["reasons"]]
            if due["owner"]:
                facts.append(("ask", due["owner"]))
            yield facts_table(facts, look)
            for anchor in drift:
                yield from _anchor_drift(anchor, len(drift) > 1, look, width)

        return self.item_detail(entry.row, with_reasons=False)._replace(aside=why)


def _anchor_drift(anchor: Drift, is_one_of_several: bool, look: Look, width: int) -> Iterator[RenderableType]:
    if is_one_of_several:
        yield text_of((anchor["anchor"], look.heading))
    for commit in anchor["commits"]:
        yield text_of(
            (commit["commit"], look.code),
            f" {commit['subject']}",
            (f"  {commit['author']}", look.muted),
        )
    if anchor["then"] is not None:
        yield from diff_rows(aligned(anchor["then"], anchor["now"]), ("when verified", "now"), look, width)
    elif anchor["now"]:
        yield Text("The commit at which it was verified is not in this clone. The code is now:", look.muted)
        yield from map(text_of, anchor["now"].split("\n"))
