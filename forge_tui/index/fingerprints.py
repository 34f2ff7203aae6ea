"""The fingerprints of the worktree's files as they are now, parsed once for each version of a file."""

import json
import os
import sqlite3
import time
from contextlib import suppress
from functools import cached_property
from unicodedata import normalize

from forge_tui.core.format.text import digest
from forge_tui.core.layout import MAX_FILE_BYTES, Location
from forge_tui.index.anchors import anchor_key, covers, is_glob, without_extension
from forge_tui.index.code_links.verdicts import Verdicts
from forge_tui.index.store_files import is_settled, stamp_of
from forge_tui.index.terms import symbol_key

ALGORITHM = 2
"""Raise this when a fingerprint of the same code would differ. Older ones then stop counting, and are not "changed"."""

Prints = dict[str, tuple[str, int, int]]
"""By symbol, with "" for the whole file: the hash, and the first and last line."""


class Fingerprints:
    """For one read or one write: it remembers what it has seen. Call `save` at the end."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self._seen: dict[str, Prints | None] = {}
        self._new: list[tuple[str, str, str]] = []
        self._db: sqlite3.Connection | None = None

    @cached_property
    def all_files(self) -> list[str]:
        from forge_tui.core.git.repository import Git
        from forge_tui.core.git.worktree import present_files

        return present_files(Git(self.location))

    @cached_property
    def _left_out(self) -> list[str]:
        if not (self.location.git_dir / "info/sparse-checkout").exists():
            return []
        from forge_tui.core.git.repository import Git
        from forge_tui.core.git.worktree import not_checked_out

        return not_checked_out(Git(self.location))

    def is_left_out(self, anchor: str) -> bool:
        """Whether Git has it, and a sparse checkout keeps it off the disk. Nothing can be said of it then."""
        return any(covers(anchor, path) for path in self._left_out)

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.location)

    def under(self, anchor: str) -> list[str]:
        """The files that a folder or a glob covers."""
        from bisect import bisect_left

        key, files = self._as_on_disk(anchor_key(anchor)), self.all_files
        nearby = files[bisect_left(files, f"{key}/") : bisect_left(files, f"{key}0")] if key else files
        return [path for path in nearby if covers(anchor, path)]

    def _as_on_disk(self, path: str) -> str:
        """An accent may be typed in one Unicode form, and the file named in the other."""
        forms = () if path.isascii() else (path, normalize("NFC", path), normalize("NFD", path))
        return next((form for form in forms if os.path.lexists(self.location.root / form)), path)

    def is_many(self, anchor: str) -> bool:
        return is_glob(anchor) or os.path.isdir(self.location.root / self._as_on_disk(anchor))

    def named_by(self, anchor: str) -> list[str]:
        """The file that an anchor names, or the files that it names without their extension."""
        anchor = self._as_on_disk(anchor)
        if os.path.isfile(self.location.root / anchor):
            return [anchor]
        folder, slash, _ = anchor.rpartition("/")
        try:
            paths = [folder + slash + name for name in sorted(os.listdir(self.location.root / folder))]
        except (OSError, ValueError):
            return []
        return [
            path for path in paths if without_extension(path) == anchor and os.path.isfile(self.location.root / path)
        ]

    def of(self, path: str, symbol: str = "") -> str | None:
        """None if the file, or the symbol in it, is not there."""
        return "+".join(found[0] for found in matching(self.prints(path) or {}, symbol)) or None

    def prints(self, path: str) -> Prints | None:
        if path not in self._seen:
            try:
                self._seen[path] = self._load(path)
            except OSError:
                self._seen[path] = None
        return self._seen[path]

    def _load(self, path: str) -> Prints | None:
        file = self.location.inside(path)
        if not file or not file.is_file():
            return None
        now, stamp = time.time_ns(), stamp_of(file.stat())
        with suppress(sqlite3.Error, ValueError):
            for (cached,) in self._cache().execute(
                "SELECT prints FROM files WHERE path = ? AND stamp = ?", (path, str(stamp))
            ):
                return dict(json.loads(cached))
        with file.open("rb") as stream:
            prints = prints_in(path, stream.read(MAX_FILE_BYTES * 8))
        if is_settled(stamp, now):
            self._new.append((path, str(stamp), json.dumps(prints)))
        return prints

    def _cache(self) -> sqlite3.Connection:
        self._db = self._db or sqlite3.connect(self.location.state_dir / f"fingerprints-{ALGORITHM}.sqlite", timeout=1)
        return self._db

    def save(self) -> None:
        try:
            if self._new:
                with self._cache() as db:
                    db.execute("CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp, prints)")
                    db.executemany("REPLACE INTO files VALUES (?, ?, ?)", self._new)
        except (sqlite3.OperationalError, ValueError):  # Busy or read-only. It is only a cache.
            pass
        except sqlite3.DatabaseError:
            with suppress(OSError):
                (self.location.state_dir / f"fingerprints-{ALGORITHM}.sqlite").unlink()
        finally:
            if self._db:
                self._db.close()


def prints_in(path: str, data: bytes) -> Prints:
    from forge_tui.index.syntax import prints_of

    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if len(data) <= MAX_FILE_BYTES and (parsed := prints_of(path, data)):
        return dict(parsed)
    lines = data.decode("latin-1").split("\n")
    return {"": (digest("\n".join(line.rstrip() for line in lines if line.strip())), 1, len(lines))}


def matching(prints: Prints, symbol: str) -> list[tuple[str, int, int]]:
    """The definitions that a symbol names. `send` finds `Dispatcher.send`, unless there is a plain `send`."""
    key = symbol_key(symbol)
    if key in prints:
        return [prints[key]]
    return [
        found
        for name, found in sorted(prints.items())
        if name and (name.endswith(f".{key}") or (key.endswith(f".{name}") and "." in name))
    ]
