"""What happened in the last days: notes, deposits, rulings, tasks, and what fell due."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, REJECTED, STORE, TASKS
from forge_tui.core.model.item import Item
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.anchors import covers
from forge_tui.index.catalog import Catalog
from forge_tui.memory.promotion import outcomes

_ACCEPTING = ("accept", "supplements", "corrects", "update")
_MAX_DAYS = 3660

Recent = Callable[[str | None], bool]


def digest(store: Snapshot, catalog: Catalog, due: list[Json], days: int) -> Json:
    """Days are UTC calendar days, and today is the first."""
    today = store.now.date()
    first = (today - timedelta(days=min(days, _MAX_DAYS) - 1)).isoformat()

    def recent(moment: str | None) -> bool:
        return first <= (moment or "")[:10] <= today.isoformat()

    notes = catalog.views(row for row in catalog.rows(LOG) if recent(row.date))
    conflicts = catalog.views(catalog.rows(CONFLICTS))
    lists = {
        "notes": [_note(catalog, note) for note in notes],
        "deposits": [*_deposits(store, catalog, recent), *(_raised(c) for c in conflicts if recent(c["at"]))],
        "rulings": [_ruled(c) for c in conflicts if c["ruling"] and recent(c["ruling"]["at"])],
        "tasks": [
            _entry(task, task["at"], task["by"], task["status"], "; ".join(task["blockers"] or task["next"]))
            for task in catalog.views(row for row in catalog.rows(TASKS) if recent(row.date))
        ],
    }
    fell_due = list(_fell_due(store, catalog, due, first, recent))
    by_time = {name: sorted(entries, key=lambda e: (e["at"], e["id"]), reverse=True) for name, entries in lists.items()}
    return {"days": days, "since": first, **by_time, "due": fell_due, "due_earlier": len(due) - len(fell_due)}


def _entry(view: Json, at: str, by: str, what: str, detail: str = "") -> Json:
    return {"id": view["id"], "title": view["title"], "at": at, "by": by, "what": what, "detail": detail}


def _note(catalog: Catalog, note: Json) -> Json:
    became = outcomes(catalog, note["id"])
    detail = f"became {', '.join(became)}" if became else note["item"] or note["why"]
    return _entry(note, note["at"], note["by"], note["kind"], detail)


def _raised(conflict: Json) -> Json:
    return _entry(conflict, conflict["at"], conflict["by"], "conflict", conflict["status"])


def _ruled(conflict: Json) -> Json:
    ruling = conflict["ruling"]
    by = f"rule {ruling['rule']}" if ruling["rule"] else ruling["by"]
    return _entry(conflict, ruling["at"], by, f"{ruling['how']} {ruling['keep'] or ''}".strip(), ruling["why"])


def _deposits(store: Snapshot, catalog: Catalog, recent: Recent) -> Iterator[Json]:
    """Each by how it stands now. Imports are nobody's deposit."""
    for view in catalog.views(catalog.rows(INBOX, REJECTED, KNOWLEDGE)):
        about, refusal = view["candidate"] or {}, view["rejected"]
        if "import" in (about.get("kind"), about.get("relation")):
            continue
        if refusal and recent(refusal["at"]):
            yield _entry(view, refusal["at"], refusal["by"], "rejected", refusal["why"])
        elif about and not refusal and recent(about["at"]):
            yield _entry(view, about["at"], about["by"], "waiting", about["task"])
        elif recent(view["updated_at"]):
            try:
                steps = store.load(Item, view["path"]).meta.revisions
            except ForgeError:
                continue
            for step in (step for step in steps if step.op in _ACCEPTING and recent(step.at)):
                what = "accepted" if step.op == "accept" else "updated"
                yield _entry(view, step.at, step.by, what, mask_values(step.why))


def _fell_due(store: Snapshot, catalog: Catalog, due: list[Json], first: str, recent: Recent) -> Iterator[Json]:
    """Being due has no date of its own, so each reason is dated by its cause."""
    log = ("log", f"--since={first}T00:00:00Z", "--format=", "--name-only", "--no-renames", "-z")
    touched = {*store.git.paths(*log, "--", ".", f":(exclude){STORE}")} if due and store.head else set()
    touched |= set(store.git.status(".")) if due else set()

    def is_new(item: Json, reason: Json) -> bool:
        kind = reason["kind"]
        if kind in ("changed", "missing", "moved", "source"):
            anchor = str(reason.get("anchor") or item["source"]).partition("::")[0]
            return anchor in touched or any(covers(anchor, path) for path in touched)
        if kind == "refuted":
            return any(recent(catalog.view(n)["at"]) for _, n in catalog.keyed("refuted", [item["id"].casefold()]))
        if kind == "dependency":
            rows = [row for other in item["depends_on"] for row in catalog.rows_with_id(other, KNOWLEDGE)]
            return any(recent(view["updated_at"]) for view in catalog.views(rows))
        if kind == "expired":  # It falls due on the day after.
            return recent(item["expires_at"]) or item["expires_at"] == _day_before(first)
        return recent(item["review_at" if kind == "date" else "updated_at"]) or item["path"] in touched

    for item in due:
        if reason := next((reason for reason in item["reasons"] if is_new(item, reason)), None):
            yield _entry(item, "", item["owner"] or "", reason["kind"], reason["detail"])


def _day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()
