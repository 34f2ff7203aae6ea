"""The Map: what the store holds, by role and scope."""

from collections import defaultdict

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.scopes import is_within
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import SIGNS, item_line, message_page, with_aside
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.reader import Detail, ListEntry, entries_for
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.row_list import Moved
from forge_tui.widgets.scope_grid import ScopeGrid, count_scopes

_STATUS_ORDER = {status: 0 if status in IN_FORCE else place for place, status in enumerate(SIGNS)}


class MapTab(Tab):
    LABEL, AREAS, READS_AHEAD = "Map", (KNOWLEDGE,), 1

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = ScopeGrid()
        self._columns = ClickBar(lambda look, _: [(self.grid.heading(look), "")])
        self.by_role, self._counted = True, -1
        self._folded: set[str] = set()
        self._cell: tuple[str, str | None] = ("", None)

    def above_list(self) -> ComposeResult:
        with Vertical(id="grid"):
            yield self._columns
            yield self.grid

    def on_resize(self) -> None:
        self.grid.styles.height = min(len(self.grid.entries), max(4, self.app.size.height // 4))
        self._columns.refresh()

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        if self._counted != self.session.edition:
            self._counted = self.session.edition
            self.grid.fill(count_scopes(self.rows()))
            self.on_resize()
        scope, role = self._cell = self.grid.scope, self.grid.role
        groups: dict[str, list[Row]] = defaultdict(list)
        rows = [row for row in rows if row.role == role] if role else rows
        if scope:
            rows = [row for row in rows if any(is_within(own, scope) for own in row.scope)]
        for row in rows:
            groups[row.role if self.by_role else row.scope[0]].append(row)
        found = f" · {sum(map(len, groups.values()))} found" if self.filter.value.strip() else ""
        self.list.border_title = text_of(
            f"{scope or 'all'} · {role or ('by role' if self.by_role else 'by scope')}{found}"
        )
        order = (
            [name for name in ROLES if name in groups]
            if self.by_role
            else sorted(groups, key=lambda s: (s != "project", s))
        )
        entries = []
        for name in order:
            entries.append(ListEntry(f"#{name}", label=str(len(groups[name]))))
            if f"#{name}" not in self._folded or self.filter.value:
                groups[name].sort(key=lambda row: _STATUS_ORDER[row.status])
                entries += entries_for(groups[name])
        return entries

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.row is None:
            arrow = "+" if entry.key in self._folded else "−"
            heading = text_of((f"{arrow} {entry.heading}", look.heading), (f" {entry.label}", look.muted))
            return with_aside(heading, ROLES[entry.heading].question if self.by_role else "", look, width)
        aside = ", ".join(s for s in entry.row.scope if s != "project") if self.by_role else entry.row.role
        return Text.assemble(" ", item_line(entry.row, look, width - 1, aside, entry.key in self.session.due))

    def detail(self, entry: ListEntry | None) -> Detail:
        if entry and entry.row:
            return self.item_detail(entry.row)
        name = entry.heading if entry else self.grid.role
        what = f"{name}: {ROLES[name].question}" if name in ROLES and (self.by_role or not entry) else name
        if entry:
            return Detail("", message_page(str(what), plural(int(entry.label), "item") + ". Enter folds this group."))
        waiting = ["Press 2 to go through the inbox."] if self.session.rows(INBOX) else []
        start = (
            f"Press {self.session.keys['new']} to write an item, or {self.session.keys['import']} to import documents."
        )
        return Detail("", message_page(f"Nothing here yet{f' on {what}' if what else '.'}", start, *waiting))

    def to_first_row(self) -> None:
        """Skip drafts, such as a new store's empty skeletons, unless there is nothing else."""
        real = (at for at, e in enumerate(self.list.entries) if e.problem or (e.row and e.row.status != "draft"))
        if (first := next(real, None)) is None:
            super().to_first_row()
        else:
            self.list.move_to(first)

    def choose(self) -> None:
        if (entry := self.list.current) and entry.key.startswith("#"):
            self._folded ^= {entry.key}
            self.rebuild()
        else:
            super().choose()

    def regroup(self) -> None:
        self.by_role = not self.by_role
        self._folded.clear()
        self.rebuild()

    def reveal(self, row: Row) -> None:
        if not any(entry.key == row.path for entry in self.list.entries):
            self.grid.column = -1
            self.grid.move_to(0)
            self._folded.clear()
        super().reveal(row)

    @on(Moved, "ScopeGrid")
    def _cell_changed(self) -> None:
        if self._cell != (self.grid.scope, self.grid.role):
            self.rebuild()
            self.to_first_row()
