"""What has become of the files, symbols and commands that a text names."""

import posixpath
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from forge_tui.core.git.history import log
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.file_facts import text_of
from forge_tui.index.code_links.file_history import Step
from forge_tui.index.code_links.file_kinds import is_code, is_product_code
from forge_tui.index.code_links.vocabulary import Vocabulary, defined_in, folded

_SAME_DEFINITION = 80
"""How alike, in percent, a new definition must be to one that went in the same commit to count as its new name."""
_RENAMES_FOLLOWED = 5
_EDITS_A_CALL = 40
_FILES_COMPARED = 100


class Fate(NamedTuple):
    path: str
    """Where it is, or where it last was."""
    word: str = ""
    """What stands for it in that file, if it is less than the file."""
    removed_in: Step | None = None


class Fates:
    """An answer of None means that it was never here, as far as this clone can tell."""

    def __init__(self, code: CodeBase) -> None:
        self.code, self.history, self.vocabulary = code, code.history, Vocabulary(code)
        self._renames: dict[str, dict[str, str] | None] = {}

    @cached_property
    def ages(self) -> dict[str, int]:
        """How many steps back each commit is."""
        return {step.commit: number for number, step in enumerate(self.history.steps)}

    @cached_property
    def _versions(self) -> dict[str, list[tuple[Step, str]]]:
        """By a file's last path: the steps that changed or deleted it, newest first, and its path then."""
        found = defaultdict(list)
        for step in self.history.steps:
            for path in (*step.edited, *step.deleted):
                found[self.history.latest(path)].append((step, path))
        return found

    def of_path(self, path: str) -> Fate | None:
        if path in self.code.paths:
            return Fate(path)
        if path in self.code.former_paths.files:
            return self._of_file(path)
        files = sorted(file for file in self.code.former_paths.files if file.startswith(f"{path}/"))
        # The folder ended with the last of its files. Those that went earlier say nothing of where it went.
        ends = {file: self._left_in(file) for file in files}
        last = min(ends.values(), default=0)
        files = [file for file in files if ends[file] == last]
        fates = [fate for file in [*filter(is_product_code, files)] or files if (fate := self._of_file(file))]
        kept = [fate for fate in fates if not fate.removed_in]
        if len(kept) * 2 >= len(fates):
            return kept[0] if kept else None
        return Fate(path, "", next(fate.removed_in for fate in fates if fate.removed_in))

    def _left_in(self, path: str) -> int:
        steps = self._versions.get(self.history.latest(path), ())
        return next((self.ages[step.commit] for step, then in steps if then == path), len(self.ages))

    def _of_file(self, path: str) -> Fate | None:
        for _ in range(_RENAMES_FOLLOWED):
            path = path if path in self.code.blobs else self.history.latest(path)
            if path in self.code.blobs:
                return Fate(path)
            if not (step := self.history.removed_in.get(path)) or (renames := self._renamed_by(step, path)) is None:
                return None
            if path not in renames:
                return self._where_its_code_went(path, step) or Fate(path, "", step)
            path = renames[path]
        return None

    def renamed_to(self, path: str) -> str | None:
        """Where a file is now that Git has seen renamed."""
        fate = self._of_file(path) if path in self.code.former_paths.files else None
        return fate.path if fate and not fate.removed_in and not fate.word else None

    def _renamed_by(self, step: Step, path: str) -> dict[str, str] | None:
        """None if the file may have been renamed, and this clone lacks the contents that would tell."""
        if not any(posixpath.splitext(new)[1] == posixpath.splitext(path)[1] for new in step.added):
            return {}
        if step.commit not in self._renames:
            self._renames[step.commit] = self._ask_for_renames(step) if self.vocabulary.has_old_files else None
        return self._renames[step.commit]

    def _ask_for_renames(self, step: Step) -> dict[str, str] | None:
        renames: dict[str, str] | None = self.code.memo.get("renames", step.commit)
        if renames is None:
            commits = log(self.code.git, step.commit, limit=1, changes="renames")
            if commits and commits[0].changes:  # Git lists nothing if it misses a file.
                renames = {change.was: change.path for change in commits[0].changes if change.was}
                self.code.memo.put("renames", {step.commit: renames})
        return renames

    def _where_its_code_went(self, path: str, step: Step) -> Fate | None:
        """A file that was split, or merged into another, lives on."""
        if (package := posixpath.splitext(path)[0]) in self.code.paths.folders:
            return Fate(package)
        names = self.vocabulary.defined_at([(path, f"{step.commit}^")])
        kept = {name for name in names if folded(name) in self.vocabulary.in_use}
        touched = [other for other in (*step.added, *step.edited) if is_code(other)]
        if len(kept) * 2 > len(names) and len(touched) <= _FILES_COMPARED:
            # A twin that had the same names all along did not inherit them.
            twins = [*step.edited, *(other for other in step.deleted if other in self.history.moved_to)]
            kept -= self.vocabulary.defined_at([(other, f"{step.commit}^") for other in twins])
        return self.of_name(min(kept)) if len(kept) * 2 > len(names) else None

    def _definitions(self, versions: list[tuple[str, str]]) -> list[dict[str, str]]:
        if not self.vocabulary.has_old_files or not all(path.isprintable() for _, path in versions):
            return [{} for _ in versions]
        contents = self.code.git.blobs(f"{commit}:{path}" for commit, path in versions)
        return [defined_in(path, text_of(data)) for (_, path), data in zip(versions, contents, strict=True)]

    def of_name(self, name: str) -> Fate | None:
        """Of a symbol or a command."""
        for _ in range(_RENAMES_FOLLOWED):
            if path := self.vocabulary.in_use.get(folded(name)):
                return Fate(path, name.rpartition(" ")[2])
            ends = [
                end for file in sorted(self.vocabulary.once_defined.get(name, ())) if (end := self._end(name, file))
            ]
            if not ends:
                return None
            commit, path, new_name = min(ends, key=lambda end: self.ages[end[0]])
            if not new_name:
                return Fate(path, name.rpartition(" ")[2], self.history.steps[self.ages[commit]])
            name = new_name
        return None

    def _end(self, name: str, file: str) -> tuple[str, str, str] | None:
        """The commit that took a name out of a file, the file's path then, and the name that took its place."""
        versions = self._versions.get(file, [])
        key = f"{name}\0{file}\0{versions[0][0].commit if versions else ''}"
        end = self.code.memo.get("ends", key)
        if end is None or (end and end[0] not in self.ages):
            end = self._find_end(name, versions) or ()
            self.code.memo.put("ends", {key: end})
        return end or None

    def _find_end(self, name: str, versions: list[tuple[Step, str]]) -> tuple[str, str, str] | None:
        word = name.rpartition(" ")[2]
        for start in range(0, len(versions), _EDITS_A_CALL):
            some = versions[start : start + _EDITS_A_CALL]
            contents = self.code.git.blobs(f"{step.commit}^:{path}" for step, path in some)
            for (step, path), data in zip(some, contents, strict=True):
                if word in (text := text_of(data)) and name in (before := defined_in(path, text)):
                    return step.commit, path, self._new_name(name, before, step, path)
        return None

    def _new_name(self, name: str, before: dict[str, str], step: Step, path: str) -> str:
        if path in step.deleted:
            path = (self._renamed_by(step, path) or {}).get(path, path)
        after = self._definitions([(step.commit, path)])[0]
        word, best = name.rpartition(" ")[2], (float(_SAME_DEFINITION), "")
        for other in sorted(after.keys() - before.keys()):
            renamed = before[name].replace(word, other.rpartition(" ")[2])
            best = max(best, (fuzz.ratio(renamed, after[other]), other))
        return best[1]
