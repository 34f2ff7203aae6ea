"""Outlines, parsed once for each version of a file. No fault of the cache fails a read."""

import json
import sqlite3
import time
from contextlib import suppress

from forge_tui.core.layout import Location
from forge_tui.index.catalog import is_busy
from forge_tui.index.graph.outline import Definition, Import, Outline, language_of
from forge_tui.index.store_files import checksum_of, is_settled, stamp_of

# Raise the number when the same code would get another outline.
FILE_NAME = "graph-1.sqlite"
MAX_CODE_BYTES = 512 * 1024
"""A larger file is a bundle or is generated."""


class Outlines:
    """For one read. Call `save` at the end."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.parsed = 0
        self._seen: dict[str, Outline] = {}
        self._new: list[tuple[str, str, str, str]] = []
        self._db: sqlite3.Connection | None = None

    def of(self, path: str) -> Outline:
        """Empty for what is not code, or cannot be read."""
        if path not in self._seen:
            try:
                self._seen[path] = self._load(path) if language_of(path) else Outline()
            except (OSError, UnicodeError):
                self._seen[path] = Outline()
        return self._seen[path]

    def _load(self, path: str) -> Outline:
        file = self.location.inside(path)
        if not file or not file.is_file():
            return Outline()
        now, status = time.time_ns(), file.stat()
        if status.st_size > MAX_CODE_BYTES:
            return Outline()
        stamp = stamp_of(status)
        known_stamp, known_checksum, outline = self._cached(path)
        if outline and known_stamp == str(stamp):
            return outline
        data = file.read_bytes()
        checksum = checksum_of(data)
        if not outline or known_checksum != checksum:
            from forge_tui.index.graph.parsing import outline_of

            self.parsed += 1
            outline = outline_of(path, data)
        self._new.append((ascii(path), str(stamp) if is_settled(stamp, now) else "", checksum, _packed(outline)))
        return outline

    def _cached(self, path: str) -> tuple[str, str, Outline | None]:
        with suppress(sqlite3.Error, ValueError, TypeError):
            query = "SELECT stamp, checksum, outline FROM files WHERE path = ?"
            for stamp, checksum, packed in self._cache().execute(query, (ascii(path),)).fetchall():
                return stamp, checksum, _unpacked(packed)
        return "", "", None

    def _cache(self) -> sqlite3.Connection:
        self._db = self._db or sqlite3.connect(self.location.state_dir / FILE_NAME, timeout=0.2)
        return self._db

    def save(self) -> None:
        is_damaged = False
        try:
            if self._new:
                with self._cache() as db:
                    db.execute("CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp, checksum, outline)")
                    db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", self._new)
        except sqlite3.Error as error:
            is_damaged = not is_busy(error)
        if self._db:
            self._db.close()
        self._db, self._new = None, []
        if is_damaged:
            with suppress(OSError):
                (self.location.state_dir / FILE_NAME).unlink()


def _packed(outline: Outline) -> str:
    text = json.dumps(outline)
    return f"{checksum_of(text.encode())} {text}"


def _unpacked(packed: str) -> Outline | None:
    checksum, _, text = packed.partition(" ")
    if checksum != checksum_of(text.encode()):
        return None
    imports, definitions, runs = json.loads(text)
    return Outline([*map(Import._make, imports)], [*map(Definition._make, definitions)], runs)
