"""The Inbox: candidates in groups by source, each beside what it would change."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX
from forge_tui.core.model.chore_marks import CONNECT, START_CHORES, VERDICTS
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.source_groups import CHORES, RECORDS
from forge_tui.core.model.views.deposit_views import NearItem
from forge_tui.core.model.views.item_views import ShownItem
from forge_tui.core.model.waiting import ASIDE, SHARED_BRANCHES
from forge_tui.index.catalog import Row
from forge_tui.screens.comparison_page import Comparison, comparison_page
from forge_tui.screens.gate_page import WAITS_ELSEWHERE, gate_page, worth_comparing
from forge_tui.screens.item_pages import item_line, item_page, message_page, with_aside
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.batch_table import batch_table
from forge_tui.screens.tabs.inbox_groups import filter_for, group_of, grouped
from forge_tui.screens.tabs.reader import Detail, Entries, Link, ListEntry, Seen
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.bar import action_hint
from forge_tui.widgets.diff import HUNK_CURSOR, Choice, aligned, diff_rows
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page

_TITLES_SHOWN = 200
_ROLE_WIDTH, _ROLES_SPELLED_FROM = max(map(len, ROLES)) + 2, 52


class InboxTab(Tab):
    LABEL, AREAS, ASIDE, READS_AHEAD = "Inbox", (INBOX,), "Gate", 3
    LEAST_SIDE, READER_NEEDS = 28, 88  # For two texts side by side.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folds, self.choice = True, Choice()
        self._chosen_in: list[str] | None = None
        self._choices: dict[str, Choice] = {}
        """By a candidate's version, so that what was dropped outlasts a look at another."""
        self._groups: dict[str, list[Row]] = {}
        self._folded: set[str] = set()
        self._beside = 0
        self.dropped_rows: set[str] = set()
        """Of the batch of answers, by path, so that they outlast the arrival of more."""
        self._batch_row = 0

    @property
    def reader_needs(self) -> int:
        """An import is one text, with nothing beside it."""
        is_all_imports = all(rows[0].kind == "import" for rows in self._groups.values())
        return Tab.READER_NEEDS if is_all_imports else self.READER_NEEDS

    def entries(self, rows: list[Row]) -> Entries:
        self.list.border_title = f"Candidates {len(rows)}"
        self._groups, entries = grouped(rows), list[ListEntry | Row]()
        for name, members in self._groups.items():
            entries.append(ListEntry(f"#{name}", label=str(len(members))))
            if name not in self._folded or self.filter.value:
                entries += members
        return Entries(entries)

    def words_of(self, row: Row) -> str:
        return f"{super().words_of(row)} {row.kind} {filter_for(group_of(row))} {self.session.places.get(row.path, '')}"

    def width_of(self, entry: ListEntry) -> int:
        return super().width_of(entry) + (_ROLE_WIDTH if entry.row and group_of(entry.row) != RECORDS.label else 0)

    def kind_of(self, row: Row) -> str:
        return group_of(row)

    @property
    def _group(self) -> list[Row]:
        """Those under the heading that the cursor is on."""
        return self._groups.get(self.list.current.heading, []) if self.list.current else []

    @property
    def selection(self) -> list[Row]:
        return super().selection or self._group

    def rebuild(self, go_to: str | None = None) -> None:
        before = self.list.current
        super().rebuild(go_to)
        if before and self._group and self.list.current and self.list.current.key != before.key:
            self._leave_heading()

    def _leave_heading(self) -> None:
        """A key that was typed ahead for the next candidate must never decide a whole group."""
        places = [at for at, entry in enumerate(self.list.entries) if entry.row]
        if places:
            self.list.move_to(next((at for at in places if at > self.list.position), places[-1]))
        else:
            self._folded.clear()
            super().rebuild()
            super().to_first_row()

    def to_first_row(self) -> None:
        """A batch is read as its table."""
        if next(iter(self._groups), "") == CHORES.label and not self.filter.value:
            self.list.move_to(next(at for at, entry in enumerate(self.list.entries) if entry.key == f"#{CHORES.label}"))
        else:
            super().to_first_row()

    def mark(self) -> None:
        if paths := {row.path for row in self._group}:
            self._toggle_marks(paths)
            return
        super().mark()
        if self._group:
            self._leave_heading()

    def choose(self) -> None:
        if self.list.current and self._group:
            self._folded ^= {self.list.current.heading}
            self.rebuild()
        else:
            super().choose()

    def regroup(self) -> None:
        """Show one group after another, and then all again."""
        filters = ["", *map(filter_for, grouped(self.rows()))]
        now = filters.index(self.filter.value) if self.filter.value in filters else 0
        self.set_filter(filters[(now + 1) % len(filters)])
        self.list.forget()
        self.rebuild()

    def reveal(self, row: Row) -> None:
        self._folded.discard(group_of(row))
        super().reveal(row)

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if not (row := entry.row):
            arrow = "+" if entry.heading in self._folded and not self.filter.value else "−"
            return text_of((f"{arrow} {entry.heading}", look.heading), (f" {entry.label}", look.muted))
        is_record = group_of(row) == RECORDS.label  # They all have one role, and a title needs the room.
        role = f" {row.role}".ljust(_ROLE_WIDTH) if width >= _ROLES_SPELLED_FROM else f"{ROLES[row.role].short:<5}"
        lead = text_of(" " if is_record else (f" {role}", look.accent))
        has_own_status = row.kind == "import" and row.status != "active"
        line = lead + (item_line(row, look, width - lead.cell_len) if has_own_status else text_of(row.title))
        if not (place := self.session.places.get(row.path)):
            return line
        name = "" if place == ASIDE else place.rpartition(SHARED_BRANCHES)[2]  # Of a shared branch, whose it is.
        return with_aside(text_of((WAITS_ELSEWHERE, look.accent)) + line[1:], name, look, width)

    def _group_page(self, name: str) -> Page:
        rows, keys = self._groups.get(name, []), self.session.keys
        hints = [(keys["accept"], f"accepts all {len(rows)}, in one commit")]
        if rules := sum(row.role == "constraint" for row in rows):
            hints.append((keys["confirm"], f"does so, and confirms {plural(rules, 'constraint')}"))
        hints += [(keys["reject"], f"rejects all {len(rows)}"), (keys["undo"], "undoes that"), ("enter", "folds them")]

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield from (text_of((f"The whole group: {name}", look.strong)), Text())
            yield from (text_of((f"{key:<6}", look.heading), hint) for key, hint in hints)
            yield Text()
            for row in rows[:_TITLES_SHOWN]:
                line = item_line(row._replace(withheld=""), look, width, ", ".join(row.scope))
                line.truncate(width, overflow="ellipsis")
                yield line
            if len(rows) > _TITLES_SHOWN:
                yield Text(f"and {len(rows) - _TITLES_SHOWN} more", look.muted)

        return page

    def _batch_detail(self) -> Detail:
        keys, waiting = self.session.keys, {row["path"]: row for row in self.session.slow.chore_batch()["items"]}
        rows = [waiting[row.path] for row in self._groups.get(CHORES.label, []) if row.path in waiting]

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            dropped = sum(row["path"] in self.dropped_rows for row in rows)
            accepts = f"accepts {len(rows) - dropped}" + (f", rejects {dropped}" if dropped else "")
            hints = {"hunk": "next", "hunk before": "back", "drop": "drops", "accept": accepts}
            yield Text().join(action_hint(name, keys[name], words, look) for name, words in hints.items())
            yield Text()
            yield from batch_table(rows, min(self._batch_row, len(rows) - 1), self.dropped_rows, look, width)

        return Detail(f"{plural(len(rows), 'answer')}: before and after", page, seen=Seen(batch=rows))

    def detail(self, entry: ListEntry | None) -> Detail:
        if entry and not entry.row and entry.heading == CHORES.label:
            return self._batch_detail()
        if entry and not entry.row:
            return Detail(plural(int(entry.label), "candidate"), self._group_page(entry.heading))
        if not entry or not entry.row:
            lines = (
                "Agents' deposits and imported documents wait here for a person.",
                f"Press {self.session.keys['import']} to import, or 1 for the map.",
                "",
                f"To improve the store, or to fill an empty one, {START_CHORES}.",
                f"If none is connected yet, run {CONNECT}.",
            )
            return Detail("", message_page("The inbox is empty.", *lines))
        forge, path = self.session.forge, entry.row.path
        item, compared, dossier = (
            forge.show(path, with_links=False),
            forge.editable(path)["compared"],
            forge.dossier(path),
        )
        aside, seen = gate_page(item, dossier), Seen(compared, nearest=[near["path"] for near in dossier["nearest"]])
        links = [Link(near["id"], "Near", near["title"]) for near in dossier["nearest"]]
        target = item["candidate"]["target"] if item["candidate"] else None
        if item["candidate"] and item["candidate"]["relation"] in VERDICTS:  # It changes no text, so it has no diff.
            rows = [row for row in forge.chore_batch()["items"] if row["path"] == path]
            return Detail(f"{item['id']} · on {target}", partial(batch_table, rows, -1, ()), aside=aside, links=links)
        if compared is None or target is None:
            title = f"{item['id']} · new · {', '.join(item['scope'])}"
            text = item_page(item, self.session.name_of, self.code_links(entry.row))
            if beside := worth_comparing(item, dossier):
                text, seen = self._comparing(item, text, beside), seen._replace(beside=beside)
            return Detail(title, text, item["body"].count("\n"), aside, seen, links)
        pairs = aligned(*compared)
        seen = seen._replace(hunks=len({pair.hunk for pair in pairs} - {None}))

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield text_of((item["title"], look.strong))
            yield from diff_rows(pairs, (f"{target} now", "proposed"), look, width, self.folds, self.choice)

        changed, links = sum(not pair.is_same for pair in pairs), [Link(target, "Changes", item["title"]), *links]
        return Detail(f"{item['id']} · changes {target}", page, changed, aside, seen, links)

    def _comparing(self, item: ShownItem, own: Page, beside: list[NearItem]) -> Page:
        session, judged = self.session, item["candidate"]["judged"] if item["candidate"] else {}
        pages = [
            item_page(session.forge.show(near["path"], with_links=False), session.name_of, list) for near in beside
        ]

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            at = self._beside % len(beside)
            said = f"judged {verdict}" if (verdict := judged.get(beside[at]["id"])) else ""
            shown = Comparison(own, item["summary"], beside[at], pages[at], f"{at + 1} of {len(beside)}", said)
            return comparison_page(shown, session.keys, look, width)

        return page

    @property
    def neighbour(self) -> NearItem | None:
        """The one that is on the screen."""
        return self.seen.beside[self._beside % len(self.seen.beside)] if self.seen.beside else None

    def step_neighbour(self, step: int) -> None:
        self._beside += step
        self.pager.redraw()

    def present(self, detail: Detail, keep_place: bool) -> None:
        compared, self._beside = detail.seen.compared, self._beside if keep_place else 0
        self._batch_row = self._batch_row if keep_place else 0
        if compared != self._chosen_in:
            version = self.current.version if self.current and compared else ""
            self.choice, self._chosen_in = self._choices.get(version, Choice()), compared
        super().present(detail, keep_place)

    def has_dropped_hunks(self, row: Row) -> bool:
        return bool(self._choices.get(row.version, Choice()).dropped)

    def fold(self) -> None:
        self.folds = not self.folds
        self.pager.redraw()

    def _go_to_row(self, at: int) -> None:
        self._batch_row = max(0, min(at, len(self.seen.batch) - 1))
        self.pager.redraw()
        self.pager.scroll_to_line(f"{HUNK_CURSOR} ")

    def step_hunk(self, step: int) -> None:
        if batch := self.seen.batch:
            self._go_to_row(min(self._batch_row, len(batch) - 1) + step)
            return
        current = self.choice.current
        self._choose(self.choice._replace(current=0 if current is None else (current + step) % self.seen.hunks))

    def drop_hunk(self) -> None:
        """The first press only shows which hunk is meant."""
        if batch := self.seen.batch:
            self.dropped_rows ^= {batch[min(self._batch_row, len(batch) - 1)]["path"]}
            self._go_to_row(self._batch_row)
            return
        current, dropped = self.choice
        self._choose(Choice(0, dropped) if current is None else Choice(current, dropped ^ {current}))

    def _choose(self, choice: Choice) -> None:
        self.choice = choice
        if self.current:
            self._choices[self.current.version] = choice
        self.pager.redraw()
        self.pager.scroll_to_line(f"{HUNK_CURSOR} hunk")
