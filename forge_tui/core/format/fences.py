"""Where front matter opens and closes. Finding a file's body takes no YAML, which is slow to load."""

import re

from forge_tui.core.format.text import unix_lines

OPENING = re.compile(r"\ufeff?\s*---[ \t]*(\r\n|\n|\r)")
CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|\Z)")


def body_of(text: str) -> str:
    opening = OPENING.match(text)
    closing = opening and CLOSING.search(text, opening.end())
    return unix_lines(text[closing.end() :] if closing else text.lstrip("\ufeff"))
