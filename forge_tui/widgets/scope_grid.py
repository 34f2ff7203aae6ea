"""A count for each scope and role, so that the gaps show."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.roles import ROLES
from forge_tui.index.catalog import Row
from forge_tui.widgets.look import Look, short_count, text_of
from forge_tui.widgets.row_list import RowList

_ROLES = list(ROLES)


class GridRow(NamedTuple):
    scope: str
    """Empty for the whole store."""
    in_force: dict[str, int]
    others: dict[str, int]


@cache
def _lines_for(scopes: tuple[str, ...]) -> set[str]:
    return {"/".join(scope.split("/")[:depth]) for scope in scopes for depth in (0, 1, 2)}


def count_scopes(rows: Iterable[Row]) -> list[GridRow]:
    grid = {"": GridRow("", Counter(), Counter())}
    for (scopes, role, status), count in Counter(map(attrgetter("scope", "role", "status"), rows)).items():
        for name in _lines_for(scopes):
            if name not in grid:
                grid[name] = GridRow(name, Counter(), Counter())
            counts = grid[name].in_force if status in IN_FORCE else grid[name].others
            counts[role] += count
    order = sorted(grid, key=lambda name: (name != "", name != "project", name.casefold().split("/")))
    return [grid[name] for name in order]


class ScopeGrid(RowList[GridRow]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "sideways(-1)", show=False, priority=True),
        Binding("right,l", "sideways(1)", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__(lambda counts: counts.scope, self._draw)
        self.column = -1

    @property
    def role(self) -> str | None:
        return _ROLES[self.column] if self.column >= 0 else None

    @property
    def scope(self) -> str:
        return self.current.scope if self.current else ""

    @property
    def _cell_width(self) -> int:
        return 4 if self.size.width < 50 else 6

    def action_sideways(self, step: int) -> None:
        self.column = max(-1, min(self.column + step, len(_ROLES) - 1))
        self.move_to(self.position)

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            from_right = (self.scrollable_content_region.width - 1 - offset.x) // self._cell_width
            self.column = max(-1, min(len(_ROLES) - 1 - from_right, len(_ROLES) - 1))

    def heading(self, look: Look) -> Text:
        """The names of the columns, to stand above the rows."""
        names = "".join(f"{role.short:>{self._cell_width - 1}} " for role in ROLES.values())
        room = self.scrollable_content_region.width - self._cell_width * len(_ROLES)
        return Text((" scope".ljust(room) + names).rstrip(), look.muted, no_wrap=True)

    def _draw(self, counts: GridRow, look: Look, width: int) -> Text:
        parent, _, name = counts.scope.rpartition("/")
        indent = "  " if parent else ""
        line = text_of(indent + name) if name else text_of(("all", look.strong))
        line.truncate(max(1, width - self._cell_width * len(_ROLES)), overflow="ellipsis", pad=True)
        for column, role in enumerate(_ROLES):
            count, others = counts.in_force[role], counts.others[role]
            empty = "○" if others else "·"
            cell = short_count(count) if count else empty
            if counts is self.current and column == self.column:
                line.append(f"[{cell}]"[-self._cell_width :].rjust(self._cell_width), look.heading)
            else:
                line.append(f"{cell} ".rjust(self._cell_width), None if count else look.faint)
        return line
