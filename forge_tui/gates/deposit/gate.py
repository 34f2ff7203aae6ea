"""The deposit gate: five questions in a fixed order, and the first "no" ends it."""

from typing import Literal

from forge_tui.core.errors import Json
from forge_tui.core.layout import INBOX
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.deposit_views import UNLIKE_ANY, DepositReport, NearView, Outcome
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import new_conflict
from forge_tui.gates.conflicts.rules import live_rules, settle
from forge_tui.gates.deposit.answers import Answer, Same
from forge_tui.gates.deposit.judgements import judged_items
from forge_tui.gates.deposit.novelty import as_new_item, change_to_target, compared, novelty
from forge_tui.gates.deposit.proposal import Proposal
from forge_tui.gates.deposit.questions import QUESTIONS, Skip
from forge_tui.gates.likeness.nearest import Shortlist
from forge_tui.operations.candidates import admit, as_candidate
from forge_tui.operations.notes import new_note

MEANINGS = (
    "same (it tells a reader nothing more), adds (it agrees, and says more of the same decision), "
    "contradicts (both cannot be followed), unrelated (another matter, even in the same area)."
)
_HOW_TO_JUDGE = 'Read `near`, and deposit again with only `candidate: "{id}"` and `judged`, giving each id one of: '


def judge(
    store: Snapshot, proposal: Proposal, shortlist: Shortlist, note: bool = False, needs_a_person: bool = False
) -> tuple[Change, DepositReport]:
    verdicts, asking, near = dict[str, str](), "", list[NearView]()
    try:
        for question in QUESTIONS:
            asking = question.__name__
            verdicts[asking] = question(store, proposal)
        asking = "new"
        if proposal.judgement.target:
            answer = change_to_target(store, proposal, proposal.judgement.target)
        else:
            around = compared(store, as_new_item(store, proposal), shortlist)
            near = around.near
            answer = novelty(store, proposal, around)
    except Skip as skip:
        text = as_remark(proposal.fields, proposal.body, isinstance(skip, Same))
        return skipped(store, skip, verdicts | {asking: f"no: {skip}"}, near, text, proposal.judgement.task, note)
    judgement = proposal.judgement
    facts: Json = {"task": judgement.task, "why": judgement.why, "verdicts": verdicts}
    if not proposal.source:
        facts["branch"] = store.location.branch
    if judgement.judged and not judgement.target:
        judged = {other.id: verdict for other, verdict in judged_items(store, judgement.judged)}
        facts |= {"judged": judged, "compared_by": proposal.judge or store.actor}
    if proposal.source and answer.item.doc.data.get("source") == proposal.source:
        answer = answer._replace(item=answer.item.with_body(answer.item.body + proposal.appendix))
    # No rule settles what was imported, or what only a judgement made a conflict.
    is_claimed = "judged" in facts and bool(answer.finding and answer.finding.kind == "claimed")
    return filed(store, answer, facts, near, needs_a_person or bool(proposal.source) or is_claimed)


def as_remark(fields: Json, body: str, in_full: bool = True) -> str:
    """A deposit's text, for a note."""
    kept = ("title", "scope", "applies_when", "invalid_when", "related_files", "symbols", "evidence") if in_full else ()
    particulars = "\n".join(f"- {key}: {fields[key]}" for key in kept if fields.get(key))
    return "\n\n".join(filter(None, [str(fields.get("summary", "")), body.strip(), particulars]))


def skipped(
    store: Snapshot, skip: Skip, verdicts: dict[str, str], near: list[NearView], text: str, task: str, note: bool
) -> tuple[Change, DepositReport]:
    report: DepositReport = {
        "outcome": "skip",
        "reason": str(skip),
        "id": None,
        "target": skip.target,
        "verdicts": verdicts,
        "flags": [],
        "near": near,
    }
    change, entry = Change("note", "skip a deposit"), None
    if isinstance(skip, Same):  # The note keeps its text, so a wrong judgement loses nothing.
        entry = new_note(store, text, kind="support", item=skip.other.id, task=task)
        change.subject = f"count a deposit as support for {skip.other.id}"
    elif note and text:
        entry = new_note(store, text, kind="skip", task=task, why=str(skip))
    if entry:
        change.put(entry)
        report["note"] = entry.meta.id
    return change, report


def filed(
    store: Snapshot, answer: Answer, facts: Json, near: list[NearView], needs_a_person: bool
) -> tuple[Change, DepositReport]:
    kind: Literal["update", "create"] = "update" if answer.base else "create"
    outcome: Outcome = kind
    needs_a_person |= any(item and item.path in store.waiting.stuck for item in (answer.base, answer.against))
    verdicts = facts["verdicts"] | {"new": answer.verdict}
    candidate = as_candidate(
        store, answer.item, kind, answer.base, **facts | {"relation": answer.relation, "verdicts": verdicts}
    )
    if flags := candidate.cautions:
        candidate = candidate.with_fields(candidate=candidate.doc.data["candidate"] | {"flags": flags})
    change = Change("deposit", ids=[candidate.id], why=facts["why"] or facts["task"])
    target, filed_as = answer.against or answer.base, candidate.id
    unjudged = [] if answer.base else [entry for entry in near if entry["id"] not in facts.get("judged", ())]
    how_to_judge = " " + _HOW_TO_JUDGE.format(id=candidate.id) + MEANINGS
    if answer.against and answer.finding:
        # A clash between two proposals must not keep this one from being compared with what holds.
        stays_open = answer.against.area == INBOX and any(entry["status"] in IN_FORCE for entry in unjudged)
        conflict = new_conflict(store, answer.against, candidate, answer.finding, is_deposit=not stays_open)
        outcome, filed_as = "conflict", conflict.meta.id
        change.put(conflict).ids = [filed_as]
        change.subject = f"record conflict {filed_as} with {answer.against.id} {answer.against.title}"
        settled = not (needs_a_person or stays_open) and settle(store, change, [conflict], live_rules(store))
        following = f"A rule settled it: {' '.join(change.details)}" if settled else "A person will rule on it."
        if stays_open:
            change.put(candidate).ids.append(candidate.id)
            following += how_to_judge
    elif candidate.role in store.config.deposit_auto_accept and answer.clean and not (flags or needs_a_person):
        item = admit(store, change, candidate)
        change.subject, following = f"accept deposit {item.id} {item.title}", "Its role is accepted automatically."
        filed_as, change.ids = item.id, [item.id]
    else:
        what = f"an update of {answer.base.id}" if answer.base else candidate.id
        change.put(candidate).subject = f"propose {what} {candidate.title}"
        following = "It waits in the inbox for a person." + (how_to_judge if unjudged else "")
    lead = "It is new." if answer.verdict == UNLIKE_ANY else f"It {answer.verdict}."
    report: DepositReport = {
        "outcome": outcome,
        "reason": f"{lead} {following}",
        "id": filed_as,
        "target": target.id if target else None,
        "verdicts": verdicts,
        "flags": flags,
        "near": near,
    }
    return change, report
