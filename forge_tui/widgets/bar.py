"""One line of things to click: the tabs at the top, and the keys at the bottom."""

from collections.abc import Callable, Iterator, Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from forge_tui.widgets.clicks import is_repeat
from forge_tui.widgets.look import Look, look_of, text_of

Parts = Sequence[tuple[Text, str]]
"""Each text, and the action that a click on it runs ("" for none)."""
_KEY_NAMES = {"esc": "escape", "↑": "up", "↓": "down"}


class ClickBar(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, action: str, is_from_page: bool = False) -> None:
            super().__init__()
            self.action, self.is_from_page = action, is_from_page

    def __init__(self, parts: Callable[[Look, int], Parts], id: str | None = None) -> None:
        super().__init__(id=id)
        self._parts, self._drawn = parts, Text()

    def _line(self) -> Text:
        line = Text.assemble(*(text for text, _ in self._parts(look_of(self.app), self.size.width)), end="")
        line.truncate(self.size.width, overflow="ellipsis", pad=True)
        return line

    def update(self) -> None:
        """Most keys change no bar."""
        if self._line() != self._drawn:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        self._drawn = self._line()
        return Strip(self._drawn.render(self.app.console)).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if is_repeat(self, event):
            return
        x = event.x
        for text, action in self._parts(look_of(self.app), self.size.width):
            if 0 <= x < text.cell_len and action:
                self.post_message(self.Clicked(action))
            x -= text.cell_len


def key_hint(key: str, label: str, look: Look) -> Text:
    return text_of(" ", (key, look.heading), (f" {label} ", look.muted))


def action_hint(action: str, key: str, label: str, look: Look) -> Text:
    """For a page: its pager takes a click on this as a bar would."""
    text = key_hint(key, label, look)
    text.stylize(Style(meta={"action": f"do({action!r})"}))
    return text


def key_bar(*hints: tuple[str, str]) -> ClickBar:
    """The fixed keys of a dialog. A click presses one; a space parts two keys that share a label."""

    def parts(look: Look, width: int) -> Iterator[tuple[Text, str]]:
        for keys, label in hints:
            *others, last = keys.split()
            yield from ((text_of(" ", (key, look.heading)), _pressing(key)) for key in others)
            yield key_hint(last, label, look), _pressing(last)

    return ClickBar(lambda look, width: list(parts(look, width)))


def _pressing(key: str) -> str:
    return f"app.simulate_key({_KEY_NAMES.get(key, key)!r})"
