"""The answers to the fifth question, and the checks that keep one change from being proposed twice."""

from typing import NamedTuple

from forge_tui.core.errors import BadFile
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import CONFLICTS, INBOX, REJECTED
from forge_tui.core.model.item import Item
from forge_tui.core.model.records import Conflict
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import KINDS
from forge_tui.gates.deposit.amending import unsaid
from forge_tui.gates.deposit.questions import Skip
from forge_tui.gates.likeness.statements import Finding, Statement, sentences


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


class Same(Skip):
    """Somebody has judged that it says what another item does. That is support for the item."""

    def __init__(self, other: Item) -> None:
        super().__init__(str(repeat_of(other)), target=other)
        self.other = other


def in_conflict(item: Item, against: Item, finding: Finding, base: Item | None = None, relation: str = "") -> Answer:
    return Answer(item, f"conflicts with {against.id}: {KINDS[finding.kind]}", base, relation, against, finding)


def repeat_of(other: Item) -> Skip:
    if other.area == REJECTED:
        why = other.meta.rejected.why if other.meta.rejected else "no reason was given"
        return Skip(
            f'It repeats {other.id}, which a person rejected: "{why}".', "Deposit it only with something new.", other
        )
    if other.area == INBOX:
        return Skip(f"It repeats {other.id}, which waits in the inbox.", "Nothing more is needed.", other)
    return Skip(
        f"It repeats {other.id}: {other.title}.", "To add to that, deposit what is new with it as `target`.", other
    )


def skip_if_disputed(store: Snapshot, statement: Statement) -> None:
    for conflict in store.all(Conflict, CONFLICTS):
        for side in conflict.meta.sides.values() if conflict.meta.status != "resolved" else ():
            try:
                other = (
                    Statement(Item.of(Document.parse(side.text, conflict.path))) if side.layer == "deposit" else None
                )
            except BadFile:
                continue
            if other and not unsaid(statement.item.body, other) and other.says(statement.item.meta.summary):
                why = f"It repeats a side of {conflict.meta.id}, which waits for a person's ruling."
                raise Skip(why, "Nothing more is needed.", conflict.meta.sides["A"].id)


def update_of(store: Snapshot, target: Item, item: Item, relation: str, body: str) -> Answer:
    skip_if_update_proposed(store, target, item)
    if target.meta.confirmed:
        skip_if_disputed(store, Statement(item))
        finding = Finding("constraint", 1, lead_of(item, target, body), target.meta.summary)
        return in_conflict(item, target, finding, target, relation)
    return Answer(item, f"{relation} {target.id}", target, relation)


def skip_if_update_proposed(store: Snapshot, target: Item, item: Item) -> None:
    changed = {
        key: value for key, value in item.doc.data.items() if key != "evidence" and value != target.doc.data.get(key)
    }
    for other in store.all(Item, INBOX, REJECTED):
        if other.meta.candidate and other.meta.candidate.target == target.id:
            statement = Statement(other)
            only_removes = len(item.body) < len(other.body) and not unsaid(item.body, Statement(target))
            if changed.items() <= other.doc.data.items() and not unsaid(item.body, statement) and not only_removes:
                raise repeat_of(other)


def lead_of(item: Item, target: Item, body: str) -> str:
    """The sentence that stands for a change."""
    if item.meta.summary != target.meta.summary:
        return item.meta.summary
    changed = [key for key, value in item.doc.data.items() if value != target.doc.data.get(key) and key != "evidence"]
    return next(iter(sentences(body)), one_line(body, 200) or f"Change {', '.join(changed)}")
