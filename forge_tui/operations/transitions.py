"""Operations that move items through the lifecycle."""

from collections.abc import Sequence

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, PLAIN_MOVES, status_after
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot

Versions = dict[str, str] | None


def require_accepted(item: Item, action: str) -> Item:
    if item.area != KNOWLEDGE:
        raise ForgeError("candidate", f"Cannot {action} {item.id}: it is a candidate.", "Accept or reject it first.")
    return item


def require_complete(item: Item) -> Item:
    if item.missing_sections:
        raise ForgeError(
            "incomplete",
            f"{item.id} is not complete: it lacks {', '.join(item.missing_sections)}.",
            f"Fill that in with `forge-memory edit {item.id}`.",
        )
    return item


def moved(store: Snapshot, item: Item, move: str, why: str = "", **fields: object) -> Item:
    status = status_after(move, item.id, require_accepted(item, move).status)
    return store.revised(item, move, why, status=status, **fields)


def move(store: Snapshot, name: str, refs: Sequence[str], why: str = "", versions: Versions = None) -> Change:
    """Any move that changes nothing but the status."""
    if name not in PLAIN_MOVES:
        raise ForgeError("invalid", f'"{name}" is not a plain move.', did_you_mean(name, PLAIN_MOVES))
    return change_of(name, [moved(store, item, name, why) for item in store.items(refs, versions)], why)


def review(store: Snapshot, refs: Sequence[str], why: str = "", versions: Versions = None) -> Change:
    """Record that items are still true. A date that has passed has then done its job."""
    today, reviewed = store.now.date(), []
    for item in store.items(refs, versions):
        if item.status == "graduated":  # It stays as it is, and only its code is vouched for again.
            reviewed.append(store.verified(store.revised(item, "review", why, snoozed_until=None)))
            continue
        dates = {"review_at": item.meta.review_at, "expires_at": item.meta.expires_at}
        passed = dict.fromkeys(key for key, day in dates.items() if day and day <= today)
        reviewed.append(
            store.verified(require_complete(moved(store, item, "review", why, snoozed_until=None, **passed)))
        )
    return change_of("review", reviewed, why)


def confirmed(store: Snapshot, item: Item, why: str = "") -> Item:
    if item.role != "constraint":
        raise ForgeError("not_a_constraint", f"{item.id} is a {item.role}.", "Only constraints are confirmed.")
    require_complete(require_accepted(item, "confirm"))
    return store.revised(
        item, "confirm", why, confirmed=store.stamp | {"hash": item.meaning_hash, "rendered": item.rendered_hash}
    )


def confirm(store: Snapshot, refs: Sequence[str], why: str = "", versions: Versions = None) -> Change:
    """Record that a person stands behind constraints as they read now."""
    items = store.items(refs, versions)
    change = change_of(
        "confirm", items, why, [confirmed(store, i, why) for i in items if i.confirmation != "confirmed"]
    )
    for item in items:
        if item.status not in IN_FORCE:
            change.warn(NoticeKind.NOT_RECALLED, f"{item.id} is {item.status}, so recall does not give it.")
    return change


def replaced(store: Snapshot, old: Item, new: Item, why: str) -> tuple[Item, Item]:
    if old.path == new.path:
        raise ForgeError("cycle", f"{old.id} cannot supersede itself.", "Name the item that replaces it.")
    if require_accepted(new, "supersede with").status not in IN_FORCE:
        raise ForgeError(
            "not_in_force", f"{new.id} is {new.status}, so it cannot replace {old.id}.", "Accept it first."
        )
    return (
        moved(store, old, "supersede", why, superseded_by=[*dict.fromkeys([*old.meta.superseded_by, new.id])]),
        store.revised(new, "replace", why, supersedes=[*dict.fromkeys([*new.meta.supersedes, old.id])]),
    )


def supersede(store: Snapshot, old_ref: str, new_ref: str, why: str = "") -> Change:
    old, new = replaced(store, store.item(old_ref), store.item(new_ref), why)
    return Change("supersede", f"supersede {old.id} with {new.id} {new.title}", [old.id, new.id], why).put(old, new)
