"""Judging a candidate that is in the inbox already."""

from collections.abc import Mapping

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.layout import INBOX
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.schema import Candidacy
from forge_tui.core.model.views.deposit_views import DepositReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import conflicts_over, new_conflict, pair_of
from forge_tui.gates.deposit.answers import Answer
from forge_tui.gates.deposit.gate import as_remark, filed, skipped
from forge_tui.gates.deposit.judgements import as_judged, judged_items
from forge_tui.gates.deposit.novelty import compared, unless_uncompared
from forge_tui.gates.deposit.questions import Skip
from forge_tui.gates.likeness.nearest import Shortlist
from forge_tui.operations.candidates import rejected


def judge_candidate(
    store: Snapshot, ref: str, judged: Mapping[str, Judged], shortlist: Shortlist, version: str | None = None
) -> tuple[Change, DepositReport]:
    """An agent may withdraw or reshape only what it has proposed itself, and no person has judged."""
    change, report = _judged(store, store.item(ref, (INBOX,), version), judged, shortlist)
    change.op = "edit" if store.is_human else "deposit"
    return change, report


def _judged(
    store: Snapshot, candidate: Item, judged: Mapping[str, Judged], shortlist: Shortlist
) -> tuple[Change, DepositReport]:
    about = candidate.meta.candidate or Candidacy.model_validate({})
    _require_judgeable(store, candidate, about, judged)
    pairs = judged_items(store, judged)
    if any(other.path == candidate.path for other, _ in pairs):
        raise ForgeError("usage", f"{candidate.id} cannot be compared with itself.", "Judge the ids in `near`.")
    is_its_author = about.by == store.actor and not (candidate.meta.source or about.edited_by)
    disputes = conflicts_over(store, candidate.id)
    is_ours = store.is_human or (is_its_author and not disputes)
    facts: Json = about.model_dump(include={"by", "at", "task", "why", "verdicts", "branch"})
    facts |= {"judged": about.judged | {other.id: verdict for other, verdict in pairs}, "compared_by": store.actor}
    taken_back = {
        ref for ref, verdict in facts["judged"].items() if is_ours and verdict != about.judged.get(ref) == "replaces"
    }
    item = candidate.with_fields(
        candidate=None, supersedes=[ref for ref in candidate.meta.supersedes if ref not in taken_back] or None
    )
    try:
        answer = as_judged(store, item, pairs, may_drop=is_ours, may_replace=is_its_author)
    except Skip as skip:
        text = as_remark(item.doc.data, item.body)
        change, report = skipped(store, skip, about.verdicts | {"new": f"no: {skip}"}, [], text, about.task, True)
        change.subject = f"withdraw {candidate.id}, which repeats {skip.target}"
        change.ids = [candidate.id]
        if store.is_human:  # A note could not be undone. The rejection counts as support instead.
            change.writes.clear()
            report.pop("note", None)
            change.put(rejected(store, _carrying(candidate, candidate, facts), f"the same as {skip.target}"))
        return change.delete(candidate), report
    if answer.clean and not answer.against:
        around = compared(store, candidate, shortlist)
        is_whole = set(facts["judged"].values()) == {"unrelated"} and not item.meta.supersedes
        answer = unless_uncompared(answer._replace(clean=is_whole), around, facts["judged"])
        if answer.clean and is_ours and not store.is_human and candidate.role in store.config.deposit_auto_accept:
            return filed(store, answer, facts, [], needs_a_person=False)
    if not answer.base and (disputes or not (answer.against and is_ours and not candidate.meta.source)):
        return _marked(store, candidate, answer, facts, disputes)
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


def _carrying(item: Item, candidate: Item, facts: Json) -> Item:
    said = {key: facts[key] for key in ("judged", "compared_by", "verdicts") if facts[key]}
    return item.with_fields(candidate=(candidate.doc.data.get("candidate") or {}) | said)


def _marked(
    store: Snapshot, candidate: Item, answer: Answer, facts: Json, disputes: list[Conflict]
) -> tuple[Change, DepositReport]:
    """It stays in the inbox under its id, and carries the judgement."""
    verdicts = facts["verdicts"] | {"new": answer.verdict}
    marked = _carrying(answer.item, candidate, facts | {"verdicts": verdicts})
    said = ", ".join(f"{ref} {verdict}" for ref, verdict in facts["judged"].items())
    change = Change("deposit", f"compare {marked.id}: {said}", [marked.id]).put(marked)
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
        known = (c for c in disputes if c.meta.status != "resolved" and answer.against.id in pair_of(c))
        conflict = next(known, None) or new_conflict(store, answer.against, marked, answer.finding)
        change.put(conflict).ids = [conflict.meta.id, marked.id]
        change.subject = f"record conflict {conflict.meta.id} with {answer.against.id} {answer.against.title}"
        report["outcome"], report["id"], report["target"] = "conflict", conflict.meta.id, answer.against.id
        report["reason"] = f"It {answer.verdict}. A person will rule on it."
    return change, report
