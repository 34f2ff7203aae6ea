"""Records in a folder whose name does not give them away. They are known by how a sample of them reads."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.headings import spellings_of
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.index.graph.folders import above
from forge_tui.sources.decision_records import looks_like_proposal, looks_like_record
from forge_tui.sources.page import DOCUMENT_SUFFIXES, Page, UnusableSource, read_page
from forge_tui.sources.shelves import NUMBERED, is_among_templates, is_index
from forge_tui.sources.statuses import status_of

_SAMPLE = 3
_OPENING = 2_000
_STATUS_LABEL = re.compile(rf"(?im)^\W*(?:{'|'.join(spellings_of('status'))})\b")
_Group = tuple[str, bool]
"""A folder, and whether its numbered documents are meant or the others."""


class Series:
    def __init__(self, location: Location, files: Iterable[str]) -> None:
        self._location = location
        self._groups: dict[_Group, list[str]] = defaultdict(list)
        self._verdicts: dict[_Group, bool] = {}
        for path in files:
            if path.lower().endswith(DOCUMENT_SUFFIXES) and (group := _group_of(path)) and not is_among_templates(path):
                self._groups[group].append(path)

    def around(self, path: str) -> str | None:
        """The folder of the series that a document is one of, or lies deeper in."""
        found = (group for group in _groups_around(path) if self._is_series(group))
        return next((folder or "." for folder, is_numbered in found if is_numbered or self._is_one(path, False)), None)

    def samples_for(self, path: str) -> list[str]:
        """The documents that `around` goes by."""
        return [other for group in _groups_around(path) for other in self._sample(group)]

    def _sample(self, group: _Group) -> list[str]:
        paths = self._groups.get(group, [])
        return paths[:: max(1, len(paths) // _SAMPLE)][:_SAMPLE] if group[1] or len(paths) > 1 else []

    def _is_series(self, group: _Group) -> bool:
        if group not in self._verdicts:
            sample = self._sample(group)
            self._verdicts[group] = sum(self._is_one(path, group[1]) for path in sample) * 2 > len(sample)
        return self._verdicts[group]

    def _is_one(self, path: str, is_numbered: bool) -> bool:
        """With no number to speak for it, it must have a status, a problem and a decision."""
        with suppress(UnusableSource, BadFile):
            if is_numbered:
                return looks_like_record(page := read_page(self._location, path)) or looks_like_proposal(page)
            # Every folder of documents is asked, so most must be ruled out without parsing.
            file = self._location.inside(path)
            if file and _STATUS_LABEL.search(foreign_text(read_limited(file, path), path)[:_OPENING]):
                return _is_whole_record(read_page(self._location, path))
        return False


def _is_whole_record(page: Page) -> bool:
    return looks_like_record(page) and any(page.under("Problem")) and status_of(page)[0] is not None


def is_numbered(path: str) -> bool:
    return (group := _group_of(path)) is not None and group[1]


def _group_of(path: str) -> _Group | None:
    """An index stands for its folder."""
    if reading_of(path) not in (None, "design"):
        return None
    folder, name = posixpath.split(posixpath.dirname(path) if is_index(path) else path)
    is_numbered = bool(NUMBERED.match(name))
    return (folder, is_numbered) if is_numbered or not is_index(path) else None


def _groups_around(path: str) -> list[_Group]:
    outer = [(posixpath.dirname(folder), True) for folder in above(path) if NUMBERED.match(posixpath.basename(folder))]
    return [own, *outer] if (own := _group_of(path)) else []
