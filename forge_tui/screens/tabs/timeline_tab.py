"""The decisions in the order of time, each over those that it replaced."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import item_line, message_page
from forge_tui.screens.tabs.fetching_tab import FetchingTab
from forge_tui.screens.tabs.reader import Detail, ListEntry
from forge_tui.widgets.look import Look, text_of

_DEEPEST = 3
_CHAIN = 12
_CHAINED_MATCHES = 200


def _reached(start: str, steps: dict[str, list[str]]) -> list[str]:
    """`start` and what the steps lead to from it, nearest first."""
    reached = [start]
    for key in reached:
        reached += [other for other in steps.get(key, ()) if other not in reached and len(reached) < _CHAIN]
    return reached


class Successions(NamedTuple):
    """By an item's id in lower case: what replaced it, and what it replaced."""

    newer: dict[str, list[str]]
    older: dict[str, list[str]]


class TimelineTab(FetchingTab[Successions]):
    LABEL, AREAS = "Timeline", (KNOWLEDGE,)
    BESIDE_TITLE = 14

    def fetch(self) -> Successions:
        newer, older = self.session.slow.successions(), defaultdict(list)
        for old, successors in newer.items():
            for new in successors:
                older[new].append(old)
        return Successions(newer, dict(older))

    def rows(self) -> list[Row]:
        newer, older = self._fetched or Successions({}, {})
        chained = newer.keys() | older.keys()
        rows = super().rows()
        return [r for r in rows if (r.role == "rationale" and r.status != "draft") or r.id.casefold() in chained]

    def words_of(self, row: Row) -> str:
        return f"{super().words_of(row)} {row.date}"

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        self.list.border_title = f"{plural(len(rows), 'decision')}, newest first"
        newer, older = self.fetched
        if self.filter.value.strip():  # Show each match with its successors, which are what holds today.
            chained = {row.path: row for found in rows[:_CHAINED_MATCHES] for row in self._chain(found)}
            rows = [*chained.values(), *rows[_CHAINED_MATCHES:]]
        by_id, placed = {row.id.casefold(): row for row in rows}, set[str]()
        rows.sort(key=lambda row: row.date, reverse=True)
        heads = [row for row in rows if by_id.keys().isdisjoint(newer.get(row.id.casefold(), ()))]
        entries, year = [], None
        for head in (*heads, *rows):  # The second round finds only those that replace each other in a circle.
            if head.path not in placed and year != (year := head.date[:4] or "No date"):
                entries.append(ListEntry(f"#{year}"))
            waiting = [(head, 0)]
            while waiting:
                row, depth = waiting.pop()
                if row.path not in placed:
                    placed.add(row.path)
                    entries.append(ListEntry(row.path, row, depth=depth))
                    waiting += [(by_id[old], depth + 1) for old in older.get(row.id.casefold(), ()) if old in by_id]
        return entries

    def _chain(self, row: Row) -> list[Row]:
        """All that replaced it or that it replaced, at any remove, oldest first."""
        own = row.id.casefold()
        keys = dict.fromkeys([*reversed(_reached(own, self.fetched.older)), *_reached(own, self.fetched.newer)])
        return [found for key in keys if (found := self.session.row_of(key))]

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.row is None:
            return text_of((entry.heading, look.heading))
        day, indent = entry.row.date, 7 if entry.row.date or entry.depth else 1
        if entry.depth:
            lead = text_of((f"{'':7}{' ' * min(entry.depth - 1, _DEEPEST)}└ ", look.faint))
            return lead + item_line(
                entry.row._replace(title=f"{day[:7]} {entry.row.title}".strip()), look, width - lead.cell_len
            )
        return text_of((f" {day[5:]}".ljust(indent), look.muted)) + item_line(entry.row, look, width - indent)

    def detail(self, entry: ListEntry | None) -> Detail:
        if not entry:
            hint = "Press {new} to write one, or {import} to import decision records.".format_map(self.session.keys)
            return Detail("", message_page("No decision is recorded yet.", hint))
        if not entry.row:
            return Detail("", message_page(entry.heading, "Under a decision stand those that it replaced."))
        current, chain, detail = entry.row, self._chain(entry.row), self.item_detail(entry.row)

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            joints = "┌" + "├" * (len(chain) - 2) + "└"
            for joint, row in zip(joints, chain, strict=True):
                lead = text_of(
                    (f"{joint} {row.date or 'no date':<10} ", look.heading if row == current else look.faint)
                )
                line = lead + item_line(row, look, width - lead.cell_len)
                line.truncate(width, overflow="ellipsis")
                yield line
            yield Text()
            yield from detail.page(look, width)

        return detail._replace(page=page) if len(chain) > 1 else detail
