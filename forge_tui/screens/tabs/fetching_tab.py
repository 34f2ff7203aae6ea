"""Tabs whose list needs more than the rows."""

import asyncio
from typing import Generic, TypeVar

from forge_tui.core.errors import ForgeError
from forge_tui.screens.background import in_background
from forge_tui.screens.item_pages import message_page
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.tab import Tab

T = TypeVar("T")


class FetchingTab(Tab, Generic[T]):
    """What it needs is fetched when the tab is shown, and again after a change."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._fetched: T | None = None
        self._edition = -1
        self._fresh = asyncio.Event()

    @property
    def fetched(self) -> T:
        """There is no list until this has come, so whatever draws an entry can count on it."""
        assert self._fetched is not None
        return self._fetched

    def fetch(self) -> T:
        """It runs off the UI thread."""
        raise NotImplementedError

    def rebuild(self, go_to: str | None = None) -> None:
        if self._edition != self.session.edition and self.session.is_loaded:
            self._edition = self.session.edition
            in_background(self, self._fetch, replacing="fetch")
        if self._fetched is not None:
            super().rebuild(go_to)
        else:
            self.pager.show(message_page("Reading the store…"))

    async def _fetch(self) -> None:
        await self.session.is_painted.wait()
        try:
            self._fetched = await asyncio.to_thread(self.fetch)
            self.reader.forget()
            super().rebuild()
        except ForgeError as error:
            self.pager.show(message_page(error.message, error.fix))
        self._fresh.set()

    async def opened(self) -> None:
        if self.session.is_loaded:
            await self._fresh.wait()

    def _follow_cursor(self) -> None:
        if self._fetched is not None:
            super()._follow_cursor()

    async def caught_up(self) -> None:
        if self._fetched is not None:
            await super().caught_up()
