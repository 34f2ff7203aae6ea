"""A list beside a reader. The line between them fits the list, and a person can move it or zoom either pane."""

from typing import ClassVar, Literal

from textual import events
from textual.containers import Horizontal, Vertical

Zoom = Literal["", "reader", "list"]
_NARROWEST, _READABLE, _LARGEST_SHARE = 20, 66, 0.55


class _Side(Vertical):
    BLANK = True


class Split(Horizontal):
    ALLOW_SELECT = False
    BLANK = True  # The panes cover it, and it would else be drawn under them for each key.
    LEAST_SIDE: ClassVar[int] = 40
    READER_NEEDS: ClassVar[int] = 72
    """The list grows to fit its lines only while this much is left."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.side = _Side(classes="side")
        self.zoom: Zoom = ""
        self._wanted, self._share_by_hand = 0, 0.0

    @property
    def reader_needs(self) -> int:
        return self.READER_NEEDS

    def fit(self, wanted: int) -> None:
        """It only grows, so that the text does not jump as items leave the list."""
        self._wanted = max(self._wanted, wanted)
        self._place_line()

    def widen(self, columns: int) -> None:
        self._share_by_hand = self._within_bounds(self._side_width + columns) / self.app.size.width
        self.set_zoom("")

    def set_zoom(self, zoom: Zoom) -> None:
        self.zoom = zoom
        self.side.display = zoom != "reader"
        self.set_class(zoom == "list", "-list-alone")
        self._place_line()

    def _within_bounds(self, width: int) -> int:
        return max(_NARROWEST, min(width, self.app.size.width - _NARROWEST))

    @property
    def _side_width(self) -> int:
        whole = self.app.size.width
        # A reader that cannot have what it needs anyway does as well with a little less.
        needs = self.reader_needs if whole - self.LEAST_SIDE >= self.reader_needs else _READABLE
        fitted = min(self._wanted, whole - needs, int(whole * _LARGEST_SHARE))
        return self._within_bounds(round(self._share_by_hand * whole) or max(self.LEAST_SIDE, fitted))

    def _place_line(self) -> None:
        self.side.styles.width = self.app.size.width if self.zoom == "list" else self._side_width

    def on_resize(self) -> None:
        self._place_line()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """The line is the two borders that meet there."""
        side = self.side.region
        if not self.zoom and event.screen_x in (side.right - 1, side.right) and event.screen_y < side.bottom:
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self.widen(event.screen_x + 1 - self._side_width)

    def on_mouse_up(self) -> None:
        self.release_mouse()
