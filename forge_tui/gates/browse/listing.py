"""Reads that need no judgement: lists, the map, and one item."""

from collections import Counter, defaultdict

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE
from forge_tui.core.model.config import Config
from forge_tui.core.model.lifecycle import STATUSES, has_expired
from forge_tui.core.model.notices import sentences_of
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.scopes import is_within
from forge_tui.core.model.views.browse_views import MapEntry, MapList, Overview
from forge_tui.core.model.views.item_views import Candidate, Inbox, ItemList, ItemView, ShownItem
from forge_tui.gates.recall.ranking import unconfirmed_warnings
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.searchable import Searchable
from forge_tui.index.store_files import Files

_MAP_ENTRIES = 30


def listing(catalog: Catalog, area: str, role: str | None, scope: str | None, status: str | None) -> list[Row]:
    for noun, value, choices in (("role", role, ROLES), ("status", status, STATUSES)):
        if value and value not in choices:
            raise ForgeError("invalid", f'"{value}" is not a {noun}.', did_you_mean(value, choices))
    rows = [
        row
        for row in catalog.rows(area)
        if role in (None, row.role) and status in (None, row.status)
        if not scope or any(is_within(own, scope) for own in row.scope)
    ]
    order = list(ROLES)
    return sorted(rows, key=lambda row: (order.index(row.role), row.title.casefold(), row.id))


def as_items(catalog: Searchable, rows: list[Row]) -> ItemList:
    return {"items": [catalog.view(row.number) for row in rows], "problems": [p.view() for p in catalog.problems()]}


def inbox(catalog: Catalog, places: dict[str, str]) -> Inbox:
    listed = as_items(catalog, listing(catalog, INBOX, None, None, None))
    items: list[Candidate] = [{**item, "waits_in": places.get(item["path"])} for item in listed["items"]]
    return {"items": items, "problems": listed["problems"]}


def overview(catalog: Catalog, config: Config, today: str, scope: str | None = None) -> Overview:
    """What an agent reads first: the rules that hold everywhere, where to start, and which scopes have knowledge."""
    current = [row for row in listing(catalog, KNOWLEDGE, None, None, None) if not has_expired(row.expires_at, today)]
    rows = [row for row in current if not row.withheld]
    depth = scope.strip("/").count("/") + 2 if scope else 1
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for name in {"/".join(own.split("/")[:depth]) for own in row.scope if not scope or is_within(own, scope)}:
            counts[name][row.role] += 1
    here = [row for row in rows if any(own == "project" or (scope and is_within(scope, own)) for own in row.scope)]
    rules = [row for row in here if row.role == "constraint" and holds_always(catalog.view(row.number))]
    starts = [row for row in here if row.role == "navigation"]
    scopes = sorted(counts, key=lambda name: (name != "project", -counts[name].total(), name))
    sizes: dict[MapList, int] = {"constraints": len(rules), "start_here": len(starts), "scopes": len(scopes)}
    return {
        "project": config.project,
        "items": len(rows),
        "inbox": len(catalog.rows(INBOX)),
        "constraints": [_map_entry(catalog.view(row.number)) for row in rules[:_MAP_ENTRIES]],
        "start_here": [_map_entry(catalog.view(row.number)) for row in starts[:_MAP_ENTRIES]],
        "scopes": [{"scope": name, "counts": dict(counts[name])} for name in scopes[:_MAP_ENTRIES]],
        "omitted": {name: max(0, size - _MAP_ENTRIES) for name, size in sizes.items()},
        "warnings": reworded_warnings(catalog, current),
    }


def reworded_warnings(catalog: Catalog, rows: list[Row]) -> list[str]:
    """Of the rules that held everywhere. No file and no task would bring those up."""
    voided = (row for row in rows if row.withheld == "voided" and "project" in row.scope)
    return sentences_of(list(unconfirmed_warnings([row for row in voided if holds_always(catalog.view(row.number))])))


def _map_entry(item: ItemView) -> MapEntry:
    entry: MapEntry = {"id": item["id"], "summary": item["summary"]}
    return {**entry, "stale": True} if item["source_gone"] else entry


def holds_always(rule: ItemView) -> bool:
    """A rule with anchors comes up with its files, and one for a kind of task with that task."""
    return not rule["related_files"] and "task" not in rule["applies_when"]


def show(catalog: Searchable, files: Files, ref: str, section: str | None = None) -> ShownItem:
    from forge_tui.core.format.encoding import decode
    from forge_tui.core.format.fences import body_of
    from forge_tui.core.format.markdown import section_text, sections
    from forge_tui.core.format.secrets import mask_secrets

    row = catalog.find(ref, ITEM_AREAS)
    body = mask_secrets(body_of(decode(files.read(row.path) or b"", row.path)[0]))
    headings = [found.title for found in sections(body) if found.level <= 2]
    text = section_text(body, section) if section else body
    if text is None:
        raise ForgeError(
            "no_section", f'{row.id} has no section "{section}".', f"It has: {', '.join(headings) or 'none'}."
        )
    support = len(catalog.keyed("support", [row.id.casefold()]))
    return {**catalog.view(row.number), "linked": [], "support": support, "sections": headings, "body": text}
