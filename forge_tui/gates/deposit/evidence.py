"""Checking cited evidence against the repository."""

import re
from typing import Final, NamedTuple

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.text import unix_lines
from forge_tui.core.git.history import commit_at
from forge_tui.core.layout import STORE, read_limited
from forge_tui.core.model.views.deposit_views import CitationState
from forge_tui.core.store.snapshot import Snapshot

FOUND: Final = "found"
MISSING: Final = "missing"
UNVERIFIED: Final = "unverified"
_COMMIT = re.compile(r"(?i)commit:?\s+([0-9a-f]{4,64})\b.*|((?=[a-f]*\d)[0-9a-f]{7,64})")
_PLACE = re.compile(r"(.+?)(?:::(.+)|(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?)?")
_LOOKS_LIKE_PATH = re.compile(r"[\w.@\[\]-]*(?:/[\w.@\[\]()+-]+)*\.[A-Za-z]\w{0,9}|(?:[\w.-]+/){2,}[\w.-]*")
_SHOWN_LINES = 3


class Citation(NamedTuple):
    cited: str
    state: CitationState
    detail: str = ""
    path: str = ""
    first_line: int = 0
    line: int = 0
    code: str = ""
    """The lines around the cited one, from `first_line`."""


def check_citation(store: Snapshot, cited: str) -> Citation:
    if "://" in cited.partition(" ")[0]:
        return Citation(cited, UNVERIFIED, "a URL")
    if found := _COMMIT.fullmatch(cited):
        commit = store.git.commit_of(found[1] or found[2])
        if commit:
            return Citation(cited, FOUND, commit_at(store.git, commit).subject)
        return Citation(cited, MISSING, "there is no such commit here")
    # The whole text may be a path with spaces, or its first word a path with a remark after it.
    texts = dict.fromkeys([cited, cited.partition(" ")[0].rstrip(",;:")])
    places = ((text, _PLACE.fullmatch(text.replace("`", "")[:1000])) for text in texts)
    readings = [
        c for text, place in places if place and (c := _check_place(store, cited, place, is_whole=text == cited))
    ]
    return min(readings, key=lambda c: c.state != FOUND, default=Citation(cited, UNVERIFIED, "free text"))


def _check_place(store: Snapshot, cited: str, place: re.Match[str], is_whole: bool) -> Citation | None:
    path, name, first, last = place.groups()
    path = path.replace("\\", "/")
    is_path = bool(_LOOKS_LIKE_PATH.fullmatch(path)) and (is_whole or "/" in path)
    is_path &= not re.fullmatch(r"[A-Z][a-z]+\.js", place[0])  # Node.js
    try:
        file = store.location.inside(path)
        exists = bool(file and file.exists() and file != store.location.root)
    except OSError:
        file, exists = None, False
    if not file or not exists or not (is_whole or is_path or name or first):
        return Citation(cited, MISSING, f"{path} is not in the repository") if is_path else None
    path = file.relative_to(store.location.root).as_posix()
    if path.partition("/")[0] == STORE:
        return Citation(cited, UNVERIFIED, "the store is no evidence for itself")
    if not (name or first):
        return Citation(cited, FOUND, path=path)
    try:
        lines = _text(read_limited(file, path), path).removesuffix("\n").split("\n")
    except BadFile as error:
        return Citation(cited, UNVERIFIED if file.is_file() else MISSING, error.problem.why)
    line = _line_of(name, lines) if name else int(first or 0)
    if not 0 < line <= int(last or line) <= len(lines):
        return Citation(cited, MISSING, f"{path} has no {name}" if name else f"{path} has {len(lines)} lines")
    start = line if name else max(1, line - 1)
    return Citation(
        cited, FOUND, "", path, start, line, "\n".join(text[:300] for text in lines[start - 1 :][:_SHOWN_LINES])
    )


def _text(data: bytes, path: str) -> str:
    try:
        return plain_text(data, path)
    except BadFile:  # An older encoding breaks its lines the same way.
        return unix_lines(data.decode("utf-8", "replace"))


def _line_of(name: str, lines: list[str]) -> int:
    """The line of the last part of `Class::test[case]`, if the file has every part. Else 0."""
    found = 0
    for part in filter(None, re.split(r"::|\.(?=\w)", re.sub(r"\[.*\]$|\(\)$", "", name))):
        word = re.compile(rf"(?<!\w){re.escape(part)}(?!\w)")
        matches = [number for number, line in enumerate(lines, 1) if word.search(line)]
        if not matches:
            return 0
        defining = (n for n in matches if re.search(r"\b(def|class|fn|func|function|void|it|test)\b", lines[n - 1]))
        found = next(defining, matches[0])
    return found
