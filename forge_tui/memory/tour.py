"""A newcomer's way through the store. What they have read is remembered in their clone, and never committed."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.layout import KNOWLEDGE, Location
from forge_tui.core.model.lifecycle import has_expired
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.memory_views import TourChapter, TourStop, TourView
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.code_links.verdicts import Verdicts
from forge_tui.upkeep.gone_code import by_gone_code

CHAPTERS = {
    "navigation": "Where to start",
    "model": "How it fits together",
    "constraint": "What must hold",
    "rationale": "Key decisions",
}
_STOPS_IN_PROJECT, _STOPS_IN_SCOPE, _SCOPES = 8, 2, 8
_SHORT_TOUR = 40
_FILE = "tour.json"


def tour(catalog: Catalog, location: Location, today: str) -> TourView:
    """The whole project first, and then the scopes that have most. A long chapter keeps what others build on."""
    scopes: dict[str, list[Row]] = defaultdict(list)
    verdicts = Verdicts(location)
    for row in catalog.rows(KNOWLEDGE):
        is_current = row.withheld in ("", "unconfirmed") and not has_expired(row.expires_at, today)
        if row.role in CHAPTERS and is_current and not _has_lost_its_ground(verdicts, catalog.view(row.number)):
            scopes[row.scope[0].partition("/")[0]].append(row)
    order = sorted(scopes, key=lambda scope: (scope != "project", -len(scopes[scope]), scope))
    weight, read, chapters = _weigher(catalog), _read(location), list[TourChapter]()
    is_small = sum(map(len, scopes.values())) <= _SHORT_TOUR
    visited = order if is_small else order[:_SCOPES]
    for scope in visited:
        most = _STOPS_IN_PROJECT if scope == order[0] else _STOPS_IN_SCOPE
        for role, title in CHAPTERS.items():
            rows = [row for row in scopes[scope] if row.role == role]
            rows.sort(key=lambda row: (-weight(row), row.date, row.title))
            kept = rows[: _SHORT_TOUR if is_small else most]
            kept.sort(key=lambda row: (row.date, row.title))
            stops = [TourStop(id=r.id, title=r.title, path=r.path, read=r.id in read) for r in kept]
            if stops:
                chapters.append({"scope": scope, "title": title, "stops": stops, "more": len(rows) - len(kept)})
    return {"chapters": chapters, "more_scopes": order[len(visited) :]}


def _has_lost_its_ground(verdicts: Verdicts, item: ItemView) -> bool:
    return item["source_gone"] or any(by_gone_code(verdicts, item))


def _weigher(catalog: Catalog) -> Callable[[Row], int]:
    """An item gains by each that points at it or at its document, by each that it replaced, and by having anchors."""
    pointers = [*catalog.keys_of("depends_on"), *catalog.keys_of("links"), *catalog.keys_of("refers")]
    pointed_at = Counter(key for key, _, _ in pointers)
    by_number = Counter({number: pointed_at[key] for key, _, number in catalog.keys_of("source")})
    by_number.update(number for _, _, number in catalog.keys_of("supersedes"))
    by_number.update({number for _, _, number in catalog.keys_of("anchor")})
    return lambda row: pointed_at[row.id.casefold()] + by_number[row.number]


def _read(location: Location) -> set[str]:
    try:
        return set(map(str, json.loads((location.state_dir / _FILE).read_bytes())))
    except (OSError, ValueError, TypeError):
        return set()


def mark_read(location: Location, ids: Collection[str], read: bool) -> None:
    known = _read(location)
    with suppress(OSError):
        kept = known.union(ids) if read else known.difference(ids)
        write_atomically(location.state_dir / _FILE, json.dumps(sorted(kept)).encode(), durable=False)
