"""Results that are slow to work out, kept between runs. No fault of this cache fails a read."""

import marshal
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from forge_tui.index.catalog import is_busy

_KEYS_A_QUERY = 500


class Memo:
    """Values are what `marshal` takes. They stand on shelves, each under a key."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def get(self, shelf: str, key: str) -> Any:
        return self.many(shelf, [key]).get(key)

    def many(self, shelf: str, keys: Iterable[str]) -> dict[str, Any]:
        wanted, found = [_stored(key) for key in keys], {}
        with suppress(sqlite3.Error, zlib.error, TypeError), self._connect() as db:
            for start in range(0, len(wanted), _KEYS_A_QUERY):
                some = wanted[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, value FROM memo WHERE shelf = ? AND key IN ({', '.join('?' for _ in some)})"
                for key, value in db.execute(query, (shelf, *some)):
                    found[key.decode("utf-8", "surrogatepass")] = marshal.loads(zlib.decompress(value))
        return found

    def put(self, shelf: str, values: Mapping[str, Any], alone: bool = False) -> None:
        """With `alone`, all else on the shelf goes."""
        if not values:
            return
        rows = [(shelf, _stored(key), zlib.compress(marshal.dumps(value), 1)) for key, value in values.items()]
        try:
            with self._connect() as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS memo (shelf, key, value, PRIMARY KEY (shelf, key))")
                if alone:
                    db.execute("DELETE FROM memo WHERE shelf = ?", (shelf,))
                db.executemany("REPLACE INTO memo VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            if not is_busy(error):
                self.discard()

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()

    def _connect(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(self.file, timeout=1))


def _stored(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")
