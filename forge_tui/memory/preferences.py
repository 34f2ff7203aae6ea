"""A person's own preferences: `preferences.md` in their config folder, one to a paragraph or list entry."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from forge_tui.core.layout import Location
from forge_tui.core.markdown import paragraphs, plain, sections
from forge_tui.core.user import User

PREFERENCES = "preferences.md"
_FOLDER = re.compile(r"(?:^|\s)((?:~(?=[/\\]|$)|/|[A-Za-z]:[/\\]).*)")


def preferences(user: User, location: Location) -> Iterator[tuple[int, str]]:
    """Each with its line. What stands under a heading that names a folder is for the repositories there alone.

    A project's name would not do: two projects may have the same, and a repository chooses its own.
    """
    text = user.text(PREFERENCES)
    lines = text.split("\n")
    for section in sections(text):
        named = _FOLDER.search(section.title.replace("`", ""))
        last = section.end if named and not _is_in(user, location, named[1]) else section.content
        lines[section.start : last] = [""] * (last - section.start)
    at = 0
    for paragraph in paragraphs("\n".join(lines)):
        first_word = paragraph.split()[0] if paragraph.split() else ""
        at = next((n for n in range(at, len(lines)) if first_word in lines[n] and _starts(lines[n], paragraph)), at) + 1
        if said := plain(paragraph):
            yield at, said


def _starts(line: str, paragraph: str) -> bool:
    return paragraph.startswith(re.sub(r"^[\s>]*(?:(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?)?", "", line).strip())


def _is_in(user: User, location: Location, folder: str) -> bool:
    home = user.env.get("HOME") or user.env.get("USERPROFILE") or "~"
    wanted = Path(os.path.realpath(home + folder[1:] if folder.startswith("~") else folder))
    return any(place.is_relative_to(wanted) for place in (location.root, location.common_dir))
