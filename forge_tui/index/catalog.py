"""The questions that the index can answer. Users' text reaches SQL as parameters alone."""

import json
import marshal
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import repeat
from typing import Any, NamedTuple

from forge_tui.core.errors import BadFile, ForgeError, Json, Problem
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import STORE, pack_of
from forge_tui.core.model.ids import resolve_id

_ROW = (
    "number, CAST(name AS TEXT), area, id, role, status, title, summary, scope, withheld, kind, expires_at, version, "
    "date"
)
_COLUMNS = ", ".join(f"CAST(json_group_array({column}) AS BLOB)" for column in _ROW.split(", "))
_AMONG = "IN (SELECT value FROM json_each(?))"


class Row(NamedTuple):
    """As much of a record as a list shows."""

    number: int
    path: str
    area: str
    id: str
    role: str
    status: str
    title: str
    summary: str
    scope: tuple[str, ...]
    withheld: str
    kind: str
    expires_at: str
    version: str
    date: str
    """When it was decided or written, as far as is known."""


class Profile(NamedTuple):
    """An item's words, for scoring."""

    counts: dict[str, float]
    """Weighted by where each term stands, and by `density`."""
    length: int
    title: list[str]
    summary: list[str]
    concepts: list[str]
    text: str
    """The terms in order, each between spaces."""

    @property
    def density(self) -> float:
        return density_of(self.length)


def density_of(length: int) -> float:
    """What one word of a body is worth: 1 in a page of 500 terms, whatever else the store holds."""
    return 2 / (1 + length / 500)


def phrase(terms: str) -> str:
    return '"' + terms.replace('"', '""') + '"'


class Catalog:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def meta(self, key: str) -> Any:
        """`revision`, which moves with every change; or the `count` of the live items."""
        found = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return (found and found[0]) or 0

    def rows(self, *areas: str) -> list[Row]:
        return self._rows(f"area {_AMONG}", json.dumps(areas))

    def numbers(self, area: str, statuses: Collection[str]) -> list[int]:
        query = f"SELECT number FROM files WHERE area = ? AND status {_AMONG}"
        return [number for (number,) in self.db.execute(query, (area, json.dumps([*statuses])))]

    def rows_numbered(self, numbers: Iterable[int]) -> dict[int, Row]:
        return {row.number: row for row in self._rows(f"number {_AMONG}", json.dumps(list(numbers)))}

    def rows_with_id(self, record_id: str, area: str) -> list[Row]:
        return [row for row in self._rows("id = ?", encodable(record_id)) if row.area == area]

    def _rows(self, condition: str, *values: object) -> list[Row]:
        # Column by column, in one step of SQLite's, during which other threads run: a workbench waits for these.
        found = self.db.execute(f"SELECT {_COLUMNS} FROM files WHERE {condition} AND id != ''", values).fetchone()
        columns = [json.loads(column.decode("utf-8", "surrogatepass")) for column in found]
        scopes = {text: tuple(text.split("\n")) for text in set(columns[8])}
        columns[8] = map(scopes.get, columns[8])
        return list(map(tuple.__new__, repeat(Row), zip(*columns, strict=True)))

    def find(self, ref: str, areas: Collection[str]) -> Row:
        """A record by its id, a prefix of that, or its path."""
        by_path = self._rows("name = ?", ref.encode("utf-8", "surrogatepass")) if ref.startswith(STORE) else []
        if by_path and by_path[0].area in areas:
            return by_path[0]
        rows = [row for row in self._rows("id = ?", encodable(ref)) if row.area in areas]
        paths = defaultdict(list)
        for row in (rows := rows or self.rows(*areas)):
            paths[row.id].append(row.path)
        try:
            path = resolve_id(ref, paths, areas)
        except ForgeError:
            for problem in self.problems():
                if (
                    problem.file == ref
                    or f"{pack_of(problem.file)}:" == ref[: ref.find(":") + 1]
                    or problem.file.rpartition("/")[2].casefold().startswith(ref.casefold() or "/")
                ):
                    raise BadFile(*problem[:5]) from None
            raise
        return next(row for row in rows if row.path == path)

    def view(self, number: int) -> Json:
        view: Json = json.loads(self.db.execute("SELECT view FROM details WHERE number = ?", (number,)).fetchone()[0])
        return view

    def views(self, rows: Iterable[Row]) -> list[Json]:
        return [self.view(row.number) for row in rows]

    def problems(self) -> list[Problem]:
        """The files that cannot be read."""
        rows = self.db.execute("SELECT problem FROM files WHERE problem IS NOT NULL")
        return sorted(Problem(*json.loads(problem)) for (problem,) in rows)

    def keyed(self, kind: str, keys: Iterable[str]) -> list[tuple[str, int]]:
        """What items wrote under these keys, and which items."""
        query = f"SELECT written, number FROM keys WHERE kind = ? AND key {_AMONG}"
        return self.db.execute(query, (kind, json.dumps(list(keys)))).fetchall()

    def keys_of(self, kind: str) -> list[tuple[str, str, int]]:
        """Every key of a kind, how it was written, and by which item."""
        return self.db.execute("SELECT key, written, number FROM keys WHERE kind = ?", (kind,)).fetchall()

    def keys_by(self, number: int, kind: str) -> list[str]:
        return [key for (key,) in self.db.execute("SELECT key FROM keys WHERE number = ? AND kind = ?", (number, kind))]

    def keys_among(self, kind: str, keys: Iterable[str]) -> set[str]:
        """Which of these keys some item has."""
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM keys WHERE kind = ? AND keys.key = value)"
        return {key for (key,) in self.db.execute(query, (json.dumps(list(keys)), kind))}

    def keyed_under(self, kind: str, folder: str) -> list[tuple[str, int]]:
        query = "SELECT written, number FROM keys WHERE kind = ? AND key > ? AND key < ?"
        return self.db.execute(query, (kind, encodable(f"{folder}/"), encodable(f"{folder}0"))).fetchall()

    def profiles(self, numbers: Iterable[int]) -> dict[int, Profile]:
        rows = self.db.execute(f"SELECT number, profile FROM details WHERE number {_AMONG}", (json.dumps([*numbers]),))
        return {number: Profile(*marshal.loads(zlib.decompress(profile))) for number, profile in rows}

    def gists(self) -> dict[int, str]:
        return dict(self.db.execute("SELECT number, gist FROM files JOIN details USING (number) WHERE live"))

    def frequency(self, terms: str) -> int:
        """How many live items have a term, or some terms in a row."""
        return int(self.db.execute("SELECT count(*) FROM live WHERE live MATCH ?", (phrase(terms),)).fetchone()[0])

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many live items have each of these single terms, for those that some item has."""
        return dict(self.db.execute(f"SELECT term, items FROM terms WHERE term {_AMONG}", (json.dumps([*terms]),)))

    def having(self, terms: str) -> list[int]:
        return [number for (number,) in self.db.execute("SELECT rowid FROM live WHERE live MATCH ?", (phrase(terms),))]

    def ranked(self, match: str, limit: int, table: str = "live") -> list[tuple[int, float]]:
        """The best items for an FTS5 expression, by BM25."""
        query = f"SELECT rowid, -bm25({table}, 4, 1) FROM {table} WHERE {table} MATCH ? ORDER BY 2 DESC LIMIT ?"
        return self.db.execute(query, (match, limit)).fetchall()

    def vocabulary(self) -> list[str]:
        return [term for (term,) in self.db.execute("SELECT term FROM live_words UNION SELECT term FROM rest_words")]
