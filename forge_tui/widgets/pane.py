"""What lists and pagers share: scrolling lines in a frame, drawn with little work for each key.

Textual lays the whole screen out when a widget's length changes, and builds the border again around every line.
Together that was most of a key's time.
"""

from typing import NamedTuple

from rich.segment import Segment
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.strip import Strip

Line = tuple[Segment, ...]


class _Frame(NamedTuple):
    """An empty row: what is left of the text, the blank that it covers, and what is right of it."""

    left: Line
    blank: Line
    right: Line


class Pane(ScrollView):
    ALLOW_SELECT = False
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self._framed: LRUCache[Line, Strip] = LRUCache(512)
        self._frame: _Frame | None = None

    def line_at(self, position: int, width: int) -> Line:
        raise NotImplementedError

    def watch_virtual_size(self, size: Size) -> None:
        """The stylesheet always keeps the scroll bar's column, so nothing else moves."""
        if self.is_mounted and self.show_vertical_scrollbar:
            self.vertical_scrollbar.window_virtual_size = size.height
            self.scroll_y = self.validate_scroll_y(self.scroll_y)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        """In a long list most steps leave the scroll bar as it looks, which is in eighths of a cell."""
        eighths = 8 * self.size.height / max(1, self.virtual_size.height)
        if int(old_value * eighths) != int(new_value * eighths) or new_value in (0, self.max_scroll_y):
            super().watch_scroll_y(old_value, new_value)
        else:
            self.vertical_scrollbar.set_reactive(ScrollBar.position, new_value)
            self.refresh(self.size.region)

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        whole, gutter, width = self.region.size, self.gutter, self.scrollable_content_region.width
        inside = range(gutter.top, whole.height - gutter.bottom)
        if not inside or width < 2:
            return super().render_lines(crop)
        row_at, scrolled = super().render_lines, self.scroll_offset.y - gutter.top
        (empty,) = row_at(Region(0, gutter.top, whole.width, 1))
        cuts = ((0, gutter.left), (gutter.left, gutter.left + width), (gutter.left + width, whole.width))
        if (frame := _Frame(*(tuple(empty.crop(*cut)) for cut in cuts))) != self._frame:
            self._frame = frame
            self._framed.clear()
        rows = [
            self._in_frame(self.line_at(scrolled + y, width), frame, width, whole.width)
            if y in inside
            else row_at(Region(0, y, whole.width, 1))[0]
            for y in crop.line_range
        ]
        return rows if crop.width == whole.width else [row.crop(*crop.column_span) for row in rows]

    def _in_frame(self, line: Line, frame: _Frame, width: int, whole: int) -> Strip:
        """A strip remembers its escape codes, so a line that has only scrolled costs next to nothing."""
        if (strip := self._framed.get(line)) is None:
            base = frame.blank[0].style
            text = Segment.adjust_line_length(list(Segment.apply_style(line, base)), width, base)
            for line_filter in self.get_line_filters():
                text = line_filter.apply(text, self.styles.background)
            strip = self._framed[line] = Strip([*frame.left, *text, *frame.right], whole)
        return strip
