"""Some of the hub's projects as one catalog, so that the read gate and search work on them unchanged."""

import math
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any

from forge_tui.core.errors import ForgeError, Problem
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.ids import resolve_id
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.catalog import KeyKind, Profile, Row
from forge_tui.index.indexing import Indexed, columns_of
from forge_tui.index.text_query import TextQuery
from forge_tui.sharing.hub.connection import HubSession
from forge_tui.sharing.hub.hub_files import HubFiles
from forge_tui.sharing.hub.hub_ids import split_id
from forge_tui.sharing.hub.projects import Published

_MOST_KEYED = 500
_MOST_ENDINGS = 30
_WHOLE_VOCABULARY = 5_000
_LAST_CHARACTER = "\U0010ffff"
_MINE = "project = ANY(:projects::text[])"
_RANKED = f"""
SELECT project, number, sum(rarity * weight) AS score
FROM unnest(:terms::text[], :rarities::real[], :in_head::boolean[], :parts::int[])
    AS asked (term, rarity, in_head, part)
JOIN forge_hub.terms USING (term),
LATERAL (SELECT CASE WHEN in_head THEN heads ELSE items END) AS kept (last),
unnest(numbers[1 : last], weights[1 : last]) AS entry (number, weight)
WHERE {_MINE} AND term = ANY(:terms::text[])
GROUP BY project, number HAVING bit_or(1::bigint << part) = :every_part ORDER BY score DESC, project, number LIMIT :most
"""
_EVERY_TERM = f"SELECT string_agg(term, ' ') FROM (SELECT DISTINCT term FROM forge_hub.terms WHERE {_MINE}) AS known"
_STARTING = f"""
SELECT string_agg(DISTINCT term, ' ') FROM unnest(:starts::text[]) AS asked (start), LATERAL (
    SELECT DISTINCT term FROM forge_hub.terms WHERE term BETWEEN start AND start || chr(1114111) AND {_MINE}
) AS known
"""
_IN_A_ROW = f"""
SELECT count(*) FROM (
    SELECT project, unnest(numbers) AS number FROM forge_hub.terms WHERE term = :first AND {_MINE}
    INTERSECT SELECT project, unnest(numbers) FROM forge_hub.terms WHERE term = :last AND {_MINE}
) AS both_terms, LATERAL (
    SELECT words FROM forge_hub.items i WHERE (i.project, i.number) = (both_terms.project, both_terms.number) LIMIT 1
) AS item WHERE strpos(words, :spaced) > 0
"""


class HubCatalog:
    """A `Searchable`."""

    def __init__(self, hub: HubSession, projects: list[Published]) -> None:
        self._hub, self._projects = hub, projects
        self._places = {entry.project: place for place, entry in enumerate(projects)}
        self._entries: dict[int, Indexed[ItemView] | None] = {}
        self._frequencies: dict[str, int] = {}
        self._vocabulary: list[str] = []
        self.files = HubFiles()

    def _run(self, sql: str, **values: Any) -> list[list[Any]]:
        return self._hub.run(sql, projects=list(self._places), **values)

    def _number(self, project: str, number: int) -> int:
        return number * len(self._projects) + self._places[project]

    def _loaded(self, numbers: Iterable[int]) -> dict[int, Indexed[ItemView]]:
        wanted = list(numbers)
        if new := [divmod(number, len(self._projects)) for number in wanted if number not in self._entries]:
            self._entries = dict.fromkeys(wanted) | self._entries
            for project, number, path, document in self._hub.run(
                "SELECT project, number, path, document FROM forge_hub.items"
                " JOIN unnest(:projects::text[], :numbers::int[]) AS wanted (project, number) USING (project, number)",
                projects=[self._projects[place].project for _, place in new], numbers=[number for number, _ in new],
            ):  # fmt: skip
                origin = self._projects[self._places[project]]
                self._entries[self._number(project, number)] = self.files.add(origin, path, document)
        return {number: entry for number in wanted if (entry := self._entries[number])}

    def live_count(self) -> int:
        return sum(entry.items for entry in self._projects)

    def rows_numbered(self, numbers: Iterable[int]) -> dict[int, Row]:
        return {number: _row(number, entry.view) for number, entry in self._loaded(numbers).items()}

    def rows_with_id(self, record_id: str, area: str) -> list[Row]:
        return self._rows_by_id(record_id, or_prefix=False) if area == KNOWLEDGE else []

    def find(self, ref: str, areas: Collection[str]) -> Row:
        project, typed = split_id(ref) or ("", "")
        if not typed or not (rows := {row.path: row for row in self._rows_by_id(ref, or_prefix=True)}):
            fix = f"`forge-memory search WORDS --hub {project}` shows the ids."
            raise ForgeError("not_found", f'The hub has no "{typed}" in {project}.', fix)
        return rows[resolve_id(ref, {row.id: [path] for path, row in rows.items()}, areas)]

    def _rows_by_id(self, ref: str, or_prefix: bool) -> list[Row]:
        """A bare id is looked for in every project."""
        project, typed = split_id(ref) or (None, ref)
        found = self._run(
            f"SELECT project, number FROM forge_hub.items WHERE {_MINE} AND project = coalesce(:project, project)"
            " AND id BETWEEN :low AND :high ORDER BY id, project LIMIT 20",
            project=project, low=typed.casefold(), high=typed.casefold() + (_LAST_CHARACTER if or_prefix else ""),
        )  # fmt: skip
        return list(self.rows_numbered(self._number(*row) for row in found).values())

    def view(self, number: int) -> ItemView:
        return self._loaded([number])[number].view.copy()

    def profiles(self, numbers: Iterable[int]) -> dict[int, Profile]:
        return {number: entry.profile for number, entry in self._loaded(numbers).items() if entry.profile}

    def problems(self) -> list[Problem]:
        return sorted(self.files.problems)

    def _keyed(self, condition: str, **values: Any) -> list[tuple[str, int]]:
        rows = self._run(
            f"SELECT written, project, number FROM forge_hub.keys WHERE kind = :kind AND {condition} AND {_MINE}"
            f" ORDER BY length(key) DESC, project, number LIMIT {_MOST_KEYED}",
            **values,
        )
        return [(written, self._number(project, number)) for written, project, number in rows]

    def keyed(self, kind: KeyKind, keys: Iterable[str]) -> list[tuple[str, int]]:
        wanted = [key for key in keys if _tells_abroad(kind, key)]
        return self._keyed("key = ANY(:keys::text[])", kind=kind, keys=wanted) if wanted else []

    def keyed_under(self, kind: KeyKind, folder: str) -> list[tuple[str, int]]:
        if not _tells_abroad(kind, folder):
            return []
        return self._keyed("key > :low AND key < :high", kind=kind, low=f"{folder}/", high=f"{folder}0")

    def keys_among(self, kind: KeyKind, keys: Iterable[str]) -> set[str]:
        query = f"SELECT DISTINCT key FROM forge_hub.keys WHERE kind = :kind AND key = ANY(:keys::text[]) AND {_MINE}"
        return {key for (key,) in self._run(query, kind=kind, keys=list(keys))}

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        wanted = list(terms)
        if new := [term for term in wanted if term not in self._frequencies]:
            query = (
                f"SELECT term, sum(items) FROM forge_hub.terms WHERE term = ANY(:new::text[]) AND {_MINE} GROUP BY 1"
            )
            self._frequencies |= dict.fromkeys(new, 0) | {row[0]: row[1] for row in self._run(query, new=new)}
        size = self.live_count()
        return {term: n for term in wanted if (n := min(size, self._frequencies[term]))}

    def frequency(self, terms: str) -> int:
        first, last = terms.split()[0], terms.split()[-1]
        return int(self._run(_IN_A_ROW, first=first, last=last, spaced=f" {terms} ")[0][0])

    def ranked(self, query: TextQuery, limit: int, live: bool = True) -> list[tuple[int, float]]:
        """Only a shortlist: one term of each part is enough here. The hub holds live items alone."""
        if not live:
            return []
        parts = query.all_of
        asked = [
            (text, term.in_head, place)
            for place, part in enumerate(parts)
            for term in chain.from_iterable(part)
            for text in (self._starting(term.text) if term.is_prefix else [term.text])
        ]
        known, size = self.frequencies(term for term, _, _ in asked), self.live_count()
        if not (asked := [entry for entry in dict.fromkeys(asked) if entry[0] in known]):
            return []
        terms, in_head, places = zip(*asked, strict=True)
        rows = self._run(
            _RANKED, terms=terms, rarities=[math.log(1 + size / known[term]) for term in terms], in_head=in_head,
            parts=places, every_part=2 ** len(parts) - 1, most=min(limit, _MOST_KEYED),
        )  # fmt: skip
        scores = {self._number(project, number): score for project, number, score in rows}
        return [(number, scores[number]) for number in self._loaded(scores)]

    def _starting(self, prefix: str) -> list[str]:
        return sorted((term for term in self._vocabulary if term.startswith(prefix)), key=len)[:_MOST_ENDINGS]

    def vocabulary(self, typed: list[str]) -> list[str]:
        """A large hub has too many words, so there a word's first letter must be right."""
        if self.live_count() <= _WHOLE_VOCABULARY:
            found = self._run(_EVERY_TERM)
        else:
            known = self.frequencies(typed)
            found = self._run(_STARTING, starts=list({term if term in known else term[0] for term in typed}))
        self._vocabulary = sorted((found[0][0] or "").split())
        return self._vocabulary


def _tells_abroad(kind: KeyKind, key: str) -> bool:
    """Every repository has a `src`, a `README.md` and a `**`, so such an anchor says nothing about another one."""
    return kind != "anchor" or "/" in key


def _row(number: int, view: ItemView) -> Row:
    columns: dict[str, Any] = {**columns_of(view), "scope": tuple(view["scope"])}
    return Row(number, view["path"], KNOWLEDGE, **columns)
