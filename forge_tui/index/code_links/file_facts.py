"""What each file of the code defines and cites. A version of a file is read once."""

import re
from collections.abc import Callable
from typing import NamedTuple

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

Progress = Callable[[int, int], None]


class FileFacts(NamedTuple):
    defines: list[str]
    cites: list[Citation]


def facts_of(git: Git, memo: Memo, blobs: dict[str, str], progress: Progress | None = None) -> dict[str, FileFacts]:
    """`blobs` has the object of each path."""
    known = memo.many("facts", blobs.values())
    new = [blob for blob in dict.fromkeys(blobs.values()) if blob not in known]
    for start in range(0, len(new), _FILES_A_STEP):
        some = new[start : start + _FILES_A_STEP]
        read = {blob: _read(data) for blob, data in zip(some, git.blobs(some), strict=True)}
        memo.put("facts", read)
        known |= read
        if progress:
            progress(start + len(some), len(new))
    return {path: FileFacts(known[blob][0], [*map(Citation._make, known[blob][1])]) for path, blob in blobs.items()}


def _read(data: bytes) -> tuple[list[str], list[tuple[str, ...]]]:
    text = data.decode("latin-1") if len(data) <= _LARGEST else ""  # Names and citations are ASCII.
    names = {keyworded or assigned for keyworded, assigned in _DEFINES.findall(text)}
    return sorted(filter(COMPOUND.search, names)), sorted(map(tuple, citations_in(text)))
