"""Telling a click from the second half of a double click, which must not act again."""

from weakref import WeakKeyDictionary

from textual import events
from textual.dom import DOMNode
from textual.geometry import Offset

_SLIP = 2
"""A hand may move this many cells between the halves. Textual then counts two single clicks."""
_last: WeakKeyDictionary[DOMNode, tuple[float, Offset]] = WeakKeyDictionary()


def is_repeat(node: DOMNode, click: events.Click) -> bool:
    """The last click is remembered across widgets: its dialog may have closed, and left a key bar under the mouse."""
    when, where = _last.get(node.app, (click.time, click.screen_offset))
    _last[node.app] = click.time, click.screen_offset
    is_soon = click.time - when <= node.app.CLICK_CHAIN_TIME_THRESHOLD
    return click.chain > 1 or (is_soon and 0 < click.screen_offset.get_distance_to(where) <= _SLIP)
