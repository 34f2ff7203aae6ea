"""Keeping the due queue current. Code changes without the store changing, so it is looked at apart, and less often."""

import asyncio
import time
from collections.abc import Callable

from textual.dom import DOMNode

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.views.upkeep_views import DueItem, StatusPart
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background

_EVERY_SECONDS = 10
_SHARE = 0.05
"""The largest share of the time that is spent looking when nothing has changed."""
_QUICK_SECONDS, _LULL_SECONDS = 0.2, 0.4


class Lookout:
    """A slow look pauses while a person types or saves, since Python's threads share one processor."""

    def __init__(
        self,
        node: DOMNode,
        forge: Forge,
        is_writing: Callable[[], bool],
        found: Callable[[list[DueItem]], None],
        found_status: Callable[[list[StatusPart]], None],
    ) -> None:
        self.node, self.forge, self.is_writing, self.found = node, forge, is_writing, found
        self.found_status = found_status
        self.is_slow = self.is_closed = self._is_looking = False
        self._next, self._last_key = 0.0, time.monotonic()

    @property
    def is_behind(self) -> bool:
        return time.monotonic() > self._next

    def note_key(self) -> None:
        self._last_key = time.monotonic()

    def look(self, after_change: bool) -> None:
        if after_change:
            self._next = 0
        if self.is_behind and not self._is_looking:
            self._is_looking = True
            in_background(self.node, self._catch_up)

    @property
    def is_in_the_way(self) -> bool:
        return not self.is_closed and (self.is_writing() or time.monotonic() - self._last_key < _LULL_SECONDS)

    async def _catch_up(self) -> None:
        while self.is_behind and not self.is_writing():
            while self.is_slow and self.is_in_the_way:
                await asyncio.sleep(0.1)
            started, self._next = time.monotonic(), float("inf")
            items, work = await asyncio.to_thread(self._due)
            if self._next:  # Else the store has changed meanwhile.
                self._next = started + max(_EVERY_SECONDS, work / _SHARE)
                self.found(items)
                await self._look_at_the_rest(items, started)
        self._is_looking = False

    async def _look_at_the_rest(self, due: list[DueItem], started: float) -> None:
        """The status comes after the queue, and only when no key waits for the processor."""
        while self._next and self.is_slow and self.is_in_the_way:
            await asyncio.sleep(0.1)
        if self._next:
            parts, work = await asyncio.to_thread(self._status, due)
            if self._next:
                self._next = max(self._next, started + work / _SHARE)
                self.found_status(parts)

    def _status(self, due: list[DueItem]) -> tuple[list[StatusPart], float]:
        started = time.monotonic()
        try:
            return self.forge.status(due)["parts"], time.monotonic() - started
        except ForgeError:
            return [], 0
        finally:
            self.forge.close()

    def _due(self) -> tuple[list[DueItem], float]:
        started = time.thread_time()

        def pace() -> None:
            while time.thread_time() - started > _QUICK_SECONDS and self.is_in_the_way:
                time.sleep(0.05)
            if self.is_closed:
                raise ForgeError("closed", "The workbench has closed.")

        try:
            return self.forge.due(pace=pace)["items"], time.thread_time() - started
        except ForgeError:
            return [], 0
        finally:
            self.forge.close()
