"""One line of things to click: the tabs at the top, and the keys at the bottom."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from forge_tui.widgets.look import Look, look_of, text_of

Parts = Sequence[tuple[Text, str]]
"""Each text, and the action that a click on it runs ("" for none)."""


class ClickBar(Widget):
    class Clicked(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self, parts: Callable[[Look, int], Parts], id: str | None = None) -> None:
        super().__init__(id=id)
        self._parts = parts

    def render(self) -> Text:
        line = Text.assemble(*(text for text, _ in self._parts(look_of(self.app), self.size.width)), no_wrap=True)
        line.truncate(self.size.width, overflow="ellipsis")
        return line

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for text, action in self._parts(look_of(self.app), self.size.width):
            if 0 <= x < text.cell_len and action:
                self.post_message(self.Clicked(action))
            x -= text.cell_len


def key_hint(key: str, label: str, look: Look) -> Text:
    return text_of(" ", (key, look.heading), (f" {label} ", look.muted))


def key_bar(*hints: tuple[str, str]) -> ClickBar:
    """The fixed keys of a dialog."""
    return ClickBar(lambda look, _: [(key_hint(key, label, look), "") for key, label in hints])
