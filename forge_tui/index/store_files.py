"""Where an index gets its files: the worktree, or the store as a commit has it."""

import os
import time
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Protocol

from forge_tui.core.layout import AREAS, HISTORY, KNOWLEDGE, STORE, Location, area_of, is_record
from forge_tui.core.model.config import Config, load_config
from forge_tui.core.model.followed import NOTHING_BEHIND, Followed
from forge_tui.core.model.overlay import Overlay
from forge_tui.core.model.waiting import NOTHING_WAITING, Waiting
from forge_tui.core.store.pack_overlay import Packs
from forge_tui.core.store.steps_beside import possible_ids, with_all_steps

Stamp = tuple[int, int, int, int]


class Files(Protocol):
    def listing(self) -> dict[str, Stamp]: ...

    def read(self, path: str) -> bytes | None: ...


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def checksum_of(data: bytes) -> str:
    return f"{len(data)}:{zlib.crc32(data)}:{zlib.adler32(data)}"


def is_settled(stamp: Stamp, now: int) -> bool:
    """Whether another edit would get another stamp. Within one tick of the file system's clock it might not."""
    tick = 2_500_000_000 if stamp[0] % 1_000_000_000 == 0 else 100_000_000
    return abs(now - stamp[0]) > tick and abs(now - stamp[1]) > tick


def _stamps(folder: str, entries: "list[os.DirEntry[str]]") -> dict[str, Stamp]:
    """Every read does this for every file, so nothing is called that need not be."""
    found = {}
    for entry in entries:
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError:
            continue
        found[f"{folder}/{entry.name}"] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return found


Follow = Callable[[dict[str, Stamp], Config], Followed]
"""Given the store's files, the items whose documents have moved on."""
LookElsewhere = Callable[[Collection[str]], Waiting]


class WorktreeFiles:
    def __init__(
        self, location: Location, follow: Follow | None = None, elsewhere: LookElsewhere | None = None
    ) -> None:
        self.location, self._follow, self._elsewhere = location, follow, elsewhere
        self._packs = Packs(location, {})
        self.overlay = Overlay()
        """As of the last listing."""

    @property
    def followed(self) -> Followed:
        return self.overlay.followed

    def listing(self) -> dict[str, Stamp]:
        config = load_config(self.location)
        self._packs = Packs(self.location, config.packs)
        found = self._packs.stamps() | self._on_disk()
        followed = self._follow(found, config) if self._follow else NOTHING_BEHIND
        self.overlay = Overlay(followed, self._elsewhere(found) if self._elsewhere else NOTHING_WAITING)
        for path, data in self.overlay.files.items():
            if data is None:
                found.pop(path, None)
            else:
                found[path] = (1, 1, len(data), zlib.crc32(data))
        return found

    def _on_disk(self) -> dict[str, Stamp]:
        """An item's stamp also moves with the folder of its steps."""
        found, steps = dict[str, Stamp](), {}
        with suppress(OSError), os.scandir(self.location.root / STORE / HISTORY) as folders:
            steps = {folder.name: folder.stat().st_ctime_ns for folder in folders}
        for area in AREAS:
            for folder, entries in self.location.folders_of(area):
                found |= _stamps(folder, entries)
        for path in found if steps else ():
            if (times := [steps[name] for name in possible_ids(path) if name in steps]) and area_of(path) == KNOWLEDGE:
                modified, changed, size, inode = found[path]
                found[path] = modified, max(changed, *times), size, inode + sum(times)
        return found

    def read(self, path: str) -> bytes | None:
        return self.overlay.files[path] if path in self.overlay.files else self._packs.read(path)


class CommittedFiles:
    def __init__(self, location: Location, ref: str) -> None:
        from forge_tui.core.git.history import commit_at
        from forge_tui.core.git.repository import Git

        git = Git(location)
        self.commit = git.require_commit(ref)
        self.day = time.strftime("%Y-%m-%d", time.gmtime(commit_at(git, self.commit).committed_at))
        self.files = with_all_steps(git.files_at(self.commit, STORE))

    def listing(self) -> dict[str, Stamp]:
        records = (path for path in self.files if area_of(path) in AREAS and is_record(path.rpartition("/")[2]))
        return dict.fromkeys(records, (0, 0, 0, 0))

    def read(self, path: str) -> bytes | None:
        return self.files.get(path)
