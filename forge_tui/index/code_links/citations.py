"""How code cites a record: by its number, its file's name or its id."""

import re
from typing import NamedTuple

_SERIES = "adr|rfc|pep|kep"
_BY_NUMBER = re.compile(rf"(?i)\b({_SERIES})s?[-_ #/]?(\d{{1,4}})(?![\d.]\d|\w)(-[a-z][a-z\d-]*)?")
_BY_NAME = re.compile(r"(?<![\w-])[\w-]{1,120}(?=\.(?:md|rst|adoc|html)\b)|(?<=/)\d{3,4}-[a-z][\w-]{4,120}")
_BY_ID = re.compile(r"\b[NMRXDC]-[0-9a-z]{5}\b")
_NUMBERED = re.compile(rf"(?i)(?:({_SERIES})[-_ ]?)?(\d{{1,4}})(?!\d|-\d\d-)(.*)")
_RECORD_FOLDER = re.compile(rf"(?i)(?:^|/)(?:({_SERIES})s?|[^/]*(?:decision|architecture)[^/]*)/")


class Citation(NamedTuple):
    key: str
    """`adr 7`, a file's name without its extension, or an id."""
    slug: str = ""
    """The words after the number, which tell our record 7 from another project's."""


def citations_in(text: str) -> set[Citation]:
    found = {Citation(f"{series.lower()} {int(n)}", slug.lower()) for series, n, slug in _BY_NUMBER.findall(text)}
    if any(suffix in text for suffix in (".md", ".rst", ".adoc", ".html")):
        found.update(Citation(name.lower()) for name in _BY_NAME.findall(text))
    return found | set(map(Citation, _BY_ID.findall(text)))


def number_of(path: str) -> Citation | None:
    """How a numbered record is cited. One whose name gives no series takes its folder's, or else counts as an ADR."""
    named, folder = _NUMBERED.fullmatch(stem_of(path)), _RECORD_FOLDER.search(path)
    if not named or not (named[1] or folder):
        return None
    series = named[1] or (folder and folder[1]) or "adr"
    return Citation(f"{series.lower()} {int(named[2])}", named[3].replace("_", "-"))


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].lower()
