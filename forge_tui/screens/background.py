"""Work that happens away from the screen: in the background, or in another program."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from textual.app import App, SuspendNotSupported
from textual.dom import DOMNode

from forge_tui.core.errors import ForgeError

T = TypeVar("T")


class NoTerminal(ForgeError):
    """As in a browser."""

    def __init__(self) -> None:
        super().__init__("editor", "An outside editor cannot be opened from here.")


def in_background(node: DOMNode, work: Callable[[], Awaitable[None]], replacing: str = "") -> None:
    """Start a worker. An earlier one of the `replacing` group is cancelled, as its answer is no longer wanted."""
    start: Any = work  # Textual's own annotation takes no plain coroutine function.
    node.run_worker(start, group=replacing or "default", exclusive=bool(replacing))


async def with_terminal(app: App[Any], work: Callable[[], T]) -> T:
    """For work that may prompt. Where there is no terminal to lend, it runs without."""
    try:
        return outside(app, work)
    except NoTerminal:
        return await asyncio.to_thread(work)


def outside(app: App[Any], work: Callable[[], T]) -> T:
    """Lend the terminal to another program."""
    # Ctrl+C is for that program, as under Git. A handler, since a child would inherit SIG_IGN.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with app.suspend():
            try:
                return work()
            except ForgeError as error:  # The terminal is only given back if nothing is raised in here.
                failure = error
    except SuspendNotSupported:
        failure = NoTerminal()
    finally:
        signal.signal(signal.SIGINT, before)
    raise failure
