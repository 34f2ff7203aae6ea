"""The deposit gate: five questions in a fixed order, and the first "no" ends it."""

from typing import Literal

from forge_tui.core.errors import Json
from forge_tui.core.model.views.deposit_views import UNLIKE_ANY, DepositReport, Outcome
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import new_conflict
from forge_tui.gates.conflicts.rules import live_rules, settle
from forge_tui.gates.deposit.novelty import Answer, novelty
from forge_tui.gates.deposit.proposal import Proposal, read_proposal
from forge_tui.gates.deposit.questions import QUESTIONS, Skip
from forge_tui.gates.likeness.nearest import Shortlist
from forge_tui.operations.candidates import admit, as_candidate
from forge_tui.operations.notes import new_note


def deposit(
    store: Snapshot, given: str | Json, name: str, shortlist: Shortlist, note: bool = False
) -> tuple[Change, DepositReport]:
    return judge(store, read_proposal(given, name), shortlist, note)


def judge(
    store: Snapshot, proposal: Proposal, shortlist: Shortlist, note: bool = False
) -> tuple[Change, DepositReport]:
    verdicts, asking = dict[str, str](), ""
    try:
        for question in QUESTIONS:
            asking = question.__name__
            verdicts[asking] = question(store, proposal)
        asking = "new"
        answer = novelty(store, proposal, shortlist)
    except Skip as skip:
        return _skipped(store, proposal, skip, verdicts | {asking: f"no: {skip}"}, note)
    return _filed(store, proposal, answer, verdicts | {"new": answer.verdict})


def _skipped(
    store: Snapshot, proposal: Proposal, skip: Skip, verdicts: dict[str, str], note: bool
) -> tuple[Change, DepositReport]:
    report: DepositReport = {
        "outcome": "skip",
        "reason": str(skip),
        "id": None,
        "target": skip.target,
        "verdicts": verdicts,
        "flags": [],
    }
    change = Change("note", "skip a deposit")
    text = "\n\n".join(filter(None, [str(proposal.fields.get("summary", "")), proposal.body.strip()]))
    if note and text:
        entry = new_note(store, text, kind="skip", task=proposal.judgement.task, why=str(skip))
        change.put(entry)
        report["note"] = entry.meta.id
    return change, report


def _filed(
    store: Snapshot, proposal: Proposal, answer: Answer, verdicts: dict[str, str]
) -> tuple[Change, DepositReport]:
    judgement = proposal.judgement
    kind: Literal["update", "create"] = "update" if answer.base else "create"
    outcome: Outcome = kind
    facts = {"task": judgement.task, "why": judgement.why, "relation": answer.relation, "verdicts": verdicts}
    if not proposal.source:
        facts["branch"] = store.location.branch
    is_its_own = proposal.source and answer.item.doc.data.get("source") == proposal.source
    item = answer.item.with_body(answer.item.body + proposal.appendix) if is_its_own else answer.item
    candidate = as_candidate(store, item, kind, answer.base, **facts)
    if flags := candidate.cautions:
        candidate = candidate.with_fields(candidate=candidate.doc.data["candidate"] | {"flags": flags})
    change = Change("deposit", ids=[candidate.id], why=judgement.why or judgement.task)
    target, filed_as = answer.against or answer.base, candidate.id
    if answer.against and answer.finding:
        conflict = new_conflict(store, answer.against, candidate, answer.finding, is_deposit=True)
        outcome, filed_as = "conflict", conflict.meta.id
        change.put(conflict).ids = [filed_as]
        change.subject = f"record conflict {filed_as} with {answer.against.id} {answer.against.title}"
        settled = not proposal.source and settle(store, change, [conflict], live_rules(store))
        following = f"A rule settled it: {' '.join(change.details)}" if settled else "A person will rule on it."
    elif candidate.role in store.config.deposit_auto_accept and answer.clean and not (flags or proposal.source):
        item = admit(store, change, candidate)
        change.subject, following = f"accept deposit {item.id} {item.title}", "Its role is accepted automatically."
        filed_as, change.ids = item.id, [item.id]
    else:
        what = f"an update of {answer.base.id}" if answer.base else candidate.id
        change.put(candidate).subject = f"propose {what} {candidate.title}"
        following = "It waits in the inbox for a person."
    lead = "It is new." if answer.verdict == UNLIKE_ANY else f"It {answer.verdict}."
    report: DepositReport = {
        "outcome": outcome,
        "reason": f"{lead} {following}",
        "id": filed_as,
        "target": target.id if target else None,
        "verdicts": verdicts,
        "flags": flags,
    }
    return change, report
