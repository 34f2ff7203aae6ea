"""The file beside a proposal that holds its title and status, such as `kep.yaml`."""

import posixpath
import re

from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.layout import Location, read_limited

_OF_A_FOLDER = ("kep", "metadata", "meta", "proposal", "rfc", "adr")
_SUFFIXES = (".yaml", ".yml")


def possible_side_files(path: str) -> list[str]:
    """One of the document's own name, or for the main page of a numbered folder, one of the usual names."""
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    is_main = stem.lower() in ("readme", "index") and re.search(r"\d", posixpath.basename(folder))
    stems = _OF_A_FOLDER if is_main else [stem] if re.search(r"\d", stem) else []
    return [posixpath.join(folder, stem + suffix) for stem in stems for suffix in _SUFFIXES]


def side_file_of(location: Location, path: str) -> tuple[str, str] | None:
    """Its path and its text. One that gives no status is some other file, such as an example."""
    for side in possible_side_files(path):
        if (file := location.inside(side)) and file.is_file():
            text = foreign_text(read_limited(file, side), side)
            if re.search(r"(?im)^(?:status|state)[ \t]*:[ \t]*[^\s{]", text):
                return side, text
    return None
