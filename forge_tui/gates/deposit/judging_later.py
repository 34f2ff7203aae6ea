"""Judging a candidate that is in the inbox already."""

from collections.abc import Mapping

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.layout import INBOX
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.model.schema import Candidacy
from forge_tui.core.model.views.deposit_views import DepositReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import new_conflict
from forge_tui.gates.deposit.answers import Answer
from forge_tui.gates.deposit.gate import filed, skipped
from forge_tui.gates.deposit.judgements import as_judged, judged_items
from forge_tui.gates.deposit.questions import Skip
from forge_tui.operations.candidates import rejected


def judge_candidate(
    store: Snapshot, ref: str, judged: Mapping[str, Judged], version: str | None = None
) -> tuple[Change, DepositReport]:
    """An agent may withdraw or reshape only what it has proposed itself, and no person has judged."""
    candidate = store.item(ref, (INBOX,), version)
    about = candidate.meta.candidate or Candidacy.model_validate({})
    _require_judgeable(store, candidate, about, judged)
    pairs = judged_items(store, candidate, judged)
    is_ours = store.is_human or (about.by == store.actor and not candidate.meta.source)
    facts: Json = about.model_dump(include={"by", "at", "task", "why", "verdicts", "branch"})
    facts |= {"judged": about.judged | {other.id: verdict for other, verdict in pairs}, "compared_by": store.actor}
    item = candidate.with_fields(candidate=None)
    try:
        answer = as_judged(store, item, pairs, may_drop=is_ours)
    except Skip as skip:
        text = f"{item.meta.summary}\n\n{item.body}"
        change, report = skipped(store, skip, about.verdicts | {"new": f"no: {skip}"}, [], text, about.task, True)
        change.op, change.subject = "deposit", f"withdraw {candidate.id}, which repeats {skip.target}"
        change.ids = [candidate.id]
        if store.is_human:
            change.put(rejected(store, candidate, f"the same as {skip.target}"))
        return change.delete(candidate), report
    if not answer.base and not (answer.against and is_ours and not candidate.meta.source):
        return _marked(store, candidate, answer, facts)
    change, report = filed(store, answer, facts, [], needs_a_person=True)
    if candidate.meta.source and answer.base:  # Else the next import would offer the document again.
        change.put(rejected(store, candidate, f"merged into {answer.base.id}"))
    return change.delete(candidate), report


def _require_judgeable(store: Snapshot, candidate: Item, about: Candidacy, judged: Mapping[str, Judged]) -> None:
    if not judged:
        raise ForgeError("usage", f"No judgement of {candidate.id} is given.", "Give `judged` for the ids in `near`.")
    if about.target or about.pack:
        raise ForgeError("is_update", f"{candidate.id} is an update already.", "Nothing more is needed.")
    if about.compared_by.startswith("human:") and not store.is_human:
        raise ForgeError("human_only", f"A person has compared {candidate.id} already.", "Nothing more is needed.")


def _marked(store: Snapshot, candidate: Item, answer: Answer, facts: Json) -> tuple[Change, DepositReport]:
    """It stays in the inbox under its id, and carries the judgement."""
    verdicts = facts["verdicts"] | {"new": answer.verdict}
    about = (candidate.doc.data.get("candidate") or {}) | {key: facts[key] for key in ("judged", "compared_by")}
    marked = answer.item.with_fields(candidate=about | {"verdicts": verdicts})
    change = Change("deposit", f"note that {marked.id} {answer.verdict}", [marked.id]).put(marked)
    report: DepositReport = {
        "outcome": "create",
        "reason": f"It {answer.verdict}. It waits in the inbox for a person.",
        "id": marked.id,
        "target": None,
        "verdicts": verdicts,
        "flags": marked.cautions,
        "near": [],
    }
    if answer.against and answer.finding:
        conflict = new_conflict(store, answer.against, marked, answer.finding)
        change.put(conflict).ids = [conflict.meta.id, marked.id]
        change.subject = f"record conflict {conflict.meta.id} with {answer.against.id} {answer.against.title}"
        report["outcome"], report["id"], report["target"] = "conflict", conflict.meta.id, answer.against.id
        report["reason"] = f"It {answer.verdict}. A person will rule on it."
    return change, report
