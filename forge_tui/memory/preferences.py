"""A person's own preferences: `preferences.md` in their config folder, one to a paragraph or list entry."""

import os
import re
from pathlib import Path

from forge_tui.core.format.markdown import mark_code, sections, without_comments
from forge_tui.core.layout import Location
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.user import User

PREFERENCES = "preferences.md"
_FOLDER = re.compile(r"""(?i)(?<![^\s(\["'`*_])(?:~|\$\{?HOME|%USERPROFILE|/\S|[a-z]:[/\\]).*|(?<=^in ).*[/\\].*""")
_HOME = re.compile(r"(?i)^(?:~|\$\{?HOME\}?|%USERPROFILE%)[/\\]?")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")


def preferences(user: User, location: Location, warnings: list[Notice]) -> list[tuple[int, str]]:
    """Each with its line. What stands under a heading that names a folder is for the repositories there alone.

    A project's name would not do: two projects may have the same, and a repository chooses its own.
    """
    text = user.text(PREFERENCES)
    lines, ours = text.split("\n"), (location.root, location.common_dir)
    for section in sections(text):
        named = _FOLDER.search(section.title)
        folder = _existing(user, named[0]) if named else None
        if named and not folder:
            why = f"{PREFERENCES}:{section.start + 1} names no folder that is here, so its part is left out."
            warnings.append(Notice(NoticeKind.LEFT_OUT, why))
        applies = not named or (folder and any(place.is_relative_to(folder) for place in ours))
        last = section.content if applies else section.end
        lines[section.start : last] = [""] * (last - section.start)
    return _entries(lines)


def _existing(user: User, named: str) -> Path | None:
    """The folder that a heading's words start with. Its name may have spaces, and a remark may follow."""
    home, words = user.env.get("HOME") or user.env.get("USERPROFILE") or "~", named.split(" ")
    for count in range(len(words), 0, -1):
        path = os.path.join(home, _HOME.sub("", " ".join(words[:count]).lstrip("\"'`*(").rstrip("\"'`*_)]:,.")))
        if os.path.isdir(path):
            return Path(os.path.realpath(path))
    return None


def _entries(lines: list[str]) -> list[tuple[int, str]]:
    """As they were typed. What is indented, fenced or announced by a colon belongs to the entry above."""
    entries: list[tuple[int, list[str]]] = []
    is_apart, is_announced = True, False
    for number, (line, is_code) in enumerate(mark_code(lines), 1):
        if line.strip() or is_code:
            bullet = _BULLET.match(line)
            continues = is_code or line[:1].isspace() or (is_announced if bullet else not is_apart)
            if not continues or not entries:
                entries.append((number, [line[bullet.end() if bullet else 0 :]]))
                is_announced = not bullet and line.rstrip().endswith(":")
            else:
                entries[-1][1].append(line)
        is_apart = not line.strip()
        if is_apart and entries and len(entries[-1][1]) > 1:  # A blank line may follow the colon, but ends its list.
            is_announced = False
    return [(number, text) for number, parts in entries if (text := without_comments("\n".join(parts)).strip())]
