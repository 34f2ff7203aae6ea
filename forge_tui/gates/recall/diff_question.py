"""The files and symbols that a change in Git touches, as a question for recall."""

import re

from forge_tui.core.errors import BadFile
from forge_tui.core.git.repository import Git
from forge_tui.core.git.worktree import difference_from
from forge_tui.core.layout import Location, read_limited
from forge_tui.gates.recall.query import Question

_DEFINITION = re.compile(
    r"\b(?:def|class|fn|func|function|interface|struct|enum|trait|type)\s+(?:\([^()]*\)\s*)?([A-Za-z_]\w*)"
    r"|\b(?:public|private|protected)\s[\w<>\[\], ]*?(\w+)\("
)
_NEW_FILES = 200


def with_changes(question: Question, location: Location, ref: str) -> Question:
    """Add what the worktree has changed since it parted from `ref`, new files too."""
    files, untracked, patch = difference_from(Git(location), ref)
    symbols = _touched_symbols("\n".join([patch, *(_as_patch(location, path) for path in untracked[:_NEW_FILES])]))
    return question._replace(files=[*question.files, *files, *untracked], symbols=[*question.symbols, *symbols])


def _as_patch(location: Location, path: str) -> str:
    try:
        data = read_limited(file, path) if (file := location.inside(path)) else b""
    except BadFile:
        return ""
    return "" if b"\0" in data else "@@\n+" + data.decode("utf-8", "replace").replace("\n", "\n+")


def _touched_symbols(patch: str) -> list[str]:
    """The definitions that enclose each changed line, as far as the indent tells."""
    touched: dict[str, None] = {}
    enclosing: list[tuple[int, str]] = []
    for line in patch.split("\n"):
        if line.startswith(("diff ", "+++", "---", "index ")):
            continue
        mark, code = line[:1], line[1:300]
        if mark == "@":
            enclosing, code = [], line.partition(" @@ ")[2]
        if not code.strip():
            continue
        indent = len(code) - len(code.lstrip())
        enclosing = [outer for outer in enclosing if outer[0] < indent or code.lstrip()[0] in ")]"]
        if found := _DEFINITION.search(code):
            enclosing.append((indent, found[1] or found[2]))
        if mark in "+-":
            names = [name for _, name in enclosing]
            touched.update(dict.fromkeys(".".join(names[: end + 1]) for end in range(len(names))))
    return list(touched)
