"""A newcomer's way through the store. What they have read is remembered in their clone, and never committed."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import Json
from forge_tui.core.layout import KNOWLEDGE, Location
from forge_tui.index.catalog import Catalog, Row

CHAPTERS = {
    "navigation": "Where to start",
    "model": "How it fits together",
    "constraint": "What must hold",
    "rationale": "Key decisions",
}
_STOPS_IN_PROJECT, _STOPS_IN_SCOPE, _SCOPES = 8, 2, 8
_SHORT_TOUR = 40
_FILE = "tour.json"


def tour(catalog: Catalog, location: Location, today: str) -> Json:
    """The whole project first, and then the scopes that have most. A long chapter keeps what others build on."""
    scopes: dict[str, list[Row]] = defaultdict(list)
    for row in catalog.rows(KNOWLEDGE):
        if row.role in CHAPTERS and row.withheld in ("", "unconfirmed") and (row.expires_at or today) >= today:
            scopes[row.scope[0].partition("/")[0]].append(row)
    order = sorted(scopes, key=lambda scope: (scope != "project", -len(scopes[scope]), scope))
    weights, read, chapters = _weights(catalog), _read(location), []
    is_small = sum(map(len, scopes.values())) <= _SHORT_TOUR
    visited = order if is_small else order[:_SCOPES]
    for scope in visited:
        for role, title in CHAPTERS.items():
            rows = [row for row in scopes[scope] if row.role == role]
            rows.sort(key=lambda row: (-weights[row.id.casefold()] - weights[row.number], row.date, row.title))
            kept = rows[: _SHORT_TOUR if is_small else _STOPS_IN_PROJECT if scope == order[0] else _STOPS_IN_SCOPE]
            kept.sort(key=lambda row: (row.date, row.title))
            stops = [{"id": r.id, "title": r.title, "path": r.path, "read": r.id in read} for r in kept]
            chapters += [{"scope": scope, "title": title, "stops": stops, "more": len(rows) - len(kept)}] * bool(rows)
    return {"chapters": chapters, "more_scopes": order[len(visited) :]}


def _weights(catalog: Catalog) -> Counter[str | int]:
    """By id, how many items point at one. By number, the same through its document, and how much it replaced."""
    weights = Counter[str | int](
        key for kind in ("depends_on", "links", "refers") for key, _, _ in catalog.keys_of(kind)
    )
    weights.update({number: weights[key] for key, _, number in catalog.keys_of("source")})
    weights.update(number for _, _, number in catalog.keys_of("supersedes"))
    weights.update({number for _, _, number in catalog.keys_of("anchor")})
    return weights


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
