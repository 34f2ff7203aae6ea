"""Keys one at a time. Each has had its effect before the next is delivered, so typing ahead is safe.

Textual hands a burst of keys to their widgets at once. `/ lunr Enter a` would then accept a candidate of the list as
it was before the filter.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Event
from textual.message_pump import MessagePump

_PATIENCE = 0.5


class KeyQueue:
    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self.app, self.deliver = app, deliver
        self._waiting: deque[Event] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._task and not self._task.done())

    def add(self, event: Event) -> None:
        self._waiting.append(event)
        if not self.is_busy:
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._waiting and self.app.is_running:
            while getattr(self.app.screen, "is_saving", False):  # The dialog may close or stay open.
                await asyncio.sleep(0.01)
            self.app.call_later(self.deliver, self._waiting.popleft())
            await _caught_up(self.app, None)
            # Down to the focused widget, and back up the way that its messages bubble.
            for _ in range(2):
                if self.app.screen_stack:
                    for node in (self.app.screen, *(self.app.focused or self.app.screen).ancestors_with_self):
                        await _caught_up(node, _PATIENCE)


async def _caught_up(node: MessagePump, patience: float | None) -> None:
    """Wait until a node has handled all that it was sent. One that is closing never will."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), patience)
