"""What follows for the store when a pack's pin moves or goes."""

from forge_tui.core.layout import CONFLICTS, KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict, Side
from forge_tui.core.store.change import Change
from forge_tui.core.store.pack_overlay import copy_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.ruling import side_item
from forge_tui.gates.conflicts.scan import scan
from forge_tui.gates.likeness.statements import Statement
from forge_tui.operations.candidates import unconfirmed_warning


def with_consequences(store: Snapshot, change: Change) -> Change:
    was, now = store.config.packs, store.packs.pins
    moved = {name for name in was.keys() | now.keys() if was.get(name) != now.get(name)}
    known = {name for name in moved if name not in now or copy_of(store.location, name, now[name].commit).is_dir()}
    if not known:
        return change
    step = Change(change.op)
    _withdraw_conflicts(store, step, known)
    _unlink(store, step, known)
    change.absorb(step)
    store.assume(step)
    clashes, _ = scan(store, known)
    change.absorb(clashes)
    if clashes.ids:
        change.warn(NoticeKind.CONFLICT, f"It clashes with knowledge here: see {', '.join(clashes.ids)}.")
    change.warnings += unconfirmed_warning([item for item in store.all(Item, KNOWLEDGE) if item.pack in known])
    return change


def _is_gone(store: Snapshot, item_id: str, packs: set[str]) -> bool:
    return ":" in item_id and item_id.partition(":")[0] in packs and not store.is_taken(item_id, (KNOWLEDGE,))


def _withdraw_conflicts(store: Snapshot, step: Change, packs: set[str]) -> None:
    """Those over something that the pack no longer says. If its new wording clashes too, the scan raises that."""

    def is_outdated(side: Side) -> bool:
        if side.layer != "pack" or side.id.partition(":")[0] not in packs:
            return False
        return _is_gone(store, side.id, packs) or not Statement(store.item(side.id)).says(side.claim)

    for conflict in store.all(Conflict, CONFLICTS):
        if conflict.meta.status != "resolved" and any(map(is_outdated, conflict.meta.sides.values())):
            step.delete(conflict).warn(
                NoticeKind.SIDE_EFFECT, f"{conflict.meta.id} is withdrawn: the pack no longer says that."
            )
            deposits = (name for name, side in conflict.meta.sides.items() if side.layer == "deposit")
            step.put(*filter(None, (side_item(store, conflict, name) for name in deposits)))  # Into the inbox.


def _unlink(store: Snapshot, step: Change, packs: set[str]) -> None:
    """An item of ours whose only successor has gone is in force again, for a person to look at."""
    for item in (item for item in store.all(Item, KNOWLEDGE) if not item.pack):
        links = {key: getattr(item.meta, key) for key in ("superseded_by", "depends_on", "links")}
        gone = [other for others in links.values() for other in others if _is_gone(store, other, packs)]
        if not gone:
            continue
        fields = {
            key: [other for other in others if other not in gone] or None for key, others in links.items() if others
        }
        returns = item.status == "superseded" and item.meta.superseded_by and not fields["superseded_by"]
        doubted = returns or (item.status == "active" and set(gone) & set(item.meta.depends_on))
        why = f"{', '.join(gone)} is no longer in its pack"
        step.put(store.revised(item, "rollback", why, **fields, status="needs-review" if doubted else item.status))
        step.imported.add(item.path)
        if doubted:
            step.warn(NoticeKind.SIDE_EFFECT, f"{item.id} needs review: {why}.")
