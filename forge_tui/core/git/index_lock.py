"""Git's lock files. Ours is signed, so that after a crash it can be proved to be ours, and removed."""

import os
import time
from contextlib import suppress
from pathlib import Path

from forge_tui.core.atomic_files import remove
from forge_tui.core.git.repository import Git

_SIGNATURE = b"Held by Forge Memory. If it was killed, run any forge-memory command to release this lock.\n"
_ABANDONED_AFTER = 1.0
"""Seconds. Git itself waits a tenth of this for a ref's lock."""


class IndexLock:
    def __init__(self, git: Git) -> None:
        self.git, self.file = git, git.location.git_dir / "index.lock"

    @property
    def is_ours(self) -> bool:
        with suppress(OSError):
            return self.file.read_bytes() == _SIGNATURE
        return False

    @property
    def is_anothers(self) -> bool:
        with suppress(OSError):
            return self.file.read_bytes() != _SIGNATURE
        return False

    def take(self, scratch: Path, patience: float) -> bool:
        signed = scratch / "signature"
        remove(signed)
        signed.write_bytes(_SIGNATURE)
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            with suppress(FileExistsError):
                _create_as(signed, self.file)
                return True
            time.sleep(0.005)
        return False

    def release(self) -> None:
        remove(self.file)

    def release_with_those_of_git(self, change_id: str) -> None:
        """A Git that was killed under our lock leaves its own. No other commit can have started meanwhile."""
        location, since = self.git.location, self.file.stat().st_mtime_ns
        branch = self.git.attempt("symbolic-ref", "--quiet", "HEAD").text or "HEAD"
        locks = [location.git_dir / "HEAD.lock", location.git_dir / "AUTO_MERGE.lock"]
        if branch != "HEAD":
            locks.append(location.common_dir / f"{branch}.lock")
        if (found := _states(locks)) and all(made >= since for made, _ in found.values()):
            commits = [commit for _, commit in found.values() if commit]
            if commits:  # A ref's lock holds the commit that it was to get, and ours names the change.
                are_ours = all(c.isalnum() and change_id.encode() in self.git.blobs([c])[0] for c in commits)
            else:
                time.sleep(_ABANDONED_AFTER)
                are_ours = _states(locks) == found
            for lock in found if are_ours else ():
                remove(lock)
        for lock, (made, _) in _states(list(location.git_dir.glob("next-index-*.lock"))).items():
            if made >= since:
                remove(lock)
        self.release()


def _states(locks: list[Path]) -> dict[Path, tuple[int, str]]:
    """The time and the first line of each that exists."""
    found = {}
    for lock in locks:
        with suppress(OSError), lock.open("rb") as stream:
            found[lock] = os.fstat(stream.fileno()).st_mtime_ns, stream.readline(80).decode("ascii", "replace").strip()
    return found


def _create_as(source: Path, target: Path) -> None:
    try:
        os.link(source, target)  # It appears with its content, in one step.
    except FileExistsError:
        raise
    except OSError:
        stream = target.open("xb", buffering=0)
        try:
            with stream:
                stream.write(_SIGNATURE)
        except OSError:
            remove(target)
            raise
