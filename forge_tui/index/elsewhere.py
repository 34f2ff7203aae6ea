"""Finding what waits aside and on other branches. Every read passes here, so it runs Git only when a ref has moved."""

import re
import threading
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import (
    CONFLICTS,
    DECIDED,
    INBOX,
    KNOWLEDGE,
    REJECTED,
    STORE,
    TASKS,
    Location,
    area_of,
    is_record,
)
from forge_tui.core.model.waiting import ASIDE, ASIDE_REF, BASES, NOTHING_WAITING, SHARED_BRANCHES, Waiting
from forge_tui.index.memo import Memo

if TYPE_CHECKING:
    from forge_tui.core.git.repository import Git

FILE_NAME = "elsewhere-2.sqlite"
_BRANCHES = 100
_RULED = re.compile(rb"(?m)^status: [\"']?resolved")
_ONE_AT_A_TIME = threading.RLock()


class _OnBranches(NamedTuple):
    candidates: dict[str, tuple[str, bytes]]
    """The branch and the content of each."""
    decided: dict[str, str]
    """The ids of candidates and conflicts that a person has acted on, each with such a branch."""


class Elsewhere:
    def __init__(self, location: Location) -> None:
        self.location, self.memo = location, Memo(location.state_dir / FILE_NAME)
        self._aside: tuple[str, dict[str, bytes]] = "", {}
        self._blobs: dict[str, bytes] = {}
        self._branches: tuple[str, _OnBranches] = "", _OnBranches({}, {})

    def __call__(self, on_disk: Collection[str]) -> Waiting:
        try:
            with _ONE_AT_A_TIME:
                aside, branches = self._read_aside(), self._read_branches()
            is_quiet = not (aside or branches.candidates or (branches.decided and self.location.names_in(INBOX)))
            return NOTHING_WAITING if is_quiet else self._unsettled(aside, branches, on_disk)
        except (ForgeError, OSError) as error:  # Git may be broken or missing, and a read still answers.
            return Waiting({}, {}, [], {}, f"What waits aside or on other branches was not looked at. {error}")

    def _unsettled(self, aside: dict[str, bytes], branches: _OnBranches, on_disk: Collection[str]) -> Waiting:
        markers = (f"{STORE}/{DECIDED}/{name}" for name in self.location.names_in(DECIDED))
        decided_here = _decided_among([*on_disk, *markers])
        decided = branches.decided.keys() | decided_here
        arrived = [
            p
            for p in aside
            if BASES + p not in aside and (p in on_disk or (_is_in(p, INBOX, CONFLICTS) and _id_of(p) in decided_here))
        ]
        waiting = Waiting({}, {}, [], aside, "", arrived, branches.decided)
        own = {path: (ASIDE, data) for path, data in aside.items() if not path.startswith(BASES)}
        # A person may have edited it on a branch. A shared copy is only ever older.
        edited = {
            path: held
            for path, held in branches.candidates.items()
            if SHARED_BRANCHES not in held[0] and BASES + path not in aside
        }
        for path, (place, data) in (branches.candidates | own | edited).items():
            content: bytes | None = data
            if BASES + path in aside:
                if path not in on_disk and area_of(path) != TASKS:  # It changes something that this branch lacks.
                    continue
                is_clean, content = self._edited(path, aside[BASES + path], data)
                if not is_clean:
                    waiting.stuck.append(path)
                    continue
            elif path in on_disk or (area_of(path) in (INBOX, CONFLICTS) and _id_of(path) in decided):
                continue
            waiting.files[path], waiting.places[path] = content, place
        return waiting

    def _edited(self, path: str, base: bytes, edited: bytes) -> tuple[bool, bytes | None]:
        """An agent's change to a file of the branch, on top of that file as it is now."""
        from forge_tui.core.store.steps_beside import read_with_steps

        now = read_with_steps(self.location, path)
        if now in (base, edited or None) or now is None:
            return True, edited or None
        from forge_tui.core.format.encoding import plain_text
        from forge_tui.core.format.three_way import merge_records

        merged = merge_records(self._git.merge_text, *(plain_text(data, path) for data in (base, now, edited)))
        return bool(edited) and not merged.clashes, merged.text.encode()

    @property
    def _git(self) -> "Git":
        from forge_tui.core.git.repository import Git

        return Git(self.location)

    def _read_aside(self) -> dict[str, bytes]:
        mark = self.location.mark_of(ASIDE_REF)
        if mark != self._aside[0]:
            files = self.memo.get("aside", mark) if mark else {}
            if files is None:
                files = self._aside_in_git()
                self.memo.put("aside", {mark: files}, alone=True)
            self._aside = mark, files
        return self._aside[1]

    def _aside_in_git(self) -> dict[str, bytes]:
        """A running process has read all but the latest already."""
        git = self._git
        blobs = git.blobs_at(tip) if (tip := git.commit_of(ASIDE_REF)) else {}
        unread = [blob for blob in blobs.values() if blob not in self._blobs]
        known = self._blobs | dict(zip(unread, git.blobs(unread) if unread else [], strict=True))
        self._blobs = {blob: known[blob] for blob in blobs.values()}
        return {path: known[blob] for path, blob in blobs.items()}

    def _read_branches(self) -> _OnBranches:
        mark = self.location.other_branches_mark()
        if mark != self._branches[0]:
            known = self.memo.get("branches", mark) if mark else _OnBranches({}, {})
            if known is None:
                known = tuple(self._look_at_branches())
                self.memo.put("branches", {mark: known}, alone=True)
            self._branches = mark, _OnBranches(*known)
        return self._branches[1]

    def _look_at_branches(self) -> _OnBranches:
        from forge_tui.core.git.history import ever_had
        from forge_tui.core.git.side_refs import branches

        git, own = self._git, f"refs/heads/{self.location.branch}"
        others = [branch for branch in branches(git, _BRANCHES) if branch.ref != own]
        known = self.memo.many("trees", {branch.store for branch in others})
        for tree in {branch.store for branch in others} - known.keys():
            blobs = {f"{STORE}/{path}": blob for path, blob in git.blobs_at(tree).items()}
            held = {path: blob for path, blob in blobs.items() if _is_in(path, INBOX, CONFLICTS)}
            conflicts = [path for path in held if area_of(path) == CONFLICTS]
            texts = git.blobs(held[path] for path in conflicts) if conflicts else []
            ruled = {_id_of(path) for path, text in zip(conflicts, texts, strict=True) if _RULED.search(text)}
            known[tree] = held, _decided_among(blobs) | ruled
        self.memo.put("trees", known, alone=True)
        found, decided = dict[str, tuple[str, str]](), dict[str, str]()
        for branch in others:
            held, its_decisions = known[branch.store]
            is_shared = f"/{SHARED_BRANCHES}" in branch.ref
            decided = dict.fromkeys(its_decisions, branch.name) | decided
            for path, blob in held.items():
                if is_shared or area_of(path) == INBOX:
                    found.setdefault(path, (branch.name, blob))
        # A branch that is behind still has the candidates that were decided here long ago.
        paths = sorted(found.keys() - ever_had(git, f"{STORE}/{INBOX}")) if found else []
        contents = git.blobs(found[path][1] for path in paths) if paths else []
        return _OnBranches({p: (found[p][0], data) for p, data in zip(paths, contents, strict=True) if data}, decided)


def _is_in(path: str, *areas: str) -> bool:
    """Another branch's names are not believed: each must be a plain record, right in its folder."""
    return area_of(path) in areas and path.count("/") == 2 and path.isprintable() and is_record(path.rpartition("/")[2])


def _id_of(path: str) -> str:
    """The letter and the five characters that a file's name starts with."""
    return "-".join(path.rpartition("/")[2].removesuffix(".md").split("-")[:2])


def _decided_among(paths: Iterable[str]) -> set[str]:
    areas = tuple(f"{STORE}/{area}/" for area in (KNOWLEDGE, REJECTED, DECIDED))
    return {_id_of(path) for path in paths if path.startswith(areas)}
