"""The fifth question: is it new? If not, it is a repeat, an update or a conflict, whatever the caller claims."""

from typing import NamedTuple

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, REJECTED
from forge_tui.core.model.item import Item
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.schema import ItemFields, validate
from forge_tui.core.model.views.deposit_views import UNLIKE_ANY
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import KINDS, apply_together, is_standing
from forge_tui.gates.deposit.amending import LISTS, amended, parts_of, unsaid
from forge_tui.gates.deposit.proposal import Proposal
from forge_tui.gates.deposit.questions import Skip
from forge_tui.gates.likeness.claims import claim_of
from forge_tui.gates.likeness.judging import OPPOSITES, REPEAT, Setting, overlap
from forge_tui.gates.likeness.nearest import Neighbour, Shortlist, neighbours
from forge_tui.gates.likeness.statements import Finding, Statement, compare, compare_claims, contradiction, sentences

_SAME_REASONS = 0.25
_SURE = 0.6
"""The likeness from which a repeat of something waiting or rejected is skipped, and not shown to a person."""


class Answer(NamedTuple):
    item: Item
    """The whole item as proposed."""
    verdict: str
    base: Item | None = None
    """The item that it is a new version of."""
    relation: str = ""
    against: Item | None = None
    finding: Finding | None = None
    """With `against`: why the two are in conflict."""
    clean: bool = True
    """False when a person should look, even at a role that is accepted automatically."""


def novelty(store: Snapshot, proposal: Proposal, shortlist: Shortlist) -> Answer:
    if proposal.judgement.target:
        target = store.item(proposal.judgement.target, (KNOWLEDGE,))
        if not proposal.source:
            return _about_target(store, proposal, target)
        newer = target.with_fields(**proposal.fields, source=proposal.source).with_body(proposal.body)
        return _update(store, target, newer, "corrects", proposal.body)
    role = ROLES[validate(ItemFields, proposal.doc, proposal.fields | {"id": "new"}).knowledge_role]
    lead = {"id": store.new_id(role.letter), "knowledge_role": role.name, "type": role.type}
    settled = {"knowledge_role": role.name, "status": "proposed", "source": proposal.source}
    item = Item.build(proposal.doc.name, lead | proposal.fields | settled, proposal.body)
    statement = Statement(item)
    near = [n for n in neighbours(store, statement, shortlist(item)) if apply_together(item, n.item)]
    _skip_if_disputed(store, statement)
    for neighbour in (n for n in near if n.finding.kind == REPEAT and n.item.area != KNOWLEDGE):
        _skip_if_proposed(statement, neighbour)
    replaced = [store.item(ref, (KNOWLEDGE,)) for ref in item.meta.supersedes]
    if guarded := next((old for old in replaced if old.meta.confirmed), None):
        return _conflict(item, guarded, Finding("constraint", 1, item.meta.summary, guarded.meta.summary))
    if replaced:
        item = item.with_fields(supersedes=[old.id for old in replaced])
    standing = [n for n in near if is_standing(store, n.item) and n.item.id not in item.meta.supersedes]
    same = next((n for n in standing if n.finding.kind == REPEAT and n.item.area == KNOWLEDGE), None)
    rivals = [n for n in standing if n.finding.kind in OPPOSITES]
    if rivals and not (
        same and same.finding.likeness > rivals[0].finding.likeness - 1e-9 and same.finding.likeness >= _SURE
    ):
        rival = min(rivals, key=lambda n: (not n.item.meta.confirmed, n.item.area != KNOWLEDGE))
        return _conflict(item, rival.item, rival.finding)
    if same and not replaced and (same.item.role == item.role or not unsaid(item.body, same.statement)):
        return _supplement(store, proposal, same.statement, statement)
    if like := next((n.item for n in near if n.finding.kind == REPEAT), None):
        state = {INBOX: "waiting", REJECTED: "rejected"}.get(like.area, like.status)
        return Answer(item, f"resembles {like.id} ({state})", clean=False)
    if replaced:
        return Answer(item, f"replaces {', '.join(item.meta.supersedes)}", clean=False)
    return Answer(item, UNLIKE_ANY)


def _conflict(item: Item, against: Item, finding: Finding, base: Item | None = None, relation: str = "") -> Answer:
    return Answer(item, f"conflicts with {against.id}: {KINDS[finding.kind]}", base, relation, against, finding)


def _skip_if_proposed(statement: Statement, neighbour: Neighbour) -> None:
    """A repeat of a candidate, waiting or rejected. One that has sections of its own still reaches a person."""
    other = neighbour.item
    fresh = unsaid(statement.item.body, neighbour.statement)
    had = {name for name, _, text in parts_of(other.body) if text}
    reworded = all(name in had for name, _, text in parts_of(fresh) if text)
    not_longer = len(statement.sentences) <= len(neighbour.statement.sentences)
    same_reasons = overlap(statement.reasons, neighbour.statement.reasons) >= _SAME_REASONS
    is_update = bool(other.meta.candidate and other.meta.candidate.target)
    is_verbatim = not fresh and neighbour.statement.says(statement.item.meta.summary)
    if is_verbatim or (
        neighbour.finding.likeness >= _SURE and same_reasons and reworded and not_longer and not is_update
    ):
        raise _repeat_of(other)


def _repeat_of(other: Item) -> Skip:
    if other.area == REJECTED:
        why = other.meta.rejected.why if other.meta.rejected else "no reason was given"
        return Skip(
            f'It repeats {other.id}, which a person rejected: "{why}".', "Deposit it only with something new.", other
        )
    return Skip(f"It repeats {other.id}, which waits in the inbox.", "Nothing more is needed.", other)


def _skip_if_disputed(store: Snapshot, statement: Statement) -> None:
    for conflict in store.all(Conflict, CONFLICTS):
        for side in conflict.meta.sides.values() if conflict.meta.status != "resolved" else ():
            try:
                other = (
                    Statement(Item.of(Document.parse(side.text, conflict.path))) if side.layer == "deposit" else None
                )
            except BadFile:
                continue
            if other and not unsaid(statement.item.body, other) and compare(statement, other).kind == REPEAT:
                why = f"It repeats a side of {conflict.meta.id}, which waits for a person's ruling."
                raise Skip(why, "Nothing more is needed.", conflict.meta.sides["A"].id)


def _supplement(store: Snapshot, proposal: Proposal, known: Statement, statement: Statement) -> Answer:
    target, fresh = known.item, unsaid(proposal.body, known)
    summary = statement.item.meta.summary
    if not known.says(summary) and summary not in fresh and (not fresh or summary not in proposal.body):
        fresh = f"{summary}\n\n{fresh}".strip()
    if not fresh:
        raise Skip(
            f"It repeats {target.id}: {target.title}.",
            "To add to that, deposit what is new with it as `target`.",
            target,
        )
    if target.pack:  # It cannot be added to, so this stands beside it.
        return Answer(statement.item, f"adds to {target.id}", clean=False)
    fields: Json = {key: proposal.fields[key] for key in ("evidence", "triggers") if key in proposal.fields}
    # The likeness was the core's guess, so a person always looks.
    return _update(store, target, amended(target, fields, fresh, replace=False), "supplements", fresh)._replace(
        clean=False
    )


def _about_target(store: Snapshot, proposal: Proposal, target: Item) -> Answer:
    if target.pack:
        raise Skip(
            f"{target.id} belongs to a pack, and is read-only.", "Deposit a whole item, with no `target`.", target
        )
    relation, known = proposal.judgement.relation, Statement(target)
    validate(ItemFields, proposal.doc, target.doc.data | proposal.fields)
    fields = {key: value for key, value in proposal.fields.items() if key not in ("knowledge_role", "supersedes")}
    said = sentences(proposal.body)
    claims = [claim_of(text) for text in (*filter(None, [fields.get("summary")]), *said)][:50]
    opposed = contradiction(claims, known, Setting(set(), set(), 1.0), strict=False)
    appends = relation == "supplements" and not opposed
    body = unsaid(proposal.body, known) if appends else proposal.body
    if opposed and "summary" not in fields and compare_claims(opposed.first, target.meta.summary) in OPPOSITES:
        fields["summary"] = opposed.first.rstrip(".")  # Else the summary would go on saying the opposite.
    item = target
    if opposed and relation == "supplements":  # Only the section that is contradicted is replaced.
        for _, heading, text in parts_of(proposal.body):
            contradicts = opposed.first in sentences(text)
            part = f"## {heading}\n\n{text}" if heading else text
            item = amended(item, {}, part if contradicts else unsaid(part, known), replace=contradicts)
    item = amended(item, fields, "" if item is not target else body, replace=not appends)
    if item.doc.with_fields({"evidence": target.doc.data.get("evidence")}).text == target.doc.text:
        raise Skip(f"{target.id} says that already.", "Nothing more is needed.", target)
    restates = any(key not in LISTS and target.doc.data.get(key) not in (None, value) for key, value in fields.items())
    if relation == "corrects" or appends:
        return _update(store, target, item, relation, body)._replace(clean=relation == "supplements" and not restates)
    _skip_if_disputed(store, Statement(item))
    _skip_if_update_proposed(store, target, item)
    finding = opposed or Finding("claimed", 1, _lead(item, target, body), target.meta.summary)
    if relation == "unsure":
        finding = finding._replace(kind="doubt")
    return _conflict(item, target, finding, target, "corrects")


def _update(store: Snapshot, target: Item, item: Item, relation: str, body: str) -> Answer:
    _skip_if_update_proposed(store, target, item)
    if target.meta.confirmed:
        _skip_if_disputed(store, Statement(item))
        finding = Finding("constraint", 1, _lead(item, target, body), target.meta.summary)
        return _conflict(item, target, finding, target, relation)
    return Answer(item, f"{relation} {target.id}", target, relation)


def _skip_if_update_proposed(store: Snapshot, target: Item, item: Item) -> None:
    changed = {
        key: value for key, value in item.doc.data.items() if key != "evidence" and value != target.doc.data.get(key)
    }
    for other in store.all(Item, INBOX, REJECTED):
        if other.meta.candidate and other.meta.candidate.target == target.id:
            statement = Statement(other)
            only_removes = len(item.body) < len(other.body) and not unsaid(item.body, Statement(target))
            if changed.items() <= other.doc.data.items() and not unsaid(item.body, statement) and not only_removes:
                raise _repeat_of(other)


def _lead(item: Item, target: Item, body: str) -> str:
    """The sentence that stands for a change."""
    if item.meta.summary != target.meta.summary:
        return item.meta.summary
    changed = [key for key, value in item.doc.data.items() if value != target.doc.data.get(key) and key != "evidence"]
    return next(iter(sentences(body)), one_line(body, 200) or f"Change {', '.join(changed)}")
