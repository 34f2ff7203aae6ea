"""How each item differs between the two ends of a branch."""

from collections.abc import Iterator
from typing import get_args

from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.branch_views import ChangedItem, ChangeKind, ConstraintChange, ItemState
from forge_tui.operations.candidates import BOOKKEEPING
from forge_tui.upkeep.branch_sides import Side

_HIDDEN = dict.fromkeys((*BOOKKEEPING, "source", "mentions"))
_WATCHED_KEYS = ("invalid_when", "graduated_to", "superseded_by", "depends_on", "owner")
_NOT_YET = ("draft", "proposed")


def changed_items(base: Side, own: Side) -> list[ChangedItem]:
    found = [
        _entry(new, "proposed", [], None, new) for key, new in own.candidates.items() if key not in base.candidates
    ]
    for key in base.items.keys() | own.items.keys():
        old, new = base.items.get(key), own.items.get(key)
        if not (old and new):
            found.append(_entry(new or base.items[key], "added" if new else "removed", [], old, new))
        elif old.doc.text != new.doc.text:
            # A record with no file gets its scope from the code of the day, which is nobody's edit.
            is_derived = key not in base.stored and key not in own.stored
            if details := list(_differences(old, new, ignored=("scope",) if is_derived else ())):
                found.append(_entry(new, _kind(old, new), details, old, new))
            elif steps := [step for step in new.meta.revisions if step.by and step not in old.meta.revisions]:
                found.append(_entry(new, "reviewed", [*dict.fromkeys(f"{s.op} by {s.by}" for s in steps)], old, new))
    order = get_args(ChangeKind)
    return sorted(found, key=lambda entry: (order.index(entry["change"]), entry["role"], entry["id"]))


def _entry(item: Item, kind: ChangeKind, details: list[str], old: Item | None, new: Item | None) -> ChangedItem:
    return {
        "id": item.id,
        "role": item.role,
        "title": item.title,
        "path": item.path,
        "source": item.meta.source.path if item.meta.source else None,
        "change": kind,
        "details": details,
        "before": _state(old) if old else None,
        "after": _state(new) if new else None,
    }


def _state(item: Item) -> ItemState:
    return {"status": item.status, "summary": item.meta.summary, "text": item.doc.with_fields(_HIDDEN).text}


def _kind(old: Item, new: Item) -> ChangeKind:
    if old.status in IN_FORCE and new.status not in IN_FORCE:
        return "retired"
    return "back in force" if new.status in IN_FORCE and old.status not in (*IN_FORCE, *_NOT_YET) else "changed"


def _differences(old: Item, new: Item, ignored: tuple[str, ...]) -> Iterator[str]:
    was, now = old.doc.data, new.doc.data
    if old.status != new.status:
        yield f"{old.status} → {new.status}"
    yield from (key for key in was | now if key not in (*_HIDDEN, "status", *ignored) and was.get(key) != now.get(key))
    if old.body.strip() != new.body.strip():
        yield "text"
    if old.meta.confirmed != new.meta.confirmed:
        yield f"confirmed by {new.meta.confirmed.by}" if new.meta.confirmed else "no longer confirmed"
    if old.is_source_gone != new.is_source_gone:
        yield "its source is gone" if new.is_source_gone else "its source is back, or it was reviewed without one"


def changed_constraints(base: Side, own: Side) -> list[ConstraintChange]:
    before, after = base.items, own.items
    return [
        ConstraintChange(id=key, title=(after.get(key) or before[key]).title, changes=changes)
        for key in sorted(before.keys() | after.keys())
        if (changes := list(_constraint_changes(before.get(key), after.get(key))))
    ]


def _constraint_changes(old: Item | None, new: Item | None) -> Iterator[str]:
    is_newly_confirmed = new and new.meta.confirmed and new.meta.confirmed != (old and old.meta.confirmed)
    if old and old.role == "constraint" and old.status in IN_FORCE:
        if not new:
            yield "removed"
        elif new.role != "constraint" or new.status not in IN_FORCE:
            yield f"retired: it is now {new.status if new.role == 'constraint' else 'a ' + new.role}"
        else:
            yield from _edits(old, new)
    elif old and new and new.role == "constraint" and new.status in IN_FORCE:
        if old.role != "constraint":
            yield f"made a constraint: it was a {old.role}"
        elif old.status not in _NOT_YET or old.meta.confirmed:
            yield f"put back in force: it was {old.status}"
    if is_newly_confirmed and new and new.meta.confirmed:
        yield f"newly confirmed by {new.meta.confirmed.by}"


def _edits(old: Item, new: Item) -> Iterator[str]:
    """Of a constraint that is still in force."""
    was, now = old.meta, new.meta
    if old.meaning_hash != new.meaning_hash:
        yield "changed"
    if was.index != now.index:
        yield "put back in recall" if now.index else "taken out of recall"
    if was.confirmed and not now.confirmed:
        yield "no longer confirmed"
    if now.expires_at != was.expires_at:
        yield f"set to expire on {now.expires_at}" if now.expires_at else f"no longer expires on {was.expires_at}"
    if new.is_source_gone and not old.is_source_gone:
        yield "its source is gone"
    yield from (f"its {key} was changed" for key in _WATCHED_KEYS if getattr(was, key) != getattr(now, key))
    if was.enforce and was.enforce != now.enforce:
        yield "its check was changed"
