"""The names that the code uses today, and the names that it has ever defined."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from forge_tui.core.git.partial_clone import fetches_on_demand
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.commands import commands_defined, defines_commands
from forge_tui.index.code_links.file_facts import definitions_in, read_once
from forge_tui.index.code_links.file_kinds import is_code, is_product_code, is_test
from forge_tui.index.code_links.names import COMPOUND

_COMMENT = re.compile(r"(?m)^[ \t]*+(?://|#(?![a-z\[])|/?\*).*")
_WORD = re.compile(r"[A-Za-z_]\w{3,80}", re.ASCII)
_OLD_VERSIONS = 4000
"""About as many are read. A longer history is thinned, and a name that lived for a few edits only may be missed."""
_RECENT_STEPS = 50
"""These are never thinned."""


def folded(name: str) -> str:
    """`score_peer` and `ScorePeer` are one name."""
    return name if " " in name else name.replace("_", "").lower()


def defined_in(path: str, text: str) -> dict[str, str]:
    """Each symbol or command, with the start of its definition."""
    return commands_defined(path, text) if defines_commands(path) else definitions_in(text)


def _used_in(path: str, text: str) -> str:
    if defines_commands(path) or is_test(path):  # A test may name what must not come back.
        return "\n".join(defined_in(path, text))
    return "\n".join(filter(COMPOUND.search, set(_WORD.findall(_COMMENT.sub("", text)))))


class Vocabulary:
    def __init__(self, code: CodeBase) -> None:
        self.code = code

    @cached_property
    def has_old_files(self) -> bool:
        return not fetches_on_demand(self.code.git)

    @cached_property
    def in_use(self) -> dict[str, str]:
        """A file that has each name, by the folded name. What has gone to a library is still in use."""
        root = self.code.git.location.root
        blobs = {
            (path, blob): blob
            for path, blob in self.code.blobs.items()
            if (is_code(path) or defines_commands(path)) and (self.has_old_files or os.path.lexists(root / path))
        }
        files = {name: path for path, names in self._read("used", blobs, _used_in) for name in names}
        return {folded(name): path for name, path in files.items()}

    @cached_property
    def once_defined(self) -> dict[str, set[str]]:
        """The files that have defined each name, by the last path that they had."""
        history, found = self.code.history, defaultdict(set)
        for path, names in self._defined(self._old_versions()):
            for name in names:
                found[name].add(history.latest(path))
        return dict(found)

    def defined_at(self, versions: list[tuple[str, str]]) -> set[str]:
        """Each is a path and a commit."""
        wanted = [(path, commit) for path, commit in versions if self.has_old_files and is_code(path)]
        return {name for _, names in self._defined(wanted) for name in names}

    def _defined(self, versions: Iterable[tuple[str, str]]) -> Iterator[tuple[str, list[str]]]:
        objects = {(path, commit): f"{commit}:{path}" for path, commit in versions if path.isprintable()}
        return self._read("defined", objects, lambda path, text: "\n".join(defined_in(path, text)))

    def _old_versions(self) -> Iterator[tuple[str, str]]:
        """Each as a commit found it that went on to change or delete it."""
        edits = defaultdict(list)
        for number, step in enumerate(self.code.history.steps if self.has_old_files else ()):
            for path in filter(_may_define, step.deleted):
                if path not in self.code.history.moved_to or number < _RECENT_STEPS:
                    yield path, f"{step.commit}^"
            for path in filter(_may_define, step.edited):
                if number < _RECENT_STEPS or defines_commands(path):
                    yield path, f"{step.commit}^"
                edits[path].append(step.commit)
        # Counted from the oldest in powers of two, so that new commits leave the choice as it was.
        stride = 1 << (sum(map(len, edits.values())) // _OLD_VERSIONS).bit_length()
        for path, commits in edits.items():
            yield from ((path, f"{commit}^") for commit in commits[::-stride])

    def _read(
        self, shelf: str, objects: dict[tuple[str, str], str], reader: Callable[[str, str], str]
    ) -> Iterator[tuple[str, list[str]]]:
        paths = {name: path for (path, _), name in objects.items()}
        code = self.code
        read = read_once(code.git, code.memo, shelf, paths, lambda name, text: reader(paths[name], text), code.progress)
        return ((path, read[name].splitlines()) for (path, _), name in objects.items())


def _may_define(path: str) -> bool:
    return is_product_code(path) or defines_commands(path)
