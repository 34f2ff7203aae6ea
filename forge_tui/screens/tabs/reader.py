"""A tab's reading panes. What they show is fetched off the UI thread, and the next entries' ahead of time."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, overload

from textual.widget import Widget
from textual.widgets import Input

from forge_tui.core.errors import Problem
from forge_tui.core.model.views.browse_views import WhyItem
from forge_tui.core.model.views.chore_views import BatchRow
from forge_tui.core.model.views.conflict_views import ShownConflict
from forge_tui.core.model.views.deposit_views import NearItem
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.session import Session
from forge_tui.widgets.pager import Page

_FRAME_SECONDS = 0.05


class Link(NamedTuple):
    id: str
    relation: str
    title: str


class ListEntry(NamedTuple):
    """A line of a tab's list: a record, a file that cannot be read, or else a heading."""

    key: str
    row: Row | None = None
    problem: Problem | None = None
    label: str = ""
    depth: int = 0
    more: int = 0
    """Under a heading: how many items are not listed."""

    @property
    def heading(self) -> str:
        """The key of a heading is `#` and its name."""
        return self.key.removeprefix("#")


class Entries(Sequence[ListEntry]):
    """A row becomes an entry when it is looked at: a filter would else remake 10,000 of them on each key."""

    def __init__(self, lines: Sequence[ListEntry | Row]) -> None:
        self._lines = lines

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[ListEntry]:
        return map(_as_entry, self._lines)

    @overload
    def __getitem__(self, at: int) -> ListEntry: ...

    @overload
    def __getitem__(self, at: slice) -> "Entries": ...

    def __getitem__(self, at: int | slice) -> "ListEntry | Entries":
        return Entries(self._lines[at]) if isinstance(at, slice) else _as_entry(self._lines[at])


def _as_entry(line: ListEntry | Row) -> ListEntry:
    return line if isinstance(line, ListEntry) else ListEntry(line.path, line)


class Seen(NamedTuple):
    """What a page was drawn from. A decision must go by this, and not by a later state of the store."""

    compared: list[str] | None = None
    """Of a candidate that updates an item: the two texts."""
    hunks: int = 0
    nearest: Sequence[str] = ()
    """Of a candidate: the paths of the items most like it."""
    beside: Sequence[NearItem] = ()
    """Of a new candidate: the neighbours that are shown beside it, one at a time."""
    conflict: ShownConflict | None = None
    became: Sequence[str] = ()
    """Of a note: the ids of what was made of it."""
    unanchored: Sequence[WhyItem] = ()
    """Of a file: the items behind it that have no anchor on it."""
    batch: Sequence[BatchRow] = ()
    """Of the heading of the answers to chores: the table's rows."""
    questions: Sequence[str] = ()
    """In Health: those that found nothing."""


class Detail(NamedTuple):
    title: str
    page: Page
    lines: int = 0
    aside: Page | None = None
    """For a second pane, on a tab that has one."""
    seen: Seen = Seen()
    links: Sequence[Link] = ()


class _Fetched(NamedTuple):
    entry: ListEntry | None
    edition: int
    detail: Detail


class Reader:
    def __init__(
        self,
        owner: Widget,
        session: Session,
        fetch: Callable[[ListEntry | None], Detail],
        present: Callable[[Detail, bool], None],
    ) -> None:
        self.owner, self.session, self.fetch, self.present = owner, session, fetch, present
        self.on_next: Callable[[Page], None] = lambda page: None
        """Told of the next entry's page, once that is fetched."""
        self.shown: _Fetched | None = None
        self._wanted: tuple[ListEntry | None, int] | None = None
        self._ahead: list[_Fetched] = []
        self._ready = asyncio.Event()

    def forget(self) -> None:
        """What is wanted next is fetched again, even if it is the same."""
        self._wanted = None

    def want(self, entry: ListEntry | None, following: Sequence[ListEntry]) -> None:
        if (entry, self.session.edition) != self._wanted:
            self._wanted = entry, self.session.edition
            self._ready.clear()
            known = next((fetched for fetched in self._ahead if fetched.entry == entry), None)
            if known and not (self.shown and self.shown.entry == entry):
                self._show(known)
            is_fresh = bool(known and known.edition == self.session.edition)
            in_background(self.owner, partial(self._load, entry, is_fresh, following), replacing="detail")

    def show_at_once(self, entry: ListEntry, detail: Detail) -> None:
        """Until it has been fetched."""
        self._show(_Fetched(entry, -1, detail))

    async def caught_up(self) -> None:
        await self._ready.wait()

    async def _fetched(self, entry: ListEntry | None) -> _Fetched:
        edition = self.session.edition
        return _Fetched(entry, edition, await asyncio.to_thread(self.fetch, entry))

    async def _load(self, entry: ListEntry | None, is_fresh: bool, following: Sequence[ListEntry]) -> None:
        is_typing = isinstance(self.owner.app.focused, Input)  # Then the list is what the eye is on.
        await self.session.is_painted.wait()
        if not is_fresh:
            if is_typing:
                await self._after_frame()
            self._show(await self._fetched(entry))
        self._ready.set()
        self._ahead = [fetched for fetched in self._ahead if fetched.entry in following]
        await self._after_frame()  # Threads share one processor, so the frame goes first.
        for later in following:
            known = next((fetched for fetched in self._ahead if fetched.entry == later), None)
            if not known:
                known = await self._fetched(later)
                self._ahead.append(known)
            if later == following[0]:
                self.on_next(known.detail.page)

    async def _after_frame(self) -> None:
        painted = asyncio.Event()
        if self.owner.call_after_refresh(painted.set):
            with suppress(TimeoutError):  # Under a dialog, no frame may come.
                async with asyncio.timeout(_FRAME_SECONDS):  # `wait_for` can swallow a worker's cancellation.
                    await painted.wait()

    def _show(self, fetched: _Fetched) -> None:
        before, self.shown = self.shown and self.shown.entry, fetched
        self.present(fetched.detail, bool(before and fetched.entry and before.key == fetched.entry.key))
