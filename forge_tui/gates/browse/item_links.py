"""How items point at each other, in both directions."""

from collections import defaultdict
from collections.abc import Iterator

from forge_tui.core.layout import ITEM_AREAS, KNOWLEDGE, LOG
from forge_tui.core.model.lifecycle import IdListKey
from forge_tui.core.model.views.browse_views import ItemLink, ItemLinks
from forge_tui.index.catalog import Catalog, KeyKind, Row

# field: (as this item says it, as the other one would)
_RELATIONS: dict[IdListKey, tuple[str, str]] = {
    "superseded_by": ("Replaced by", "Replaces"),
    "supersedes": ("Replaces", "Replaced by"),
    "depends_on": ("Depends on", "Needed by"),
    "links": ("Links", "Linked from"),
}


def successions(catalog: Catalog) -> dict[str, list[str]]:
    """What replaced each item, whichever of the two says so. Ids are in lower case."""
    older, newer = catalog.keys_of("supersedes"), catalog.keys_of("superseded_by")
    ids = {n: row.id.casefold() for n, row in catalog.rows_numbered(n for *_, n in (*older, *newer)).items()}
    pairs = {(old, ids[number]) for old, _, number in older} | {(ids[number], new) for new, _, number in newer}
    found = defaultdict(list)
    for old, new in sorted(pairs):
        found[old].append(new)
    return dict(found)


def links(catalog: Catalog, ref: str) -> ItemLinks:
    """Each record once, under the strongest relation."""
    row = catalog.find(ref, ITEM_AREAS)
    found: dict[str, ItemLink] = {}
    for relation, other in _related(catalog, row):
        if other.number != row.number:
            found.setdefault(other.path, {"relation": relation, "id": other.id, "title": other.title})
    return {"items": list(found.values())}


def _related(catalog: Catalog, row: Row) -> Iterator[tuple[str, Row]]:
    view, own = catalog.view(row.number), row.id.casefold()

    def pointing(kind: KeyKind, *keys: str) -> list[Row]:
        return list(catalog.rows_numbered(number for _, number in catalog.keyed(kind, keys)).values())

    for field, (forward, backward) in _RELATIONS.items():
        yield from ((forward, other) for name in view[field] for other in catalog.rows_with_id(name, KNOWLEDGE))
        yield from ((backward, other) for other in pointing(field, own))
    if view["candidate"] and (target := view["candidate"]["target"]):
        yield from (("Changes", other) for other in catalog.rows_with_id(target, KNOWLEDGE))
    for key in catalog.keys_by(row.number, "refers"):
        yield from (("Refers to", other) for other in (*catalog.rows_with_id(key, KNOWLEDGE), *pointing("source", key)))
    yield from (("Referred to by", other) for other in pointing("refers", own, *catalog.keys_by(row.number, "source")))
    yield from (("In conflict", other._replace(title="waits for a ruling")) for other in pointing("conflict", own))
    yield from (("From the note", other) for other in catalog.rows_with_id(view["from_note"] or "", LOG))
