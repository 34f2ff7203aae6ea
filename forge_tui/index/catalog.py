"""The questions that the index can answer. Users' text reaches SQL as parameters alone."""

import json
import marshal
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import repeat
from typing import Literal, NamedTuple, TypeVar, cast

from forge_tui.core.errors import BadFile, ForgeError, Problem
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import STORE, pack_of
from forge_tui.core.model.ids import resolve_id
from forge_tui.core.model.lifecycle import IdListKey
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.record_views import RecordView
from forge_tui.index.text_query import Term, TextQuery

_ROW = (
    "number, CAST(name AS TEXT), area, id, role, status, title, summary, scope, withheld, kind, expires_at, version, "
    "date, origin"
)
_COLUMNS = ", ".join(f"CAST(json_group_array({column}) AS BLOB)" for column in _ROW.split(", "))
_AMONG = "IN (SELECT value FROM json_each(?))"


KeyKind = Literal[
    "anchor", "topic", "except", "root", "symbol", "mention", "trigger", "scope", "module", "source",
    "refers", "from_note", "refuted", "support", "ground", "conflict", "language", "number", IdListKey,
]  # fmt: skip
"""What a record can be looked up by, apart from its words."""
View = TypeVar("View", bound=RecordView)
EMPTY_SKELETON = "empty skeleton"
"""The origin of a draft that `init` made, until someone starts to fill it in."""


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
    origin: str = ""
    """The label of an import's source group, or `EMPTY_SKELETON`."""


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
    passage: str
    cues: list[list[str]]
    """The terms of each. They are in no other field, so that they have a weight of their own."""

    @property
    def density(self) -> float:
        return density_of(self.length)


def density_of(length: int) -> float:
    """What one word of a body is worth: 1 in a page of 500 terms, whatever else the store holds."""
    return 2 / (1 + length / 500)


def _phrase(terms: str) -> str:
    return '"' + terms.replace('"', '""') + '"'


def _expression(query: TextQuery) -> str:
    """In the language of FTS5."""

    def spelled(term: Term) -> str:
        return ("head : " if term.in_head else "") + _phrase(term.text) + ("*" if term.is_prefix else "")

    parts = (" OR ".join(f"({' AND '.join(map(spelled, terms))})" for terms in part) for part in query.all_of)
    return " AND ".join(f"({part})" for part in parts)


def is_busy(error: Exception) -> bool:
    """Another process holds the database, which is no sign of damage."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


class Catalog:
    """The local index. `Searchable` describes the questions that the hub answers too."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def revision(self) -> int:
        """It moves with every change."""
        return self._meta("revision")

    def live_count(self) -> int:
        return self._meta("count")

    def _meta(self, key: str) -> int:
        found = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return int(found[0] or 0) if found else 0

    def rows(self, *areas: str) -> list[Row]:
        return self._rows(f"area {_AMONG}", json.dumps(areas))

    def numbers(self, area: str, statuses: Collection[str]) -> list[int]:
        query = f"SELECT number FROM files WHERE area = ? AND status {_AMONG}"
        return [number for (number,) in self.db.execute(query, (area, json.dumps([*statuses])))]

    def checksum(self, path: str) -> str | None:
        query = "SELECT checksum FROM files WHERE name = ?"
        return next((found for (found,) in self.db.execute(query, (path.encode("utf-8", "surrogatepass"),))), None)

    def rows_numbered(self, numbers: Iterable[int]) -> dict[int, Row]:
        return {row.number: row for row in self._rows(f"number {_AMONG}", json.dumps(list(numbers)))}

    def rows_with_id(self, record_id: str, area: str) -> list[Row]:
        return [row for row in self._rows("id = ?", encodable(record_id)) if row.area == area]

    def _rows(self, condition: str, *values: object) -> list[Row]:
        # Column by column, in one step of SQLite's, during which other threads run: a workbench waits for these.
        found = self.db.execute(f"SELECT {_COLUMNS} FROM files WHERE {condition} AND id != ''", values).fetchone()
        columns = [json.loads(column.decode("utf-8", "surrogatepass")) for column in found]
        at = Row._fields.index("scope")
        scopes = {text: tuple(text.split("\n")) for text in set(columns[at])}
        columns[at] = map(scopes.get, columns[at])
        return list(map(tuple.__new__, repeat(Row), zip(*columns, strict=True)))

    def find(self, ref: str, areas: Collection[str]) -> Row:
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
                    or ref.startswith(f"{pack_of(problem.file)}:")
                    or problem.file.rpartition("/")[2].casefold().startswith(ref.casefold() or "/")
                ):
                    raise BadFile(problem.file, problem.line, problem.why, problem.fix, problem.field) from None
            raise
        return next(row for row in rows if row.path == path)

    def view(self, number: int) -> ItemView:
        return cast(ItemView, self._stored_view(number))

    def record(self, number: int, kind: type[View]) -> View:
        """The view of a record that is not an item."""
        return cast(View, self._stored_view(number))

    def _stored_view(self, number: int) -> object:
        return json.loads(self.db.execute("SELECT view FROM details WHERE number = ?", (number,)).fetchone()[0])

    def views(self, rows: Iterable[Row]) -> list[ItemView]:
        return [self.view(row.number) for row in rows]

    def problems(self) -> list[Problem]:
        rows = self.db.execute("SELECT problem FROM files WHERE problem IS NOT NULL")
        return sorted(Problem(*json.loads(problem)) for (problem,) in rows)

    def keyed(self, kind: KeyKind, keys: Iterable[str]) -> list[tuple[str, int]]:
        query = f"SELECT written, number FROM keys WHERE kind = ? AND key {_AMONG}"
        return self.db.execute(query, (kind, json.dumps(list(keys)))).fetchall()

    def keys_of(self, kind: KeyKind) -> list[tuple[str, str, int]]:
        """Every key of a kind, how it was written, and by which item."""
        return self.db.execute("SELECT key, written, number FROM keys WHERE kind = ?", (kind,)).fetchall()

    def keys_by(self, number: int, kind: KeyKind) -> list[str]:
        return [key for (key,) in self.db.execute("SELECT key FROM keys WHERE number = ? AND kind = ?", (number, kind))]

    def keys_among(self, kind: KeyKind, keys: Iterable[str]) -> set[str]:
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM keys WHERE kind = ? AND keys.key = value)"
        return {key for (key,) in self.db.execute(query, (json.dumps(list(keys)), kind))}

    def keyed_under(self, kind: KeyKind, folder: str) -> list[tuple[str, int]]:
        query = "SELECT written, number FROM keys WHERE kind = ? AND key > ? AND key < ?"
        return self.db.execute(query, (kind, encodable(f"{folder}/"), encodable(f"{folder}0"))).fetchall()

    def profiles(self, numbers: Iterable[int]) -> dict[int, Profile]:
        rows = self.db.execute(f"SELECT number, profile FROM details WHERE number {_AMONG}", (json.dumps([*numbers]),))
        return {number: Profile(*marshal.loads(zlib.decompress(profile))) for number, profile in rows}

    def gists(self) -> dict[int, str]:
        return dict(self.db.execute("SELECT number, gist FROM files JOIN details USING (number) WHERE live"))

    def frequency(self, terms: str) -> int:
        return int(self.db.execute("SELECT count(*) FROM live WHERE live MATCH ?", (_phrase(terms),)).fetchone()[0])

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return dict(self.db.execute(f"SELECT term, items FROM terms WHERE term {_AMONG}", (json.dumps([*terms]),)))

    def has_anchored_constraint(self) -> bool:
        query = """SELECT 1 FROM keys CROSS JOIN files USING (number)
            WHERE keys.kind IN ('anchor', 'symbol') AND role = 'constraint' LIMIT 1"""
        return bool(self.db.execute(query).fetchone())

    def ranked(self, query: TextQuery, limit: int, live: bool = True) -> list[tuple[int, float]]:
        table = "live" if live else "rest"
        sql = f"SELECT rowid, -bm25({table}, 4, 1) FROM {table} WHERE {table} MATCH ? ORDER BY 2 DESC LIMIT ?"
        return self.db.execute(sql, (_expression(query), limit)).fetchall()

    def require_sound(self, terms: Iterable[str]) -> None:
        """Damage can lose entries of the text index with no error, so it is held to the counts that are kept apart."""
        if any(self.frequency(term) < count for term, count in self.frequencies(terms).items()):
            raise sqlite3.DatabaseError("the text index has lost entries")

    def vocabulary(self, typed: list[str]) -> list[str]:
        return [term for (term,) in self.db.execute("SELECT term FROM live_words UNION SELECT term FROM rest_words")]
