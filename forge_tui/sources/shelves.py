"""Where decision records are kept, and which of the files there are not records."""

import json
import posixpath
import re
from collections.abc import Collection

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.layout import Location, read_limited

NUMBERED = re.compile(r"(?i)(?:[a-z]{1,8}[ _-]?)?\d{3,}|\d+[-_. ]|adr[ _-]?\d")
_FOLDER = re.compile(
    r"(?i)\.?(?:adrs?|madr|(?:(?:architect\w+|design|tech\w*)[ _-])?decisions?(?:[ _-](?:records?|logs?))?"
    r"|.*决策(?:记录)?)"
)
_NAMED_AS_ONE = re.compile(r"(?i)adr[ _-]?\d")
_TEMPLATE = re.compile(
    r"(?i)(?:[\W_\dxn]|m?adr|decision|record|short|long|full)*(?:template|模板)(?:[\W_]\w+)?|adr-(?:x+|n+)\b.*"
)
# A project's prefix and the number nought, as in SHOP-ADR-0000-template.
_NUMBERED_TEMPLATE = re.compile(r"(?i)(?:[a-z]+[\W_]){1,3}(?:0+|x{2,}|n{3,})[\W_](?:\w+[\W_]){0,3}template")
_INDEXES = ("readme", "index", "_index")
_ABOUT = (*_INDEXES, "toc", "summary", "contents", "_sidebar", "changelog", "contributing", "process", "license")


class Shelves:
    def __init__(self, location: Location, files: Collection[str]) -> None:
        self._configured = {folder for path in files for folder in _configured(location, path)}
        self._indexed = {posixpath.dirname(path) for path in files if _stem(path).lower() in _INDEXES}

    def folder_of(self, path: str) -> str | None:
        """The folder of records that a document lies in."""
        parts = path.split("/")
        for end in range(1, len(parts)):
            folder = "/".join(parts[:end])
            if folder in self._configured or _FOLDER.fullmatch(parts[end - 1]):
                return folder
        named = next((at for at, part in enumerate(parts) if _NAMED_AS_ONE.match(part)), None)
        return None if named is None else "/".join(parts[:named]) or "."

    def why_no_record(self, path: str) -> str:
        folder, stem = posixpath.dirname(path), _stem(path)
        name = posixpath.basename(folder)
        if is_among_templates(path):
            return "it is a template"
        # A year groups records. Any other number names a folder that is one record.
        is_one_record = bool(NUMBERED.match(name)) and not re.fullmatch(r"(?:19|20)\d\d", name)
        if is_one_record and folder != self.folder_of(path):
            is_attachment = folder in self._indexed and stem.lower() not in _INDEXES
            return "it is an attachment of the record in its folder" if is_attachment else ""
        return "it is an index page" if stem.lower() in _ABOUT else ""


def is_among_templates(path: str) -> bool:
    return is_template(path) or posixpath.basename(posixpath.dirname(path)).lower() in ("template", "templates")


def is_template(path: str) -> bool:
    stem = _stem(path)
    # "0007-template-engine" is a record about templates.
    if _NUMBERED_TEMPLATE.fullmatch(stem):
        return True
    return bool(_TEMPLATE.fullmatch(stem)) and not re.search(r"[1-9].*template.", stem.lower())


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
