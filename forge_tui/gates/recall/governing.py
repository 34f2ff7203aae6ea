"""What governs a whole project or some files, whatever the task. No words are weighed, so this is quick."""

from collections import Counter
from collections.abc import Mapping, Sequence

from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, has_expired
from forge_tui.core.model.notices import sentences_of
from forge_tui.core.model.views.hook_views import Briefing, FileKnowledge, NamedDecision, Told
from forge_tui.gates.browse.listing import holds_always, reworded_warnings
from forge_tui.gates.recall.ranking import Staleness, conflicts_of, successors, unconfirmed_warnings
from forge_tui.gates.recall.signals import Signal, anchored_to, triggered_by
from forge_tui.index.catalog import Catalog, Row

_STRONG_LINK = 0.75
_SCOPES = 30


def briefing(catalog: Catalog, today: str, staleness: Staleness) -> Briefing:
    current = [row for row in catalog.rows(KNOWLEDGE) if not has_expired(row.expires_at, today)]
    rows = sorted((row for row in current if not row.withheld), key=lambda row: row.title.casefold())
    everywhere = [row for row in rows if "project" in row.scope]
    rules = [row for row in everywhere if row.role == "constraint" and holds_always(catalog.view(row.number))]
    scopes = Counter(name for row in rows for name in {scope.partition("/")[0] for scope in row.scope})
    return {
        "rules": [told(catalog, row, staleness) for row in rules],
        "start_here": [told(catalog, row, staleness) for row in everywhere if row.role == "navigation"],
        "scopes": sorted(scopes, key=lambda name: (name != "project", -scopes[name], name))[:_SCOPES],
        "warnings": reworded_warnings(catalog, current),
    }


def on_files(
    catalog: Catalog,
    files: Sequence[str],
    today: str,
    staleness: Staleness,
    reached: Mapping[int, Signal],
    linked: Mapping[str, float] | None,
) -> FileKnowledge:
    """`linked` has the strength of each item's link to the files, by its path. With None, no decisions are named."""
    scores = anchored_to(catalog, files)
    anchored = sorted(catalog.rows_numbered(scores).values(), key=lambda row: (-scores[row.number], row.id))
    further = list(catalog.rows_numbered(reached.keys() - scores.keys()).values())

    def rules_among(rows: list[Row]) -> list[Told]:
        current = _current(catalog, rows, today)
        return [told(catalog, row, staleness) for row in current if row.role == "constraint"]

    decisions: list[NamedDecision] = []
    if linked is not None:
        strong = sorted((path for path in linked if linked[path] >= _STRONG_LINK), key=lambda path: -linked[path])
        rows = _current(catalog, [*anchored, *(catalog.find(path, [KNOWLEDGE]) for path in strong)], today)
        decisions = [
            {"id": row.id, "title": row.title, "conflicts": conflicts}
            for row in rows
            if row.role != "constraint" and ((conflicts := conflicts_of(catalog, row)) or row.role == "rationale")
        ]
    waiting = [row for row in (*anchored, *further) if row.withheld in AWAITS_CONFIRMATION]
    return {
        "rules": rules_among(anchored),
        "reached": rules_among(further),
        "decisions": decisions,
        "warnings": sentences_of(list(unconfirmed_warnings(waiting))),
    }


def triggered(catalog: Catalog, output: str, today: str) -> list[Row]:
    return _current(catalog, list(catalog.rows_numbered(triggered_by(catalog, output)).values()), today)


def _is_in_force(row: Row, today: str) -> bool:
    return not row.withheld and not has_expired(row.expires_at, today)


def _current(catalog: Catalog, rows: list[Row], today: str) -> list[Row]:
    """Those in force, with each superseded one's successors in its place."""
    latest = (new for row in rows for new in (successors(catalog, row, set()) if row.status == "superseded" else [row]))
    return list(dict.fromkeys(row for row in latest if _is_in_force(row, today)))


def told(catalog: Catalog, row: Row, staleness: Staleness) -> Told:
    view = catalog.view(row.number)
    return {
        "id": row.id,
        "role": row.role,
        "summary": view["summary"],
        "applies_when": view["applies_when"],
        "from_pack": view["from_pack"],
        "unreviewed": view["unreviewed"],
        "stale_because": [reason["detail"] for reason in staleness(view)],
        "conflicts": conflicts_of(catalog, row),
        "related_files": view["related_files"],
        "sources": [path for path in (view["source"], *view["source_also"]) if path],
        "passage": catalog.profiles([row.number])[row.number].passage,
        "enforce": view["enforce"],
    }
