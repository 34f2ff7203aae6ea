"""What a tool call is about to read and write, as far as can be told before it runs."""

import re
from pathlib import Path
from typing import NamedTuple

from forge_tui.core.format.text import unix_lines

_FILE_OF_PATCH = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)$")
_FILE_OF_DIFF = re.compile(r"(?m)^--- (?:a/)?([^\t\n]+).*\n\+\+\+ (?:b/)?([^\t\n]+).*$")
_MOVED = re.compile(r"(?m)^\*\*\* Move to: (.+)$")


class Replacement(NamedTuple):
    old: str
    new: str
    everywhere: bool = False


class Edit(NamedTuple):
    """With neither `content` nor `replacements`, only the file is known."""

    file: Path
    content: str | None = None
    replacements: tuple[Replacement, ...] = ()
    is_sketch: bool = False
    """The text that it writes may hold more than this, such as a variable's value."""

    @property
    def is_known(self) -> bool:
        return self.content is not None or bool(self.replacements)

    def result(self, text: str) -> str:
        """Where a replacement's place cannot be found, its lines that the file lacks are put at the end."""
        text = text if self.content is None else unix_lines(self.content)
        for replacement in self.replacements:
            old, new = unix_lines(replacement.old), unix_lines(replacement.new)
            if old and old in text:
                text = text.replace(old, new, -1 if replacement.everywhere else 1)
            else:
                present = {line.strip() for line in f"{text}\n{old}".split("\n")}
                added = [line for line in new.split("\n") if line.strip() not in present]
                text = "\n".join([text.removesuffix("\n"), *added] if text else added)
        return text


class Touches(NamedTuple):
    reads: list[Path]
    edits: list[Edit]


def edits_in_patch(patch: str, folder: Path) -> list[Edit]:
    """Of a patch in the form of `apply_patch`, or a unified diff."""
    edits, parts = [], _FILE_OF_PATCH.split(patch)[1:]
    for verb, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        edits.append(_edit(folder / name.strip(), body, is_new=verb == "Add"))
        edits += [edits[-1]._replace(file=folder / moved.strip(), is_sketch=True) for moved in _MOVED.findall(body)]
    parts = [] if edits else _FILE_OF_DIFF.split(patch)[1:]
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        edits.append(Edit(folder / old) if new == "/dev/null" else _edit(folder / new, body, old == "/dev/null"))
    return edits


def _edit(file: Path, body: str, is_new: bool) -> Edit:
    def side(hunk: str, sign: str) -> str:
        return "\n".join(line[1:] for line in hunk.strip("\n").split("\n") if line[:1] in ("", " ", sign))

    if is_new:
        return Edit(file, side(body, "+"))
    hunks = (Replacement(side(hunk, "-"), side(hunk, "+")) for hunk in re.split(r"(?m)^@@.*$", body))
    return Edit(file, replacements=tuple(hunk for hunk in hunks if hunk.old != hunk.new))
