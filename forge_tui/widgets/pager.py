"""A scrolling pane that draws only as far as someone has looked."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import ClassVar

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.theme import Theme
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size

from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.clicks import is_repeat
from forge_tui.widgets.look import Look, look_of
from forge_tui.widgets.pane import Line, Pane

Page = Callable[[Look, int], Iterable[RenderableType]]
"""What to show, given the colours and the width."""


def lines_of(parts: Iterable[RenderableType], look: Look, width: int) -> Iterator[list[Segment]]:
    console = Console(width=width, theme=Theme(look.prose_styles), markup=False, emoji=False, highlight=False)
    for part in parts:
        yield from console.render_lines(part, pad=False) or [[]]


class Pager(Pane, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("G,end", "to_end", show=False),
    ]

    def __init__(self, classes: str = "", fits_page: bool = False) -> None:
        super().__init__(classes=classes)
        self.fits_page = fits_page
        """Whether it is as tall as its page, as far as the stylesheet allows."""
        self._page: Page | None = None
        self._lines: list[Line] = []
        self._rest: Iterator[Line] | None = None
        self._ahead: tuple[tuple[Page, Look, int], Iterator[Line]] | None = None
        self._width = self._estimate = 0

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def show(self, page: Page, estimate: int = 0, keep_place: bool = False) -> None:
        """`estimate` is about how many lines there will be, for the scroll bar."""
        self._page, self._estimate = page, estimate
        if not keep_place:
            self.scroll_to(y=0, animate=False, immediate=True)
        self.redraw()

    def draw_ahead(self, page: Page) -> None:
        """Do the work for a page's first screen now, while no key waits. It serves once."""
        if self._width > 4:
            lines = self._draw(page)
            first = list(islice(lines, self.app.size.height))
            self._ahead = (page, look_of(self.app), self._width), chain(first, lines)

    def forget_ahead(self) -> None:
        self._ahead = None

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self.redraw()
        else:
            self._draw_to(0)

    def on_click(self, event: events.Click) -> None:
        if (action := event.style.meta.get("action")) and not is_repeat(self, event):
            self.post_message(ClickBar.Clicked(action, is_from_page=True))

    def turn(self, pages: float) -> None:
        self.scroll_relative(y=round(pages * self.size.height), animate=False)

    def scroll_to_line(self, start: str) -> None:
        """Bring the first line that starts with some text near the top."""
        at = 0
        while at < len(self._lines) and not "".join(part.text for part in self._lines[at]).startswith(start):
            at += 1
            self._draw_to(at + self.size.height)
        if at < len(self._lines):
            self.scroll_to(y=max(0, at - 2), animate=False, immediate=True, force=True)
            self.redraw()

    @property
    def is_at_end(self) -> bool:
        return self._rest is None and self.scroll_offset.y + self.size.height >= len(self._lines)

    def action_to_end(self) -> None:
        self._draw_to(10_000_000)
        self.scroll_end(animate=False)

    def redraw(self) -> None:
        self._width = self.scrollable_content_region.width
        if self._ahead and self._ahead[0] == (self._page, look_of(self.app), self._width):
            self._rest, self._ahead = self._ahead[1], None
        else:
            self._rest = self._draw(self._page) if self._width > 4 and self._page else None
        self._lines = []
        # By the terminal's height and not our own, which may still be about to change.
        self._draw_to(self.scroll_offset.y + self.app.size.height)
        if self.fits_page and self._lines:
            self.styles.height = len(self._lines) + self.styles.gutter.height
        self.refresh()

    def _draw(self, page: Page) -> Iterator[Line]:
        look = look_of(self.app)
        yield from map(tuple, lines_of(page(look, self._width), look, self._width))

    def _draw_to(self, count: int) -> None:
        if self._rest and len(self._lines) < count:
            self._lines += islice(self._rest, count - len(self._lines))
            if len(self._lines) < count:
                self._rest = None
        to_come = max(self._estimate - len(self._lines), self.app.size.height) if self._rest else 0
        # Each new size draws the scroll bar again, so all pages that fit have the same.
        height = len(self._lines) + to_come
        self.virtual_size = Size(self._width, height if height > self.size.height else 0)

    def line_at(self, position: int, width: int) -> Line:
        if not self._width and not self.fits_page:  # The first frame comes before the first word of our size.
            self.redraw()
        if self._rest and position >= len(self._lines):
            self._draw_to(position + self.size.height)
        return self._lines[position] if position < len(self._lines) else ()
