"""The fifth question: is it new? The core sees a word-for-word repeat and a plain clash. The rest is judged."""

from collections.abc import Collection
from typing import NamedTuple

from forge_tui.core.layout import INBOX, KNOWLEDGE, REJECTED
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.schema import ItemFields, validate
from forge_tui.core.model.views.deposit_views import UNLIKE_ANY, NearView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import apply_together, is_standing
from forge_tui.gates.deposit.amending import LISTS, amended, parts_of, unsaid
from forge_tui.gates.deposit.answers import (
    Answer,
    in_conflict,
    lead_of,
    repeat_of,
    skip_if_disputed,
    skip_if_update_proposed,
    update_of,
)
from forge_tui.gates.deposit.judgements import as_judged, judged_items, replacing
from forge_tui.gates.deposit.proposal import Proposal
from forge_tui.gates.deposit.questions import Skip
from forge_tui.gates.likeness.claims import claim_of
from forge_tui.gates.likeness.judging import OPPOSITES, REPEAT, Setting
from forge_tui.gates.likeness.nearest import Neighbour, Shortlist, near_view, nearest, neighbours
from forge_tui.gates.likeness.statements import Finding, Statement, compare_claims, contradiction, sentences

_SURE = 0.6
"""The likeness from which agreeing with one item outweighs seeming to clash with another."""


class Compared(NamedTuple):
    """A new item and what lies around it."""

    statement: Statement
    neighbours: list[Neighbour]

    @property
    def near(self) -> list[NearView]:
        return [near_view(self.statement, neighbour.statement) for neighbour in nearest(self.neighbours)]


def compared(store: Snapshot, item: Item, shortlist: Shortlist) -> Compared:
    statement = Statement(item)
    return Compared(statement, neighbours(store, statement, shortlist(item)))


def as_new_item(store: Snapshot, proposal: Proposal) -> Item:
    role = ROLES[validate(ItemFields, proposal.doc, proposal.fields | {"id": "new"}).knowledge_role]
    lead = {"id": store.new_id(role.letter), "knowledge_role": role.name, "type": role.type}
    settled = {"knowledge_role": role.name, "status": "proposed", "source": proposal.source}
    return Item.build(proposal.doc.name, lead | proposal.fields | settled, proposal.body)


def novelty(store: Snapshot, proposal: Proposal, around: Compared) -> Answer:
    statement, item = around.statement, around.statement.item
    judged = judged_items(store, proposal.judgement.judged)
    together = [n for n in around.neighbours if apply_together(item, n.item)]
    replaced = [store.item(ref, (KNOWLEDGE,)) for ref in item.meta.supersedes]
    skip_if_disputed(store, statement)
    for neighbour in together:
        counts = neighbour.item.area == REJECTED or is_standing(store, neighbour.item)
        if counts and not (replaced and neighbour.item.area == KNOWLEDGE) and _is_copy(item, neighbour.statement):
            raise repeat_of(neighbour.item)
    replacement = replacing(item, replaced) if replaced else None
    if replacement and replacement.against:
        return replacement
    item = replacement.item if replacement else item
    given_up = {*item.meta.supersedes, *(other.id for other, verdict in judged if verdict == "replaces")}
    rival = _plain_clash([n for n in together if is_standing(store, n.item) and n.item.id not in given_up])
    opposed = (other for other, verdict in judged if verdict == "contradicts" and is_standing(store, other))
    if rival and not (rival.item.area == INBOX and any(other.area == KNOWLEDGE for other in opposed)):
        return in_conflict(item, rival.item, rival.finding)
    answer = as_judged(store, item, judged, may_drop=not replacement) if judged else None
    if replacement and not (answer and answer.against):
        return replacement
    if answer and (answer.against or not answer.clean):
        return answer
    return unless_uncompared(answer or Answer(item, UNLIKE_ANY), around, {other.id for other, _ in judged})


def unless_uncompared(answer: Answer, around: Compared, judged: Collection[str]) -> Answer:
    """It is new only when each of its neighbours has been judged."""
    left = ", ".join(n.item.id for n in nearest(around.neighbours) if n.item.id not in judged)
    return answer._replace(verdict=f"has not been compared with {left}", clean=False) if left else answer


def _is_copy(item: Item, known: Statement) -> bool:
    return known.says(item.meta.summary) and not unsaid(item.body, known)


def _plain_clash(standing: list[Neighbour]) -> Neighbour | None:
    rivals = sorted((n for n in standing if n.finding.kind in OPPOSITES), key=lambda n: -n.finding.likeness)
    agreeing = [n.finding.likeness for n in standing if n.finding.kind == REPEAT and n.item.area == KNOWLEDGE]
    if not rivals or max(agreeing, default=0) >= max(_SURE, rivals[0].finding.likeness - 1e-9):
        return None
    return min(rivals, key=lambda n: (not n.item.meta.confirmed, n.item.area != KNOWLEDGE))


def change_to_target(store: Snapshot, proposal: Proposal, ref: str) -> Answer:
    target = store.item(ref, (KNOWLEDGE,))
    if not proposal.source:
        return _about_target(store, proposal, target)
    newer = target.with_fields(**proposal.fields, source=proposal.source).with_body(proposal.body)
    return update_of(store, target, newer, "corrects", proposal.body)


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
        return update_of(store, target, item, relation, body)._replace(clean=relation == "supplements" and not restates)
    skip_if_disputed(store, Statement(item))
    skip_if_update_proposed(store, target, item)
    finding = opposed or Finding("claimed", 1, lead_of(item, target, body), target.meta.summary)
    if relation == "unsure":
        finding = finding._replace(kind="doubt")
    return in_conflict(item, target, finding, target, "corrects")
