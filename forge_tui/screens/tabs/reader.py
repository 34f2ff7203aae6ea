"""A tab's reading panes. What they show is fetched off the UI thread, and the next entries' ahead of time."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from textual.widget import Widget

from forge_tui.core.errors import Problem
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.session import Session
from forge_tui.widgets.pager import Page

Link = tuple[str, str, str]
"""A record's id, how it is related, and its title."""


class Entry(NamedTuple):
    """A line of a tab's list: a record, a file that cannot be read, or else a heading."""

    key: str
    row: Row | None = None
    problem: Problem | None = None
    label: str = ""
    depth: int = 0


def entries_for(rows: list[Row]) -> Iterator[Entry]:
    """Three times as quick as calling Entry, which tells at ten thousand on every key of a filter."""
    return map(tuple.__new__, repeat(Entry), [(row.path, row, None, "", 0) for row in rows])


class Detail(NamedTuple):
    title: str
    page: Page
    lines: int = 0
    aside: Page | None = None
    """For a second pane, on a tab that has one."""
    seen: Any = None
    """What the page was drawn from, which a decision on it must go by."""
    links: Sequence[Link] = ()


class _Fetched(NamedTuple):
    entry: Entry | None
    edition: int
    detail: Detail


class Reader:
    def __init__(
        self,
        owner: Widget,
        session: Session,
        fetch: Callable[[Entry | None], Detail],
        present: Callable[[Detail, bool], None],
    ) -> None:
        self.owner, self.session, self.fetch, self.present = owner, session, fetch, present
        self.shown: _Fetched | None = None
        self._wanted: tuple[Entry | None, int] | None = None
        self._ahead: list[_Fetched] = []
        self._ready = asyncio.Event()

    def forget(self) -> None:
        """What is wanted next is fetched again, even if it is the same."""
        self._wanted = None

    def want(self, entry: Entry | None, following: Sequence[Entry]) -> None:
        if (entry, self.session.edition) != self._wanted:
            self._wanted = entry, self.session.edition
            self._ready.clear()
            known = next((fetched for fetched in self._ahead if fetched.entry == entry), None)
            if known and not (self.shown and self.shown.entry == entry):
                self._show(known)
            is_fresh = bool(known and known.edition == self.session.edition)
            in_background(self.owner, partial(self._load, entry, is_fresh, following), replacing="detail")

    async def caught_up(self) -> None:
        await self._ready.wait()

    async def _fetched(self, entry: Entry | None) -> _Fetched:
        edition = self.session.edition
        return _Fetched(entry, edition, await asyncio.to_thread(self.fetch, entry))

    async def _load(self, entry: Entry | None, is_fresh: bool, following: Sequence[Entry]) -> None:
        await self.session.is_painted.wait()
        if not is_fresh:
            self._show(await self._fetched(entry))
        self._ready.set()
        self._ahead = [fetched for fetched in self._ahead if fetched.entry in following]
        for later in following:
            if not any(fetched.entry == later for fetched in self._ahead):
                self._ahead.append(await self._fetched(later))

    def _show(self, fetched: _Fetched) -> None:
        before, self.shown = self.shown and self.shown.entry, fetched
        self.present(fetched.detail, bool(before and fetched.entry and before.key == fetched.entry.key))
