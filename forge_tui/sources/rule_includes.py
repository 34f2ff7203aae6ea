"""The documents that a rule file pulls in: `@path`, and Kiro's `#[[file:path]]`."""

import posixpath
import re
from collections.abc import Collection

from forge_tui.core.format.markdown import without_comments
from forge_tui.sources.page import DOCUMENT_SUFFIXES, Page

MAX_HOPS = 4
_INCLUDE = re.compile(r"(?<![^\s(])@([^\s@)]{1,300})|#\[\[file:([^\]]{1,300})\]\]")


def includes_of(page: Page, files: Collection[str]) -> list[str]:
    """Only documents of the repository. A path is tried from the file's folder, and then from the root."""
    prose = re.sub(r"`[^`\n]*`", "", without_comments("\n".join(page.prose)))
    found = []
    for typed in ("".join(groups).rstrip(".,;:") for groups in _INCLUDE.findall(prose)):
        places = (posixpath.normpath(posixpath.join(base, typed)) for base in (posixpath.dirname(page.path), ""))
        path = next((path for path in places if path in files), "")
        if path.lower().endswith((*DOCUMENT_SUFFIXES, ".txt")):
            found.append(path)
    return list(dict.fromkeys(found))


def without_includes(text: str) -> str:
    """Without the lines that are nothing but an include."""
    return re.sub(r"(?m)^[ \t]*(?:[-*] )?(?:@\S+|#\[\[file:[^\]]*\]\])[ \t]*$", "", text)
