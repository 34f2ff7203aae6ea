"""The scopes as a tree, each with its items and how busy its code is, so that the gaps show."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from forge_tui.core.format.text import plural
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.browse_views import CodeModule
from forge_tui.facts import bar_of
from forge_tui.widgets.look import Look, short_count, text_of
from forge_tui.widgets.row_list import RowList

_OPEN_AT_FIRST = 8
_ROLES_FROM = 60
"""The width from which each role has a column."""
SPELLED_FROM = 82
"""And from which that has the role's whole name."""
_ITEMS_CELL, _BAR = 6, 5


@dataclass(eq=False)
class ScopeNode:
    scope: str
    """Empty for the whole store."""
    depth: int = 0
    children: list["ScopeNode"] = field(default_factory=list)
    in_force: Counter[str] = field(default_factory=Counter)
    """By role, with the scopes under it."""
    others: Counter[str] = field(default_factory=Counter)
    module: CodeModule | None = None
    commits: int = 0
    """Of the busiest module in it."""
    is_gap: bool = False
    """Its code is busy, and it has no item in force."""
    gaps: int = 0

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @property
    def can_fold(self) -> bool:
        return bool(self.scope and self.children)


class ScopeTree(RowList[ScopeNode]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "close", show=False, priority=True),
        Binding("right,l", "open", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__(lambda node: node.scope, self._draw)
        self.root = ScopeNode("")
        self._opened: dict[str, bool] = {}
        self._is_small = True

    @property
    def scope(self) -> str:
        return self.current.scope if self.current else ""

    def show(self, root: ScopeNode) -> None:
        self.root, self._is_small = root, root.size <= _OPEN_AT_FIRST
        self.fill(list(self._from(root)))

    def _is_open(self, node: ScopeNode) -> bool:
        return not node.scope or self._opened.get(node.scope, self._is_small)

    def _from(self, node: ScopeNode) -> Iterator[ScopeNode]:
        yield node
        for child in node.children if self._is_open(node) else ():
            yield from self._from(child)

    def _set_open(self, node: ScopeNode, is_open: bool) -> None:
        self._opened[node.scope] = is_open
        self.fill(list(self._from(self.root)), node.scope)

    def action_open(self) -> None:
        if self.current and self.current.can_fold:
            self._set_open(self.current, True)

    def action_close(self) -> None:
        """From inside a scope, close that one."""
        node = self.current
        if node and not (node.can_fold and self._is_open(node)):
            node = next((parent for parent in self.entries if node in parent.children), None)
        if node and node.can_fold:
            self._set_open(node, False)

    def action_choose(self) -> None:
        if self.current and self.current.can_fold:
            self._set_open(self.current, not self._is_open(self.current))
        else:
            super().action_choose()

    def clicked(self, position: int, event: events.Click) -> None:
        node, offset = self.entries[position], event.get_content_offset(self)
        if not (node.can_fold and offset and offset.x <= 2 * node.depth + 2):
            super().clicked(position, event)
        elif event.chain == 1:
            self._set_open(node, not self._is_open(node))

    def _room(self, width: int) -> tuple[int, dict[str, str]]:
        """For the name, and the roles that have a column, each with its heading."""
        shown = ROLES if width >= _ROLES_FROM - 1 else {}
        roles = {name: f" {name if width >= SPELLED_FROM else role.short}" for name, role in shown.items()}
        return max(1, width - sum(map(len, roles.values())) - _ITEMS_CELL - 1 - _BAR), roles

    def heading(self, look: Look) -> Text:
        """The names of the columns, to stand above the rows."""
        room, roles = self._room(self.scrollable_content_region.width - 1)
        left = " " * (room + 1) + "".join(roles.values())
        return Text(f"{left}{'items':>{_ITEMS_CELL}}{' busy' if self.root.commits else ''}", look.muted, no_wrap=True)

    def _draw(self, node: ScopeNode, look: Look, width: int) -> Text:
        room, roles = self._room(width)
        sign = ("− " if self._is_open(node) else "+ ") if node.can_fold else "  "
        name = node.scope.rpartition("/")[2]
        line = text_of(("  " * node.depth + sign, look.muted), name) if node.scope else text_of(("all", look.strong))
        if (inside := node.gaps - node.is_gap) and not (node.scope and self._is_open(node)):
            line.append(f"  {plural(inside, 'gap')}", look.warning)
        line.truncate(room, overflow="ellipsis", pad=True)
        for role, heading in roles.items():
            line += _cell(node.in_force[role], node.others[role], len(heading), look)
        if node.is_gap:
            line.append("gap".rjust(_ITEMS_CELL), look.warning + look.strong)
        else:
            line += _cell(node.in_force.total(), node.others.total(), _ITEMS_CELL, look)
        bar = bar_of(node.commits, self.root.commits, _BAR) if node.scope else ""
        return line.append(f" {bar}", look.warning if node.is_gap else look.faint)


def _cell(in_force: int, others: int, width: int, look: Look) -> Text:
    if in_force:
        return text_of(short_count(in_force).rjust(width))
    return text_of((("○" if others else "·").rjust(width), look.faint))
