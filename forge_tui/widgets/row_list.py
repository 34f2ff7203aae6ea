"""A list with a cursor and marks. It draws only the lines in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView

from forge_tui.widgets.look import Look, look_of
from forge_tui.widgets.pane import Line, Pane

T = TypeVar("T")


class _FromList(Message):
    def __init__(self, sender: ScrollView) -> None:
        super().__init__()
        self._list = sender

    @property
    def control(self) -> ScrollView:
        return self._list


class Moved(_FromList):
    """The cursor is on another entry."""


class Chosen(_FromList):
    """Enter was pressed, or an entry was double-clicked."""


class RowList(Pane, Generic[T], can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, show=False, priority=True)
        for keys, action in {
            "down,j": "step(1)",
            "up,k": "step(-1)",
            "pagedown": "page(1)",
            "pageup": "page(-1)",
            "home": "step(-10000000)",
            "end,G": "step(10000000)",
            "enter": "choose",
        }.items()
    ]

    def __init__(self, key: Callable[[T], str], draw: Callable[[T, Look, int], Text], id: str | None = None) -> None:
        super().__init__(id=id)
        self.key, self.draw = key, draw
        self.entries: Sequence[T] = ()
        self.marks: set[str] = set()
        self.position = 0
        self.on_step: Callable[[], None] = lambda: None
        """For what must be in the same frame as the cursor, for which `Moved` comes too late."""
        self._last_clicked: int | None = None
        self._drawn: LRUCache[int, tuple[Look, int, Line]] = LRUCache(256)

    @property
    def current(self) -> T | None:
        return self.entries[self.position] if self.entries else None

    def fill(self, entries: Sequence[T], go_to: str | None = None) -> None:
        """Show other entries. The cursor stays on its own, or moves to the next one that is still there."""
        places = dict(zip(map(self.key, entries), count())) if self.entries or go_to else {}
        following = (self.key(entry) for entry in self.entries[self.position :])
        kept = go_to if go_to in places else next((key for key in following if key in places), None)
        self.entries = entries
        self.virtual_size = Size(0, len(entries))
        self.move_to(self.position if kept is None else places[kept])

    def forget(self) -> None:
        """The next `fill` has no entry to keep the cursor on."""
        self.entries = ()

    def move_to(self, position: int) -> None:
        self._put_cursor(position)
        self._drawn.clear()
        self.refresh()

    def _put_cursor(self, position: int) -> None:
        self.position = max(0, min(position, len(self.entries) - 1))
        self._keep_cursor_in_view()
        self.post_message(Moved(self))

    def _keep_cursor_in_view(self) -> None:
        around = Region(0, max(0, self.position - 1), 1, 3 if self.size.height > 3 else 2)
        self.scroll_to_region(around, animate=False, immediate=True, x_axis=False, force=True)

    def on_resize(self) -> None:
        self._keep_cursor_in_view()

    def toggle_mark(self) -> None:
        if self.current is not None:
            self.marks ^= {self.key(self.current)}
            self.refresh()

    def action_step(self, step: int) -> None:
        before = self.position
        self._put_cursor(before + step)
        self.refresh_line(before)
        self.refresh_line(self.position)
        self.on_step()

    def action_page(self, direction: int) -> None:
        self.action_step(direction * max(1, self.size.height - 1))

    def action_choose(self) -> None:
        self.post_message(Chosen(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (position := self.scroll_offset.y + offset.y) < len(self.entries):
            self.clicked(position, event)

    def clicked(self, position: int, event: events.Click) -> None:
        # The first half may have been on a key that opened this list under the mouse, or closed a dialog over it.
        is_double = event.chain == 2 and self._last_clicked == position
        if event.chain > 1 and not is_double:
            return
        self._last_clicked = position
        self.move_to(position)
        if is_double:
            self.action_choose()

    def line_at(self, position: int, width: int) -> Line:
        if position >= len(self.entries):
            return ()
        look, entry = look_of(self.app), self.entries[position]
        here, is_marked = position == self.position, self.key(entry) in self.marks
        if not here and not is_marked and (known := self._drawn.get(position)) and known[:2] == (look, width):
            return known[2]
        cursor = Text("▸" if here else " ", look.accent)
        lead = Text("✓", look.good + look.strong) if is_marked else cursor
        text = Text.assemble(lead, self.draw(entry, look, width - 1), end="")
        text.truncate(width, overflow="ellipsis", pad=True)
        line = tuple(text.render(self.app.console))
        if here:
            return tuple(Segment.apply_style(line, look.cursor if self.has_focus else look.resting_cursor))
        if not is_marked:
            self._drawn[position] = look, width, line
        return line

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
