"""A person's theme and keys, from their own config."""

import re
from dataclasses import replace
from typing import NamedTuple

from textual.color import Color, ColorParseError
from textual.keys import Keys
from textual.theme import BUILTIN_THEMES, Theme

from forge_tui.core.errors import did_you_mean
from forge_tui.core.user import User
from forge_tui.screens.keys.table import ACTIONS

_COLOURS = ("primary", "accent", "foreground", "background", "surface", "success", "warning", "error")
_TAKEN: tuple[str, ...] = (
    *"123456jkhlG",
    "enter",
    "escape",
    "tab",
    "up",
    "down",
    "left",
    "right",
    "home",
    "end",
    "ctrl+q",
    "ctrl+p",
)
_TAKEN += ("ctrl+h", "ctrl+i", "ctrl+m")  # A terminal sends these for Backspace, Tab and Enter.
_SHORT_NAMES = {"dark": "textual-dark", "light": "textual-light"}


class Settings(NamedTuple):
    theme: Theme
    keys: dict[str, str]
    """By the action's label."""


def setting_name(label: str) -> str:
    return label.lower().replace(" ", "-")


def load_settings(user: User) -> Settings:
    return Settings(_theme(user), _keys(user))


def _theme(user: User) -> Theme:
    given = user.settings("theme")
    name = str(given.pop("name", "dark")).lower()
    theme = BUILTIN_THEMES.get(_SHORT_NAMES.get(name, name))
    if theme is None or name not in (*_SHORT_NAMES, *_themes()):
        raise user.bad_setting(
            "theme.name", f'"{name}" is not a theme.', did_you_mean(name, [*_SHORT_NAMES, *_themes()])
        )
    for key, value in given.items():
        if key not in _COLOURS:
            raise user.bad_setting(f"theme.{key}", "There is no such colour.", did_you_mean(key, ("name", *_COLOURS)))
        try:
            given[key] = Color.parse(str(value)).hex6
        except ColorParseError:
            raise user.bad_setting(f"theme.{key}", "This is not a colour.", 'Write it as "#3b82f6".') from None
    return replace(theme, name="own", **given) if given else theme


def _themes() -> list[str]:
    """Our shades are blends, which the terminal's own sixteen colours cannot give."""
    return [name for name in BUILTIN_THEMES if "ansi" not in name]


def _keys(user: User) -> dict[str, str]:
    keys, labels = (
        {label: action.key for label, action in ACTIONS.items()},
        {setting_name(label): label for label in ACTIONS},
    )
    given = user.settings("keys")
    for name, key in given.items():
        if name not in labels:
            raise user.bad_setting(f"keys.{name}", "There is no such action.", did_you_mean(name, labels))
        if not isinstance(key, str) or not _is_key(key):
            raise user.bad_setting(f"keys.{name}", "This is not a key.", 'Write it as "y", "Y", "ctrl+y" or "f2".')
        keys[labels[name]] = key
    for name, key in given.items():
        rival = next((other for other in given if other != name and given[other] == key), None)
        if rival or key in _TAKEN:
            fix = f"Give `{rival}` another key too." if rival else "Choose another: that one moves about."
            raise user.bad_setting(f"keys.{name}", f'"{key}" is in use.', fix)
    # A later version may give one of the user's keys to a new action, and their settings must still work.
    spare = (key for number in range(2, 25) if (key := f"f{number}") not in keys.values())
    displaced = [label for name, label in labels.items() if name not in given and keys[label] in given.values()]
    return keys | dict(zip(displaced, spare, strict=False))


def _is_key(key: str) -> bool:
    named = {known.value for known in Keys}
    return key in named or bool(re.fullmatch(r"(?:alt\+)?[^\s\x00-\x1f]", key))
