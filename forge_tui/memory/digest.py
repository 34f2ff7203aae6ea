"""What happened in the last days: notes, deposits, rulings, tasks, and what fell due."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.git.code_files import CODE
from forge_tui.core.git.history import log
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, REJECTED, TASKS
from forge_tui.core.model.item import Item
from forge_tui.core.model.rulings import verdict_of
from forge_tui.core.model.views.item_views import ItemView, StaleReason
from forge_tui.core.model.views.memory_views import Digest, DigestEntry
from forge_tui.core.model.views.record_views import ConflictView, NoteView, RulingView, TaskView
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.anchors import covers
from forge_tui.index.catalog import Catalog
from forge_tui.memory.notes_and_tasks import outcomes
from forge_tui.upkeep.reasons import refutations

_ACCEPTING = ("accept", "supplements", "corrects", "update")
_MAX_DAYS = 3660

Recent = Callable[[str | None], bool]


def digest(store: Snapshot, catalog: Catalog, due: list[DueItem], days: int) -> Digest:
    """Days are UTC calendar days, and today is the first."""
    today = store.now.date()
    first = (today - timedelta(days=min(days, _MAX_DAYS) - 1)).isoformat()

    def recent(moment: str | None) -> bool:
        return first <= (moment or "")[:10] <= today.isoformat()

    notes = (catalog.record(row.number, NoteView) for row in catalog.rows(LOG) if recent(row.date))
    tasks = (catalog.record(row.number, TaskView) for row in catalog.rows(TASKS) if recent(row.date))
    conflicts = [catalog.record(row.number, ConflictView) for row in catalog.rows(CONFLICTS)]
    raised = (_entry(c, c["at"], c["by"], "conflict", c["status"]) for c in conflicts if recent(c["at"]))
    fell_due = list(_fell_due(store, catalog, due, first, recent))
    return {
        "days": days,
        "since": first,
        "notes": _latest_first(_note(catalog, note) for note in notes),
        "deposits": _latest_first([*_deposits(store, catalog, recent), *raised]),
        "rulings": _latest_first(
            _ruled(c, c["ruling"]) for c in conflicts if c["ruling"] and recent(c["ruling"]["at"])
        ),
        "tasks": _latest_first(map(_task, tasks)),
        "due": fell_due,
        "due_earlier": len(due) - len(fell_due),
    }


def _latest_first(entries: Iterable[DigestEntry]) -> list[DigestEntry]:
    return sorted(entries, key=lambda entry: (entry["at"], entry["id"]), reverse=True)


def _entry(
    view: ItemView | NoteView | TaskView | ConflictView, at: str, by: str, what: str, detail: str
) -> DigestEntry:
    return {"id": view["id"], "title": view["title"], "at": at, "by": by, "what": what, "detail": detail}


def _note(catalog: Catalog, note: NoteView) -> DigestEntry:
    became = outcomes(catalog, note["id"])
    detail = f"became {', '.join(became)}" if became else note["item"] or note["why"]
    return _entry(note, note["at"], note["by"], note["kind"], detail)


def _task(task: TaskView) -> DigestEntry:
    return _entry(task, task["at"], task["by"], task["status"], "; ".join(task["blockers"] or task["next"]))


def _ruled(conflict: ConflictView, ruling: RulingView) -> DigestEntry:
    by = f"rule {ruling['rule']}" if ruling["rule"] else ruling["by"]
    entry = _entry(conflict, ruling["at"], by, verdict_of(ruling), ruling["why"])
    if winner := conflict["sides"].get(ruling["keep"] or ""):  # A conflict's own title is side A's.
        entry["title"] = winner["claim"] or entry["title"]
    return entry


def _deposits(store: Snapshot, catalog: Catalog, recent: Recent) -> Iterator[DigestEntry]:
    """Each by how it stands now. Imports are nobody's deposit."""
    for view in catalog.views(catalog.rows(INBOX, REJECTED, KNOWLEDGE)):
        about, refusal = view["candidate"], view["rejected"]
        if about and "import" in (about["kind"], about["relation"]):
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


def _fell_due(
    store: Snapshot, catalog: Catalog, due: list[DueItem], first: str, recent: Recent
) -> Iterator[DigestEntry]:
    """Being due has no date of its own, so each reason is dated by its cause."""
    if not due:
        return
    commits = log(store.git, paths=CODE, since=f"{first}T00:00:00Z", changes="files")
    touched = {path for commit in commits for path in commit.files}.union(store.git.status("."))

    def is_new(item: DueItem, reason: StaleReason) -> bool:
        kind = reason["kind"]
        if kind in ("changed", "missing", "moved", "source"):
            anchor = str(reason.get("anchor") or item["source"]).partition("::")[0]
            return anchor in touched or any(covers(anchor, path) for path in touched)
        if kind == "refuted":
            return any(recent(note["at"]) for note in refutations(catalog, item["id"]))
        if kind == "dependency":
            rows = [row for other in item["depends_on"] for row in catalog.rows_with_id(other, KNOWLEDGE)]
            return any(recent(view["updated_at"]) for view in catalog.views(rows))
        if kind == "expired":  # It falls due on the day after.
            return recent(item["expires_at"]) or item["expires_at"] == _day_before(first)
        return recent(item["review_at"] if kind == "date" else item["updated_at"]) or item["path"] in touched

    for item in due:
        if reason := next((reason for reason in item["reasons"] if is_new(item, reason)), None):
            yield _entry(item, "", item["owner"] or "", reason["kind"], reason["detail"])


def _day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()
