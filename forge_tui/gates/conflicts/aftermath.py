"""What a decision on a candidate means for the other conflicts that it is a side of."""

from forge_tui.core.layout import CONFLICTS, INBOX, REJECTED, STORE, area_of
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot


def with_aftermath(store: Snapshot, change: Change) -> Change:
    """A conflict ends with the rejection of a side. One whose side is accepted goes on, and the person is told."""
    decided = {path for path, data in change.writes.items() if data is None and area_of(path) == INBOX}
    for conflict in store.all(Conflict, CONFLICTS) if decided else ():
        if conflict.meta.status == "resolved" or conflict.path in change.writes:
            continue
        sides = [side.id for side in conflict.meta.sides.values() if f"{STORE}/{INBOX}/{side.id}.md" in decided]
        if rejected := [ref for ref in sides if change.writes.get(f"{STORE}/{REJECTED}/{ref}.md")]:
            ruling = {"how": "both", "dismissed": True, **store.stamp, "why": f"{rejected[0]} was rejected"}
            change.put(conflict.with_fields(status="resolved", ruling=ruling))
            change.warn(NoticeKind.SIDE_EFFECT, f"{conflict.meta.id} is closed, since {rejected[0]} is rejected.")
        elif sides:
            why = f"{conflict.meta.id} is still open, with {' and '.join(sides)} now in force."
            change.warn(NoticeKind.CONFLICT, why)
    return change
