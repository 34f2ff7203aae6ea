"""The current theme's colours, for text that is drawn line by line."""

from functools import cached_property
from typing import Any

from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.color import Color

from forge_tui.core.format.text import printable


class Look:
    def __init__(self, app: App[Any]) -> None:
        variables = app.get_css_variables()
        background = Color.parse(variables["background"])

        def tone(name: str, strength: float = 1.0) -> str:
            return (
                background.blend(Color.parse(variables[name]), strength, 1.0).hex6 if not background.ansi else "default"
            )

        self.strong = Style(bold=True)
        self.muted = Style(color=tone("foreground", 0.68))
        self.faint = Style(color=tone("foreground", 0.48))
        self.accent = Style(color=tone("text-primary"))
        self.heading = self.accent + self.strong
        self.code = Style(color=tone("text-accent"))
        self.good = Style(color=tone("text-success"))
        self.warning = Style(color=tone("text-warning"))
        self.bad = Style(color=tone("text-error"))
        self.code_theme, self.code_shade = (
            "github-dark" if app.current_theme.dark else "default",
            tone("foreground", 0.06),
        )
        self.block = Style(bgcolor=self.code_shade)
        self.cursor = Style(bgcolor=tone("primary", 0.35 if app.current_theme.dark else 0.2), bold=True)
        self.resting_cursor = Style(bgcolor=tone("foreground", 0.12))
        self.added, self.removed = Style(bgcolor=tone("success", 0.14)), Style(bgcolor=tone("error", 0.14))
        self.added_word = Style(bgcolor=tone("success", 0.4), bold=True, underline=True)
        self.removed_word = Style(bgcolor=tone("error", 0.4), bold=True, underline=True)

    @cached_property
    def prose_styles(self) -> dict[str, Style]:
        styles = {f"h{level}": self.heading if level < 3 else self.strong for level in range(1, 7)}
        styles |= dict.fromkeys(("item.bullet", "item.number", "link", "table.header"), self.accent)
        styles |= {"code": self.code, "block_quote": self.muted, "hr": self.faint, "table.border": self.faint}
        styles |= {"link_url": self.accent + Style(underline=True), "code_block": self.block, "list": Style()}
        return {f"markdown.{name}": style for name, style in styles.items()}


_LOOKS: dict[str, Look] = {}


def look_of(app: App[Any]) -> Look:
    if app.theme not in _LOOKS:
        _LOOKS[app.theme] = Look(app)
    return _LOOKS[app.theme]


def text_of(*pieces: str | tuple[str, Style]) -> Text:
    """Users' text as text: never markup, and with no control character left in it."""
    text = Text(end="")
    for piece in pieces:
        words, style = (piece, None) if isinstance(piece, str) else piece
        text.append(printable(words).expandtabs(4), style)
    return text


def short_count(count: int) -> str:
    return str(count) if count < 1000 else f"{count // 1000}k"
