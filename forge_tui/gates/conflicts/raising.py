"""A conflict that a person sees between two items, whatever their words say."""

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import CONFLICTS, INBOX
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, NOT_YET_ACCEPTED
from forge_tui.core.model.records import Conflict
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.passages import clashing_passages
from forge_tui.gates.conflicts.recording import new_conflict, pair_of, seniority
from forge_tui.gates.conflicts.ruling import Ruling, apply_ruling
from forge_tui.gates.likeness.statements import Finding, Statement

_REASON_LENGTH = 600


def raise_conflict(store: Snapshot, first: str, second: str, why: str) -> Change:
    conflict = _between(store, first, second, why)
    subject = f"raise {conflict.meta.id} between {_names(conflict)}"
    return Change("raise", subject, [conflict.meta.id], why).put(conflict)


def dismiss_pair(store: Snapshot, first: str, second: str, why: str) -> Change:
    """Record that two items are no conflict, so that no scan suspects them again."""
    conflict = _between(store, first, second, why).with_fields(raised=None)
    change = Change("resolve", f"dismiss {_names(conflict)} as no conflict", [conflict.meta.id], why)
    apply_ruling(store, change, conflict, Ruling("dismiss", why))
    return change


def _names(conflict: Conflict) -> str:
    return " and ".join(side.id for side in conflict.meta.sides.values())


def _between(store: Snapshot, first: str, second: str, why: str) -> Conflict:
    old, new = sorted((_disputable(store.item(ref)) for ref in (first, second)), key=seniority)
    if old.id == new.id:
        raise ForgeError("invalid", f"Both sides are {old.id}.", "Name two different items.")
    if not why.strip():
        raise ForgeError("no_reason", "This needs a reason.", "Say why: whoever looks at the pair next reads it.")
    for known in store.all(Conflict, CONFLICTS):
        if known.meta.status != "resolved" and pair_of(known) == {old.id, new.id}:
            fix = f"Rule on it with `forge-memory resolve {known.meta.id}`."
            raise ForgeError("already_raised", f"{known.meta.id} is open between {old.id} and {new.id}.", fix)
    old_says, new_says = clashing_passages(Statement(old), Statement(new))
    conflict = new_conflict(store, old, new, Finding("claimed", 1, new_says, old_says))
    return conflict.with_fields(raised=one_line(why, _REASON_LENGTH))


def _disputable(item: Item) -> Item:
    if item.meta.candidate and item.meta.candidate.pack:
        raise ForgeError("invalid", f"{item.id} is the update of a whole pack.", "Name one of the pack's items.")
    if item.area != INBOX and item.status not in (*IN_FORCE, *NOT_YET_ACCEPTED):
        fix = "Name what has replaced it, or bring it back first."
        raise ForgeError("not_in_force", f"{item.id} is {item.status}, so nobody is told to follow it.", fix)
    return item
