"""A vector for each item that recall may find, cached beside the index by the text that it stands for."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from forge_tui.index.catalog import Catalog, is_busy
from forge_tui.index.embedder import Embedder, stacked

_BATCH = 200


class Vectors:
    def __init__(self, model: Embedder, file: Path) -> None:
        self.model, self.file = model, file
        self.embedded = 0
        """How many items this object has had to embed."""
        self._revision: int | None = None
        self._numbers: list[int] = []
        self._known: dict[bytes, bytes] = {}

    def nearest(self, catalog: Catalog, text: str, limit: int) -> dict[int, float]:
        """The cosine of the items that are closest in meaning."""
        if not self.refresh(catalog):
            return {}
        cosines = self._matrix @ self.model.embed(text)
        return {self._numbers[at]: float(cosines[at]) for at in (-cosines).argsort(kind="stable")[:limit]}

    def refresh(self, catalog: Catalog, progress: Callable[[int, int], None] | None = None) -> int:
        """Embed what is new, and say how many items have a vector."""
        if self._revision == catalog.revision():
            return len(self._numbers)
        gists = catalog.gists()
        keys = {number: hashlib.blake2b(gist.encode(), digest_size=16).digest() for number, gist in gists.items()}
        self._known = self._known or self._load()
        new = list({key: gists[number] for number, key in keys.items() if key not in self._known}.items())
        for start in range(0, len(new), _BATCH):  # Saved as it goes, so that an interrupted run is not lost.
            batch = {key: self.model.embed(gist).tobytes() for key, gist in new[start : start + _BATCH]}
            self._known |= batch
            self.embedded += len(batch)
            self._save(batch)
            if progress:
                progress(start + len(batch), len(new))
        if len(self._known) > 2 * len(keys) + _BATCH:  # Some old ones are kept, for a switch back to their branch.
            self._known = {key: self._known[key] for key in keys.values()}
            self._save(self._known, alone=True)
        self._numbers, self._revision = list(keys), catalog.revision()
        if keys:
            self._matrix = stacked([self._known[key] for key in keys.values()])
        return len(keys)

    def _connect(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(self.file, timeout=5))

    def _load(self) -> dict[bytes, bytes]:
        try:
            with self._connect() as db:
                rows = db.execute("SELECT key, vector, checksum FROM vectors")
                return {key: vector for key, vector, checksum in rows if zlib.crc32(vector) == checksum}
        except (sqlite3.Error, TypeError) as error:
            if not is_busy(error):
                with suppress(OSError):
                    self.file.unlink()
            return {}

    def _save(self, batch: dict[bytes, bytes], alone: bool = False) -> None:
        with suppress(sqlite3.Error), self._connect() as db, db:  # With no cache to be had, memory serves.
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector, checksum)")
            if alone:
                db.execute("DELETE FROM vectors")
            db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", [(k, v, zlib.crc32(v)) for k, v in batch.items()])
