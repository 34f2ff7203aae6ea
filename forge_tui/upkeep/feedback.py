"""What an agent found when it used an item. That changes no item: it feeds the queue and the health figures."""

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.lifecycle import FEEDBACK
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.notes import new_note


def feedback(store: Snapshot, ref: str, verdict: str, why: str = "") -> Change:
    if verdict not in FEEDBACK:
        raise ForgeError("invalid", f'"{verdict}" is not a verdict.', did_you_mean(verdict, FEEDBACK))
    item = store.item(ref, (KNOWLEDGE,))
    what = "helped" if verdict == "helped" else f"was {verdict}"
    change = Change("note", f"record that {item.id} {what}", [item.id], why)
    if verdict != "refuted":  # Those are only counted, in this clone.
        return change
    # The team must hear of this, so it is a note. It stands until a person next takes a step on the item.
    return change.put(
        new_note(store, why or "No reason was given.", kind="refuted", item=item.id, steps=str(item.steps_taken))
    )
