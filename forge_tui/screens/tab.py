"""What every tab has: a list that can be filtered and marked, and a pane for the entry under the cursor."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.containers import Horizontal
from textual.widgets import Input

from forge_tui.core.errors import ForgeError, Problem
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.pages import message_page
from forge_tui.screens.session import Session
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page, Pager
from forge_tui.widgets.row_list import Chosen, Moved, RowList


class Entry(NamedTuple):
    """A line of a tab's list: a record, a file that cannot be read, or else a heading."""

    key: str
    row: Row | None = None
    problem: Problem | None = None
    label: str = ""


class Detail(NamedTuple):
    title: str
    page: Page
    lines: int = 0
    aside: Page | None = None
    """For a second pane, on a tab that has one."""
    seen: Any = None
    """What the page was drawn from, which a decision on it must go by."""


class Tab(Horizontal):
    LABEL: ClassVar[str]
    AREAS: ClassVar[tuple[str, ...]]

    def __init__(self, session: Session) -> None:
        super().__init__(id=self.LABEL.lower())
        self.session = session
        self.list = RowList[Entry](lambda entry: entry.key, self._draw_entry)
        self.pager = Pager()
        self.filter = Input(placeholder="filter", compact=True, select_on_focus=False, classes="filter")
        self.filter.display = False
        self._found_in_text: set[str] = set()
        self._shown: Entry | None = None
        self._on_screen: tuple[Entry | None, Any] = (None, None)

    def entries(self, rows: list[Row]) -> list[Entry]:
        raise NotImplementedError

    def draw(self, entry: Entry, look: Look, width: int) -> Text:
        raise NotImplementedError

    def detail(self, entry: Entry | None) -> Detail:
        """What the pane shows. It runs off the UI thread."""
        raise NotImplementedError

    def rows(self) -> list[Row]:
        return [row for area in self.AREAS for row in self.session.rows(area)]

    @property
    def count(self) -> int:
        """How many things wait here, for the top bar."""
        return 0

    @property
    def current(self) -> Row | None:
        return self.list.current.row if self.list.current else None

    @property
    def selection(self) -> list[Row]:
        """The marked rows, or else the one under the cursor."""
        marked = [row for row in self.rows() if row.path in self.list.marks] if self.list.marks else []
        return marked or ([self.current] if self.current else [])

    def rebuild(self, go_to: str | None = None) -> None:
        broken = [p for p in self.session.problems if p.file.split("/")[1] in self.AREAS]
        rows = self.rows()
        if self.list.marks:  # They outlast a filter, so that several filters can build one selection.
            self.list.marks &= {row.path for row in rows}
        entries = self.entries(self._filtered(rows))
        was_empty = not self.list.entries
        self._shown = self._shown and self._shown._replace(label="stale")
        self.list.fill([*(Entry(problem.file, problem=problem) for problem in broken), *entries], go_to)
        if was_empty and not go_to:
            self.to_first_row()

    def reveal(self, row: Row) -> None:
        self.close_filter()
        self.rebuild(row.path)

    def to_first_row(self) -> None:
        self.list.move_to(next((at for at, entry in enumerate(self.list.entries) if entry.row or entry.problem), 0))

    def _draw_entry(self, entry: Entry, look: Look, width: int) -> Text:
        if entry.problem:
            return text_of((f"✗ {entry.problem.file.rpartition('/')[2]} cannot be read", look.bad))
        return self.draw(entry, look, width)

    def _filtered(self, rows: list[Row]) -> list[Row]:
        words = self.filter.value.casefold().split()
        if not words:
            return rows
        found = [row for row in rows if self._has_all(row, words)]
        return found or [row for row in rows if row.path in self._found_in_text]

    def words_of(self, row: Row) -> str:
        """What the filter looks in."""
        return f"{row.id} {row.title} {row.summary} {' '.join(row.scope)} {row.role} {row.status} {row.withheld}"

    def _has_all(self, row: Row, words: Iterable[str]) -> bool:
        text = self.words_of(row).casefold()
        return all(word in text for word in words)

    def open_filter(self) -> None:
        self.filter.display = True
        self.screen.set_focus(self.filter)

    def close_filter(self) -> None:
        with self.prevent(Input.Changed):
            self.filter.value = ""
        self.filter.display = False
        self.screen.set_focus(self.list)

    @on(Input.Changed, ".filter")
    def _filter_changed(self) -> None:
        self.rebuild()
        self.to_first_row()
        if self.filter.value.strip():
            in_background(self, partial(self._search_text, self.filter.value), replacing="search")

    async def _search_text(self, text: str) -> None:
        """When no title has the words, look in the bodies and forgive typos."""
        if not any(self._has_all(row, text.casefold().split()) for row in self.rows()):
            try:
                found = await asyncio.to_thread(self.session.forge.search, text, 100)
            except ForgeError:
                return
            self._found_in_text = {item["path"] for item in found["items"]}
            self.rebuild()
            self.to_first_row()

    @on(Chosen)
    def _chosen(self, message: Chosen) -> None:
        self.choose() if message.control is self.list else self.screen.set_focus(self.list)

    def choose(self) -> None:
        self.screen.set_focus(self.pager)

    @on(Moved)
    def _moved(self, message: Moved) -> None:
        entry = self.list.current
        if message.control is self.list and (entry is None or entry != self._shown):
            self.show_detail()

    def show_detail(self) -> None:
        entry, before = self.list.current, self._shown
        self._shown = entry
        same = bool(entry and before and entry.key == before.key)
        in_background(self, partial(self._show, entry, same), replacing="detail")

    def _detail_or_problem(self, entry: Entry | None) -> Detail:
        if error := self.session.failure:
            return Detail("", message_page(error.message, error.fix))
        if entry and (problem := entry.problem):
            return Detail("", message_page(problem.message, problem.fix, "", "Press E to mend it in your editor."))
        if not entry and self.filter.value:
            return Detail("", message_page("Nothing matches.", "Press Escape to clear the filter."))
        try:
            return self.detail(entry) if self.session.is_loaded else Detail("", message_page("Reading the store…"))
        except ForgeError as error:
            return Detail("", message_page(error.message, error.fix))

    async def _show(self, entry: Entry | None, keep_place: bool) -> None:
        detail = await asyncio.to_thread(self._detail_or_problem, entry)
        self._on_screen = entry, detail.seen
        self.present(detail, keep_place)
        self.post_message(Moved(self.pager))

    @property
    def seen(self) -> Any:
        """What the pane was drawn from. None until it shows the entry under the cursor."""
        return self._on_screen[1] if self._on_screen[0] == self.list.current else None

    def present(self, detail: Detail, keep_place: bool) -> None:
        self.pager.border_title = text_of(detail.title)
        self.pager.show(detail.page, detail.lines, keep_place)
