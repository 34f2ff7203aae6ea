"""The Map: what the store holds, by scope and role, and where it holds nothing."""

from bisect import bisect_right
from collections import defaultdict
from itertools import chain

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.chore_marks import START_CHORES
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.scopes import is_within
from forge_tui.core.model.views.browse_views import CodeModule
from forge_tui.index.catalog import EMPTY_SKELETON, Row
from forge_tui.screens.item_pages import SIGNS, item_line, message_page, with_aside
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.reader import Detail, Entries, ListEntry
from forge_tui.screens.tabs.scope_counts import scope_tree
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page
from forge_tui.widgets.row_list import Moved
from forge_tui.widgets.scope_tree import SPELLED_FROM, ScopeNode, ScopeTree

_ROLE_ORDER: dict[str, int] = {role: place for place, role in enumerate(ROLES)}
_STATUS_ORDER = {status: 0 if status in IN_FORCE else place for place, status in enumerate(SIGNS)}


class MapTab(Tab):
    LABEL, AREAS, READS_AHEAD = "Map", (KNOWLEDGE,), 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scopes = ScopeTree()
        self._columns = ClickBar(lambda look, _: [(self.scopes.heading(look), "")])
        self.reader.on_next = self.pager.draw_ahead
        self.by_role = True
        self._counted: tuple[int, list[CodeModule]] | None = None
        self._folded: set[str] = set()
        self._scope = ""
        self._sorted: list[Row] = []
        self._sorted_from: tuple[bool, list[Row]] = True, []

    def above_list(self) -> ComposeResult:
        with Vertical(id="scopes") as box:
            box.border_title, box.border_subtitle = "Scopes", "shift+tab, then ↑↓ and ←→"
            yield self._columns
            yield self.scopes

    def on_resize(self) -> None:
        self.scopes.styles.height = min(len(self.scopes.entries), max(4, self.app.size.height // 3))
        self._columns.refresh()

    def count_scopes(self) -> None:
        now = self.session.edition, self.session.links.modules
        if self._counted != now:
            self._counted = now
            self.scopes.show(scope_tree(self.session.rows(KNOWLEDGE), self.session.links.modules))
            self.on_resize()

    def width_of(self, entry: ListEntry) -> int:
        return max(super().width_of(entry) + (len(entry.row.scope[0]) + 1 if entry.row else 0), SPELLED_FROM)

    def _group_of(self, row: Row) -> tuple[int, str]:
        """Its group's place in the list, and its name."""
        return (_ROLE_ORDER[row.role], row.role) if self.by_role else (row.scope[0] != "project", row.scope[0])

    def rows(self) -> list[Row]:
        """In the order of the list, and sorted only after a change, so that a filter need not group them again."""
        rows = self.session.rows(KNOWLEDGE) + self.session.rows(EMPTY_SKELETON)
        if (self.by_role, rows) != self._sorted_from:
            self._sorted_from, groups = (self.by_role, rows), defaultdict(list)
            for row in rows:
                groups[row.role if self.by_role else row.scope[0], _STATUS_ORDER[row.status]].append(row)
            order = sorted(groups, key=lambda key: (self._group_of(groups[key][0]), key))
            self._sorted = list(chain.from_iterable(map(groups.__getitem__, order)))
        return self._sorted

    def words_of(self, row: Row) -> str:
        return f"{super().words_of(row)} {row.origin}"

    def entries(self, rows: list[Row]) -> Entries:
        self.count_scopes()
        scope = self._scope = self.scopes.scope
        if not self.filter.value.strip() and self.session.rows(EMPTY_SKELETON):
            rows = [row for row in rows if row.origin != EMPTY_SKELETON]
        if scope:
            rows = [row for row in rows if any(is_within(own, scope) for own in row.scope)]
        found = f" · {len(rows)} found" if self.filter.value.strip() else ""
        self.list.border_title = text_of(f"{scope or 'all'} · {'by role' if self.by_role else 'by scope'}{found}")
        lines, start = list[ListEntry | Row](), 0
        while start < len(rows):
            _, name = group = self._group_of(rows[start])
            end = bisect_right(rows, group, start, key=self._group_of)
            lines.append(ListEntry(f"#{name}", label=str(end - start)))
            if f"#{name}" not in self._folded or self.filter.value:
                lines += rows[start:end]
            start = end
        return Entries(lines)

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
        if entry:
            what = f"{entry.heading}: {ROLES[entry.heading].question}" if self.by_role else entry.heading
            return Detail("", message_page(what, plural(int(entry.label), "item") + ". Enter folds this group."))
        if (node := self.scopes.current) and node.gaps and node.scope:
            return Detail(node.scope, self._gap_page(node))
        keys = self.session.keys
        lines = [f"Press {keys['new']} to write an item, or {keys['import']} to import documents."]
        if self.session.rows(INBOX):
            lines.append("Press 2 to go through the inbox.")
        if not self.session.rows(KNOWLEDGE) and not self.session.rows(INBOX):
            lines += ["", f"With no records to import, chores are the next step: {START_CHORES}.", ""]
        if self.session.rows(EMPTY_SKELETON):
            lines.append(f"{keys['filter']}skeleton lists the empty drafts that are there to fill in.")
        return Detail("", message_page("Nothing here yet.", *lines))

    def _gap_page(self, node: ScopeNode) -> Page:
        keys, lines = self.session.keys, []
        if module := node.module:
            lines += [
                f"{plural(module['commits'], 'recent commit')} changed its {plural(module['files'], 'file')}.",
                "",
            ]
        waiting = sum(any(is_within(own, node.scope) for own in row.scope) for row in self.session.rows(INBOX))
        if waiting:
            lines.append(f"Press 2 for the inbox, which has {plural(waiting, 'candidate')} for it.")
        lines.append(f"Press {keys['new']} to write down why it is as it is, or what must hold in it.")
        lines.append(f"Press {keys['files']} to see what is linked to its files from other scopes.")
        return message_page(f"A gap: {node.scope} is busy, and no item has this scope.", *lines)

    def to_first_row(self) -> None:
        """Skip drafts, such as those that a new store starts with, unless there is nothing else."""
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
            self.scopes.move_to(0)
            self._folded.clear()
        super().reveal(row)
        if row.origin == EMPTY_SKELETON:
            self.set_filter(row.id)
            self.rebuild(row.path)

    @on(Moved, "ScopeTree")
    def _scope_changed(self) -> None:
        self.on_resize()
        if self._scope != self.scopes.scope:
            self.reader.forget()  # Each gap has a page of its own, and no entry.
            self.rebuild()
            self.to_first_row()
