"""`recheck`: whether a due item still holds, given what happened to its code."""

from collections.abc import Iterator
from difflib import unified_diff
from functools import partial

from forge_tui.chores.chore import (
    Answer,
    Chore,
    Desk,
    Filed,
    Reason,
    Survey,
    chore_id,
    cut,
    described,
    mark_of,
    subject_of,
    verdict_on,
)
from forge_tui.core.errors import Json
from forge_tui.core.format.text import digest
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.upkeep_views import Drift, DueItem
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.upkeep.drift import drift

_TEXT, _DIFFS, _ANCHORS = 3000, 6000, 6
_JUDGED_FROM_CODE = ("refuted", "missing", "changed")
"""The other reasons ask for a person's word, or for no judgement at all."""
ASK = (
    "The code behind this item has changed, or somebody has doubted it. Answer with `holds`: whether all that it says "
    "is still true; and `why`, in one sentence that names what in the code shows it."
)


class Recheck(Answer):
    holds: bool
    why: Reason


def find(survey: Survey) -> Iterator[Chore]:
    active = {item.path: item for item in survey.items if item.status == "active" and not item.pack}
    for due in survey.due():
        details = [reason["detail"] for reason in due["reasons"] if reason["kind"] in _JUDGED_FROM_CODE]
        if details and (item := active.get(due["path"])):
            material = partial(_material, survey, item, due)
            its_id = chore_id("recheck", mark_of(item), code_mark(survey.store, item), *details)
            yield Chore(its_id, "recheck", f"{item.id} {item.title}", [item.path], material)


def _material(survey: Survey, item: Item, due: DueItem) -> Json:
    drifts = drift(survey.store.location, due)[:_ANCHORS]
    return described(item, _TEXT) | {
        "invalid_when": item.meta.invalid_when,
        "due_because": [reason["detail"] for reason in due["reasons"]][: _ANCHORS * 2],
        "code": [_changes(entry, _DIFFS // len(drifts)) for entry in drifts],
    }


def _changes(entry: Drift, limit: int) -> Json:
    told = {"anchor": entry["anchor"], "commits": [f"{c['commit']} {c['subject']}" for c in entry["commits"]]}
    if entry["then"] is None:
        return told | {"now": cut(entry["now"], limit)}
    lines = unified_diff(entry["then"].splitlines(), entry["now"].splitlines(), "then", "now", lineterm="")
    return told | {"diff": cut("\n".join(lines), limit)}


def file(desk: Desk, chore: Chore, answer: Recheck) -> Filed:
    item = subject_of(desk.store, chore.subjects[0])
    if not answer.holds:
        return verdict_on(desk.store, chore, item, "outdated", answer.why)
    return verdict_on(desk.store, chore, item, "holds", answer.why, verdicts={"code": code_mark(desk.store, item)})


def code_mark(store: Snapshot, item: Item) -> str:
    """Names the item's code as it is now, since "it holds" is said of that code alone."""
    return digest(repr(sorted((store.verifier(item) or {}).get("anchors", {}).items())))
