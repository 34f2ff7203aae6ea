"""What every tab has: a list that can be filtered and marked, and a pane for the entry under the cursor."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFLICTS, KNOWLEDGE, area_of
from forge_tui.core.model.views.browse_views import ItemLink
from forge_tui.core.model.views.conflict_views import Suspect
from forge_tui.core.model.views.item_views import CodeLink, DueReason, ShownItem
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.item_pages import item_page, message_page
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Reader, Seen
from forge_tui.screens.tabs.word_filter import WordFilter
from forge_tui.screens.trail import TabLabel
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Pager
from forge_tui.widgets.row_list import Chosen, Moved, RowList
from forge_tui.widgets.split import Split, Zoom

_SAMPLE, _FITTING_SHARE, _FRAME = 200, 0.9, 4
_NEXT_ZOOM: dict[Zoom, Zoom] = {"": "reader", "reader": "list", "list": ""}


class _Filter(Input):
    virtual_size = Reactive(Size(0, 0))  # With no layout of the screen for each letter.


class _Search(NamedTuple):
    text: str
    found: frozenset[str]


class Tab(Split):
    LABEL: ClassVar[TabLabel]
    AREAS: ClassVar[tuple[str, ...]]
    ASIDE: ClassVar[str] = ""
    """The title of a second pane."""
    READS_AHEAD: ClassVar[int] = 0
    BESIDE_TITLE: ClassVar[int] = 3
    """The columns that a line of the list wants for signs and remarks."""

    def __init__(self, session: Session) -> None:
        super().__init__(id=self.LABEL.lower())
        self.session = session
        self.list = RowList[ListEntry](attrgetter("key"), self._draw_entry)
        self.pager, self.aside = Pager(), Pager("aside", fits_page=True)
        self.aside.border_title, self.aside.display = self.ASIDE, False
        self.filter = _Filter(placeholder="filter", compact=True, select_on_focus=False, classes="filter")
        self.filter.display = self.filter.cursor_blink = False
        self.reader = Reader(self, session, self._detail_or_problem, self.present)
        self.list.on_step = self._follow_cursor
        self._searched = _Search("", frozenset())
        self.is_loose = False
        """Whether the list has a search's loose matches, since nothing has the filter's words."""
        self._marked_loosely: set[str] = set()
        self._words, self._fitted_edition = WordFilter(self.words_of), -1

    def compose(self) -> ComposeResult:
        with self.side:
            yield from self.above_list()
            yield self.list
            yield self.filter
        yield self.pager
        if self.ASIDE:
            yield self.aside

    def above_list(self) -> ComposeResult:
        return ()

    def entries(self, rows: list[Row]) -> Sequence[ListEntry]:
        raise NotImplementedError

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        raise NotImplementedError

    def detail(self, entry: ListEntry | None) -> Detail:
        """What the pane shows. It runs off the UI thread."""
        raise NotImplementedError

    def item_detail(self, row: Row, with_reasons: bool = True) -> Detail:
        forge, due = self.session.forge, self.session.due.get(row.path)
        reasons = due["reasons"] if due and with_reasons else ()
        seen = None if self.session.has_polled else self.session.slow.last_shown(row.path)
        item, links = seen or (forge.show(row.path, with_links=False), forge.links(row.path)["items"])
        return self.detail_of(row, item, links, reasons)

    def detail_of(
        self, row: Row, item: ShownItem, links: Sequence[ItemLink], reasons: Sequence[DueReason] = ()
    ) -> Detail:
        page = item_page(item, self.session.name_of, self.code_links(row), links, reasons)
        related = [Link(link["id"], link["relation"], link["title"]) for link in links]
        return Detail(f"{item['id']} · {', '.join(item['scope'])}", page, item["body"].count("\n"), links=related)

    def code_links(self, row: Row) -> Callable[[], list[CodeLink]]:
        self.session.links.ask(row.path)
        return partial(self.session.links.of, row.path)

    def rows(self) -> list[Row]:
        return list(chain.from_iterable(map(self.session.rows, self.AREAS)))

    @property
    def current(self) -> Row | None:
        return self.list.current.row if self.list.current else None

    @property
    def selection(self) -> list[Row]:
        """The marked rows, or else the one under the cursor."""
        marked = [row for row in self.rows() if row.path in self.list.marks] if self.list.marks else []
        return marked or ([self.current] if self.current else [])

    def loose_among(self, rows: list[Row]) -> int:
        """How many were swept up from loose matches, by a key for all or on a group's heading."""
        if self.list.marks:
            return sum(row.path in self._marked_loosely for row in rows)
        return len(rows) if self.is_loose else 0

    def kind_of(self, row: Row) -> str:
        """What a selection is counted by."""
        return row.role

    @property
    def suspect(self) -> Suspect | None:
        """The pair under the cursor, on a tab that lists a scan's suspects."""
        return None

    @property
    def _on_screen(self) -> Detail | None:
        shown = self.reader.shown
        return shown.detail if shown and shown.entry == self.list.current else None

    @property
    def seen(self) -> Seen:
        """What the pane was drawn from. It is empty until the pane shows the entry under the cursor."""
        return self._on_screen.seen if self._on_screen else Seen()

    @property
    def links(self) -> Sequence[Link]:
        return self._on_screen.links if self._on_screen else ()

    @property
    def scrolled(self) -> Pager:
        """The pane that scrolls while the cursor stays in the list."""
        return self.pager

    def first_look(self) -> None:
        """Put the first item's text in the first frame, though no file has been compared with the index yet."""
        entry = self.list.current
        if entry and entry.row and entry.row.area == KNOWLEDGE and (seen := self.session.forge.last_shown(entry.key)):
            self.reader.show_at_once(entry, self.detail_of(entry.row, *seen))

    async def opened(self) -> None:
        """Wait for the first list, so that keys typed ahead find it."""

    async def caught_up(self) -> None:
        """Wait until the pane shows the entry under the cursor."""
        self._follow_cursor()
        await self.reader.caught_up()

    def rebuild(self, go_to: str | None = None) -> None:
        broken = [p for p in self.session.problems if area_of(p.file) in self.AREAS]
        broken = [p for p in broken if p.file not in self.session.unmerged or CONFLICTS not in self.AREAS]
        rows = self.rows()
        if self.list.marks:  # They outlast a filter, so that several filters can build one selection.
            self.list.marks &= {row.path for row in rows}
        entries = self.entries(self._filtered(rows))
        was_empty = not self.list.entries
        self.list.fill([*(ListEntry(p.file, problem=p) for p in broken), *entries] if broken else entries, go_to)
        if was_empty and not go_to:
            self.to_first_row()
        if self._fitted_edition != self.session.edition:
            self._fitted_edition = self.session.edition
            self._fit_list()

    def _fit_list(self) -> None:
        """To most lines, so that one endless title does not take the reader's room."""
        entries = self.list.entries[:: 1 + len(self.list.entries) // _SAMPLE]
        if widths := sorted(map(self.width_of, entries)):
            self.fit(widths[int(len(widths) * _FITTING_SHARE)] + _FRAME)

    def width_of(self, entry: ListEntry) -> int:
        return cell_len(entry.row.title if entry.row else entry.label) + self.BESIDE_TITLE

    def next_zoom(self) -> None:
        self.set_zoom(_NEXT_ZOOM[self.zoom])
        self.focus_main()

    def focus_main(self) -> None:
        self.screen.set_focus(self.pager if self.zoom == "reader" else self.list)

    def reveal(self, row: Row) -> None:
        self.close_filter()
        self.rebuild()
        self.list.move_to(next((at for at, e in enumerate(self.list.entries) if e.row and e.row.path == row.path), 0))

    def mark(self) -> None:
        if self.current:
            self._marked_loosely.discard(self.current.path)
            self.list.toggle_mark()
        self.list.action_step(1)

    def mark_all(self) -> None:
        self._toggle_marks({entry.key for entry in self.list.entries if entry.row})

    def _toggle_marks(self, paths: set[str]) -> None:
        marks = self.list.marks
        self._marked_loosely = self._marked_loosely & marks | (paths - marks if self.is_loose else set())
        self.list.marks = marks - paths if paths <= marks else marks | paths
        self.list.move_to(self.list.position)

    def to_first_row(self) -> None:
        self.list.move_to(next((at for at, entry in enumerate(self.list.entries) if entry.row or entry.problem), 0))

    def _draw_entry(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.problem:
            return text_of((f"✗ {entry.problem.file.rpartition('/')[2]} cannot be read", look.bad))
        return self.draw(entry, look, width)

    def _filtered(self, rows: list[Row]) -> list[Row]:
        matching = self._matching(rows) if self.filter.value.strip() else rows
        found = self._searched.found if self._searched.text == self.filter.value and not matching else ()
        loose = [row for row in rows if row.path in found] if found else []
        self.is_loose = bool(loose)
        self.list.border_subtitle = "loose matches" if loose else ""
        return matching or loose

    def _matching(self, rows: list[Row]) -> list[Row]:
        self._words.prepare(rows, self.session.edition)
        return self._words.matching(self.filter.value)

    def words_of(self, row: Row) -> str:
        """What the filter looks in."""
        return f"{row.id} {row.title} {row.summary} {' '.join(row.scope)} {row.role} {row.status} {row.withheld}"

    def open_filter(self) -> None:
        if self.zoom == "reader":
            self.set_zoom("")
        self.filter.display = True
        self.screen.set_focus(self.filter)
        self._words.prepare(self.rows(), self.session.edition)

    def close_filter(self) -> None:
        self.set_filter("")

    def set_filter(self, text: str) -> None:
        with self.prevent(Input.Changed):
            self.filter.value = text
        self.filter.display = bool(text)
        self.focus_main()

    @on(Input.Changed, ".filter")
    def _filter_changed(self) -> None:
        self._searched = _Search("", frozenset())
        if not self.list.entries:  # What an empty list says depends on the filter.
            self.reader.forget()
        self.list.forget()
        self.rebuild()
        if self.filter.value.strip() and not any(entry.row for entry in self.list.entries) and self.rows():
            in_background(self, partial(self._search_text, self.filter.value), replacing="search")

    async def _search_text(self, text: str) -> None:
        """When no title has the words, look in the bodies and forgive typos."""
        try:
            found = await asyncio.to_thread(self.session.slow.search, text, 100)
        except ForgeError:
            return
        if text == self.filter.value:
            self._searched = _Search(text, frozenset(item["path"] for item in found["items"]))
            self.rebuild()
            self.to_first_row()

    @on(Chosen)
    async def _chosen(self, message: Chosen) -> None:
        if message.control is self.list:
            await self.caught_up()
            self.choose()
        else:
            self.screen.set_focus(self.list)

    def regroup(self) -> None:
        raise NotImplementedError

    def choose(self) -> None:
        if self.zoom:
            self.set_zoom("reader")
        self.screen.set_focus(self.pager)

    @on(Moved)
    def _moved(self, message: Moved) -> None:
        if message.control is self.list:
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        after = self.list.position + 1
        ahead = 0 if self.filter.has_focus else self.READS_AHEAD
        self.reader.want(self.list.current, self.list.entries[after : after + ahead])

    def _detail_or_problem(self, entry: ListEntry | None) -> Detail:
        if error := self.session.failure:
            return Detail("", message_page(error.message, error.fix))
        if entry and (problem := entry.problem):
            hint = f"Press {self.session.keys['editor']} to mend it in your editor."
            hint = "Mend it in your editor." if self.app.is_web else hint
            hint = "Press 3 to settle the merge." if problem.file in self.session.unmerged else hint
            return Detail("", message_page(problem.message, problem.fix, "", hint))
        if not entry and self.filter.value:
            return Detail("", message_page("Nothing matches.", "Press Escape to clear the filter."))
        try:
            return self.detail(entry) if self.session.is_loaded else Detail("", message_page("Reading the store…"))
        except ForgeError as error:
            return Detail("", message_page(error.message, error.fix))

    def present(self, detail: Detail, keep_place: bool) -> None:
        self.pager.border_title = text_of(detail.title)
        self.pager.show(detail.page, detail.lines, keep_place)
        self.aside.display = detail.aside is not None
        if detail.aside:
            self.aside.show(detail.aside, keep_place=keep_place)
        self.post_message(Moved(self.pager))
