"""Work that must not hold up the keys."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.dom import DOMNode


def in_background(node: DOMNode, work: Callable[[], Awaitable[None]], replacing: str = "") -> None:
    """Start a worker. An earlier one of the `replacing` group is cancelled, as its answer is no longer wanted."""
    start: Any = work  # Textual's own annotation takes no plain coroutine function.
    node.run_worker(start, group=replacing or "default", exclusive=bool(replacing))
