"""Where decision records are kept, and which of the files there are not records."""

import json
import posixpath
import re
from collections.abc import Collection

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.document_kinds import shelf_of
from forge_tui.index.graph.folders import above
from forge_tui.sources.page import DOCUMENT_SUFFIXES

NUMBERED = re.compile(r"(?i)(?:[a-z]{1,8}[ _-]?)?\d{3,}|\d+[-_. ]|adr[ _-]?\d|\d+$|(?:rfc|[pk]ep)-\d")
_NAMED_AS_ONE = re.compile(r"(?i)adr[ _-]?\d|[pk]ep-\d")
_TEMPLATE = re.compile(
    r"(?i)(?:[\W_\dxn]|m?adr|rfc|[a-z]ep|proposal|decision|record|short|long|full|post-?mortem|incident)*"
    r"(?:template|vorlage|plantilla|テンプレート|模板)(?:[\W_]\w+)?|(?:adr|rfc|[a-z]ep)-(?:x+|n+)\b.*"
)
# A project's prefix and the number nought, as in SHOP-ADR-0000-template.
_NUMBERED_TEMPLATE = re.compile(r"(?i)(?:[a-z]+[\W_]){0,3}(?:0+|x{2,}|n{3,})[\W_](?:\w+[\W_]){0,3}template")
_TEMPLATES = re.compile(r"(?i)(?:[a-z]+[_-])?templates?")
_INDEXES = ("readme", "index", "_index")
_ABOUT = (*_INDEXES, "toc", "summary", "contents", "_sidebar", "changelog", "contributing", "process", "license")


class Shelves:
    def __init__(self, location: Location, files: Collection[str]) -> None:
        self._configured = {folder for path in files for folder in _configured(location, path)}
        self._indexed = {posixpath.dirname(path) for path in files if is_index(path)}
        self._pages = {posixpath.splitext(path)[0] for path in files if path.lower().endswith(DOCUMENT_SUFFIXES)}

    def folder_of(self, path: str) -> str | None:
        """The folder of records that a document lies in."""
        parts = path.split("/")
        if folders := [*filter(None, [shelf_of(path), *self._configured.intersection(above(path))])]:
            return min(folders, key=len)
        named = next((at for at, part in enumerate(parts) if _NAMED_AS_ONE.match(part)), None)
        return None if named is None else "/".join(parts[:named]) or "."

    def why_no_record(self, path: str, shelf: str) -> str:
        if is_among_templates(path):
            return "it is a template"
        if self.is_attachment(path, shelf):
            return "it is an attachment of a record"
        folder = posixpath.dirname(path)
        return "it is an index page" if _stem(path).lower() in _ABOUT and not _is_one_record(folder, shelf) else ""

    def is_attachment(self, path: str, shelf: str) -> bool:
        """Whether it lies in the folder of a record, whose own page is that folder's index or has its name."""
        own = posixpath.dirname(path) if is_index(path) else None
        folders = (folder for folder in above(path) if _is_one_record(folder, shelf))
        return any(folder in self._pages or (folder in self._indexed and folder != own) for folder in folders)


def _is_one_record(folder: str, shelf: str) -> bool:
    """A year groups records. Any other number names a folder that is one record."""
    name = posixpath.basename(folder)
    is_within = bool(folder) and (shelf == "." or folder.startswith(f"{shelf}/"))
    return is_within and bool(NUMBERED.match(name)) and not re.fullmatch(r"(?:19|20)\d\d", name)


def is_index(path: str) -> bool:
    return _stem(path).lower() in _INDEXES


def is_among_templates(path: str) -> bool:
    folders = path.split("/")[-3 if is_index(path) else -2 : -1]
    return is_template(path) or any(_TEMPLATES.fullmatch(name) or is_template(f"{name}.md") for name in folders)


def is_template(path: str) -> bool:
    stem = _stem(path)
    # "0007-template-engine" is a record about templates.
    if _NUMBERED_TEMPLATE.fullmatch(stem):
        return True
    return bool(_TEMPLATE.fullmatch(stem)) and not re.search(r"[1-9].*(?:template.|vorlage|plantilla)", stem.lower())


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _configured(location: Location, path: str) -> list[str]:
    """The folders that a settings file of adr-tools, adr or log4brains names."""
    base, name = posixpath.split(path)
    if name not in (".adr-dir", ".adr.json", ".log4brains.yml") or not (file := location.inside(path)):
        return []
    try:
        text = foreign_text(read_limited(file, path), path)
        folders = [str(json.loads(text)["path"])] if name == ".adr.json" else text.split("\n")[:1]
    except (BadFile, ValueError, LookupError, TypeError):
        return []
    if name == ".log4brains.yml":
        folders = re.findall(r"""adrFolder:\s*["']?([^"'#\n]+)""", text)
    return [posixpath.normpath(posixpath.join(base, folder.strip())) for folder in folders if folder.strip()]
