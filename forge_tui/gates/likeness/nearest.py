"""The items, candidates and rejections that are nearest to one item."""

from collections.abc import Callable
from typing import NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.item import Item
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.likeness.judging import UNRELATED, overlap
from forge_tui.gates.likeness.statements import Finding, Statement, compare
from forge_tui.index.catalog import Catalog
from forge_tui.index.terms import terms
from forge_tui.index.text_query import Term, TextQuery

Shortlist = Callable[[Item], list[str]]
"""The paths of the records that are worth comparing with an item."""
_PER_TABLE = 15


class Neighbour(NamedTuple):
    statement: Statement
    finding: Finding

    @property
    def item(self) -> Item:
        return self.statement.item


def shortlist(catalog: Catalog, item: Item) -> list[str]:
    words = list(dict.fromkeys(terms(f"{item.title} {item.meta.summary}")))[:40]
    catalog.require_sound(words)  # Else a contradiction could be filed as new.
    query = TextQuery.any_of(map(Term, words))
    numbers = [n for live in (True, False) for n, _ in catalog.ranked(query, _PER_TABLE, live)] if words else []
    return sorted(row.path for row in catalog.rows_numbered(numbers).values())


def neighbours(store: Snapshot, statement: Statement, paths: list[str]) -> list[Neighbour]:
    """Nearest first. The index only suggests where to look: the files themselves are compared."""
    found = []
    for path in (path for path in paths if path != statement.item.path):
        try:
            other = Statement(store.load(Item, path))
        except ForgeError:
            continue
        found.append(Neighbour(other, compare(statement, other)))
    return sorted(
        found,
        key=lambda n: (n.finding.kind == UNRELATED, -n.finding.likeness - overlap(statement.terms, n.statement.terms)),
    )
