"""What each file of the code defines and cites. A version of a file is read once."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar

from forge_tui.core.git.repository import Git
from forge_tui.index.code_links.citations import Citation, citations_in
from forge_tui.index.code_links.names import COMPOUND
from forge_tui.index.memo import Memo

# One pattern for all languages. A syntax tree would be exact, and take ten times as long over a whole repository.
_DEFINES = re.compile(
    r"(?m)^[ \t]*+(?:(?:export|default|pub(?:\([a-z]+\))?|public|private|protected|internal|abstract|final|static|async"
    r"|sealed|data|declare|unsafe) )*+(?:(?:class|interface|struct|enum|trait|type|def|func|fn|fun|function|module"
    r"|message|service|record|object|protocol)\*? (?:\([^()\n]*\) )?(\w+))"
    r"|^(?:export )?(?:(?:pub )?(?:const|var|let|static) )?([A-Za-z_]\w+)(?::[^=\n]{1,80})? = "
)
_FILES_A_STEP = 200
_LARGEST = 512 * 1024
_COMPARED = 400

T = TypeVar("T")
Progress = Callable[[int, int], None]


class FileFacts(NamedTuple):
    defines: list[str]
    cites: list[Citation]


def facts_of(git: Git, memo: Memo, blobs: dict[str, str], progress: Progress | None = None) -> dict[str, FileFacts]:
    """`blobs` has the object of each path."""
    known = read_once(git, memo, "facts", blobs.values(), lambda _, text: _facts_in(text), progress)
    return {path: FileFacts(known[blob][0], [*map(Citation._make, known[blob][1])]) for path, blob in blobs.items()}


def read_once(
    git: Git,
    memo: Memo,
    shelf: str,
    objects: Collection[str],
    reader: Callable[[str, str], T],
    progress: Progress | None,
) -> dict[str, T]:
    """What `reader` makes of each object's name and text."""
    known: dict[str, T] = memo.many(shelf, objects)
    new = [name for name in dict.fromkeys(objects) if name not in known]
    for start in range(0, len(new), _FILES_A_STEP):
        some = new[start : start + _FILES_A_STEP]
        read = {name: reader(name, text_of(data)) for name, data in zip(some, git.blobs(some), strict=True)}
        memo.put(shelf, read)
        known |= read
        if progress:
            progress(start + len(some), len(new))
    return known


def text_of(data: bytes) -> str:
    return data.decode("latin-1") if len(data) <= _LARGEST else ""  # Names and citations are ASCII.


def definitions_in(text: str) -> dict[str, str]:
    """Each name of several words, with its text up to the next definition."""
    found = list(_DEFINES.finditer(text))
    ends = [*(match.start() for match in found[1:]), len(text)]
    return {
        name: text[match.start() : min(end, match.start() + _COMPARED)]
        for match, end in zip(found, ends, strict=False)
        if COMPOUND.search(name := match[1] or match[2])
    }


def _facts_in(text: str) -> tuple[list[str], list[tuple[str, ...]]]:
    return sorted(definitions_in(text)), sorted(map(tuple, citations_in(text)))
