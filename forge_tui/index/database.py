"""The SQLite index. It follows the files by itself, and no fault of its own ever fails a read."""

import json
import marshal
import os
import sqlite3
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from forge_tui import __version__
from forge_tui.core.errors import BadFile
from forge_tui.core.layout import area_of
from forge_tui.index.catalog import Catalog, is_busy
from forge_tui.index.store_files import Files, Stamp, checksum_of, is_settled

if TYPE_CHECKING:
    from forge_tui.index.indexing import IndexedRecord
    from forge_tui.index.watch import Watcher

T = TypeVar("T")

# Raise this when the tables, the terms or the views change.
_LAYOUT = 29
FILE_NAME = f"index-{__version__}-{_LAYOUT}.sqlite"

# `live` has the text of what recall may find, and `rest` of the other items, so that they weigh no word down.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, name BLOB UNIQUE, stamp BLOB, checksum, area, id COLLATE NOCASE, role, status, title,
    summary, scope, withheld, kind, expires_at, version, date, origin, live, problem
);
CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
CREATE INDEX IF NOT EXISTS files_by_area ON files (area, withheld);
CREATE INDEX IF NOT EXISTS files_broken ON files (number) WHERE problem IS NOT NULL;
CREATE TABLE IF NOT EXISTS details (number INTEGER PRIMARY KEY, gist, view, profile);
CREATE TABLE IF NOT EXISTS keys (kind, key, written, number, PRIMARY KEY (kind, key, written, number)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_file ON keys (number);
CREATE TABLE IF NOT EXISTS terms (term PRIMARY KEY, items) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS live USING fts5 (head, body, tokenize = 'ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS rest USING fts5 (head, body, tokenize = 'ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS live_words USING fts5vocab (live, row);
CREATE VIRTUAL TABLE IF NOT EXISTS rest_words USING fts5vocab (rest, row);
INSERT OR IGNORE INTO meta VALUES ('revision', abs(random() % 1000000000));
PRAGMA user_version = 1;
"""
_LARGE_BUILD = 2_000
_CACHE_KILOBYTES = 8_000
_DAMAGE = (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError, EOFError, zlib.error)


class Index:
    def __init__(self, files: Files, file: Path | None) -> None:
        self.files, self.file = files, file
        self.watcher: Watcher | None = None
        self.parsed = 0
        """How many files this object has had to parse."""
        self._db: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._tally = Counter[str]()
        """During a refresh, how many live items have gained or lost each term."""

    def read(self, question: Callable[[Catalog], T]) -> T:
        """Answer from a fresh index. A damaged one is rebuilt, and if that fails, one in memory serves."""
        with self._lock:
            for rebuilt in (False, True):
                try:
                    return self._answer(question)
                except _DAMAGE as error:
                    self.close()
                    if rebuilt or is_busy(error):
                        self.file = None
                    self._delete()
            return self._answer(question)

    def glance(self, question: Callable[[Catalog], T]) -> T | None:
        """Answer from the index as it was left, with no look at the files. For a first frame, and nothing else."""
        with self._lock, suppress(*_DAMAGE), closing(self._connect()) as db:
            if Catalog(db).live_count():
                return question(Catalog(db))
        return None

    def discard(self) -> None:
        """Delete the index, in whose free pages old text lingers. The next read builds it again."""
        with self._lock:
            self.close()
            self._delete()

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _delete(self) -> None:
        for file in self.file.parent.glob("index-*") if self.file else ():
            with suppress(OSError):
                file.unlink()

    def _answer(self, question: Callable[[Catalog], T]) -> T:
        maybe_stale = not self.watcher or self.watcher.take_changes() or self._db is None
        db = self._db = self._db or self._connect()
        if db.in_transaction:
            return question(Catalog(db))
        try:
            if maybe_stale:
                self._refresh(db)
            db.execute("BEGIN")  # One consistent view, whatever another process writes meanwhile.
            return question(Catalog(db))
        finally:
            db.rollback()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.file or ":memory:", timeout=60, isolation_level=None, check_same_thread=False)
        try:
            db.execute("PRAGMA page_size = 16384")  # An item's details would leave half of a smaller page empty.
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                with suppress(sqlite3.OperationalError):  # Another process may be setting it too.
                    db.execute("PRAGMA journal_mode = WAL")
                db.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _refresh(self, db: sqlite3.Connection) -> None:
        now = time.time_ns()
        listing = self.files.listing()
        signature = marshal.dumps(listing, 2)
        if db.execute("SELECT 1 FROM meta WHERE key = 'listing' AND value = ?", (signature,)).fetchone():
            return
        db.execute("BEGIN IMMEDIATE")
        rows = db.execute("SELECT name, number, stamp, checksum FROM files")
        known = {name.decode("utf-8", "surrogatepass"): rest for name, *rest in rows}
        changed, settled = False, True
        self._tally.clear()
        for path in known.keys() - listing.keys():
            _remove(db, known[path][0], self._tally)
            changed = True
        new = [path for path in listing if path not in known]
        if len(new) >= _LARGE_BUILD and (os.cpu_count() or 1) > 1:
            db.execute(f"PRAGMA cache_size = -{4 * _CACHE_KILOBYTES}")
            self._add_many(db, {path: listing[path] for path in new}, now)
            db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            changed, settled = True, all(is_settled(listing[path], now) for path in new)
            listing = {path: stamp for path, stamp in listing.items() if path in known}
        for path, stamp in listing.items():
            number, known_stamp, checksum = known.get(path, (None, None, None))
            if known_stamp != marshal.dumps(stamp, 2):
                settled &= is_settled(stamp, now)
                changed |= self._update(db, path, stamp if is_settled(stamp, now) else None, number, checksum)
        db.execute("REPLACE INTO meta VALUES ('listing', ?)", (signature if settled else None,))
        if changed:
            _count_terms(db, self._tally)
            db.execute("UPDATE meta SET value = value + 1 WHERE key = 'revision'")
            db.execute("REPLACE INTO meta SELECT 'count', count(*) FROM files WHERE live")
        db.commit()

    def _add_many(self, db: sqlite3.Connection, new: dict[str, Stamp], now: int) -> None:
        """A second process parses two files in three. That keeps it as busy as this one, which also writes."""
        from forge_tui.index.parse_worker import parsed_elsewhere

        with closing(parsed_elsewhere(self.files, [path for at, path in enumerate(new) if at % 3])) as helper:
            for at, (path, stamp) in enumerate(new.items()):
                settled = stamp if is_settled(stamp, now) else None
                if parsed := next(helper, None) if at % 3 else None:
                    self.parsed += 1
                    self._insert(db, path, settled, *parsed)
                else:
                    self._update(db, path, settled, None, None)

    def _update(self, db: sqlite3.Connection, path: str, stamp: Stamp | None, number: int | None, was: object) -> bool:
        """Index one file again, unless only its stamp has changed."""
        packed = marshal.dumps(stamp, 2) if stamp else None
        checksum, entry, problem = None, None, None
        try:
            data = self.files.read(path)
            checksum = checksum_of(data) if data else None
            if checksum and checksum == was:
                db.execute("UPDATE files SET stamp = ? WHERE number = ?", (packed, number))
                return False
            from forge_tui.index.indexing import entry_of

            self.parsed += 1
            entry = entry_of(path, data) if data is not None else None
        except BadFile as error:
            from forge_tui.core.format.secrets import mask_values

            problem = json.dumps(mask_values(list(error.problem)))
        if number:
            _remove(db, number, self._tally)
        self._insert(db, path, stamp, checksum, entry, problem)
        return True

    def _insert(
        self,
        db: sqlite3.Connection,
        path: str,
        stamp: Stamp | None,
        checksum: str | None,
        entry: "IndexedRecord | None",
        problem: str | None = None,
    ) -> None:
        packed = marshal.dumps(stamp, 2) if stamp else None
        values = (path.encode("utf-8", "surrogatepass"), packed, checksum, area_of(path), problem)
        added = db.execute("INSERT INTO files (name, stamp, checksum, area, problem) VALUES (?, ?, ?, ?, ?)", values)
        if entry:
            _describe(db, added.lastrowid or 0, path, entry, self._tally)


def _count_terms(db: sqlite3.Connection, tally: Counter[str]) -> None:
    moved = sorted(item for item in tally.items() if item[1])
    db.executemany("INSERT INTO terms VALUES (?, ?) ON CONFLICT (term) DO UPDATE SET items = items + ?2", moved)
    db.executemany("DELETE FROM terms WHERE term = ? AND items <= 0", [(term,) for term, step in moved if step < 0])
    tally.clear()


def _remove(db: sqlite3.Connection, number: int, tally: Counter[str]) -> None:
    for head, body in db.execute("SELECT head, body FROM live WHERE rowid = ?", (number,)).fetchall():
        tally.subtract({*head.split(), *body.split()})
    for table in ("files", "details", "keys"):
        db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))
    for table in ("live", "rest"):
        db.execute(f"DELETE FROM {table} WHERE rowid = ?", (number,))


def _describe(db: sqlite3.Connection, number: int, path: str, entry: "IndexedRecord", tally: Counter[str]) -> None:
    profile, live = entry.profile, entry.is_live
    columns = {**entry.columns, "live": live}
    db.execute(f"UPDATE files SET {' = ?, '.join(columns)} = ? WHERE number = ?", (*columns.values(), number))
    packed = zlib.compress(marshal.dumps(tuple(profile)), 0) if profile else None  # Stored for its checksum alone.
    db.execute("INSERT INTO details VALUES (?, ?, ?, ?)", (number, entry.gist, json.dumps(entry.view), packed))
    db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?)", [(*key, number) for key in entry.keys])
    if profile:
        tally.update({*entry.head.split(), *entry.body.split()} if live else ())
        table = "live" if live else "rest"
        db.execute(f"INSERT INTO {table} (rowid, head, body) VALUES (?, ?, ?)", (number, entry.head, entry.body))
