"""Tying a question that found nothing to the item that answers it."""

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.recall.golden import save_case
from forge_tui.gates.recall.query import Question


def tie_question(store: Snapshot, question: str, ref: str) -> Change:
    item, cue = store.item(ref, (KNOWLEDGE,)), one_line(question)
    if item.pack:
        raise ForgeError("invalid", f"{item.id} belongs to a pack, whose text is read-only.", "Pick one of your own.")
    change = save_case(store, Question(cue, [], [], None), [item.path])
    change.subject, change.ids = f"tie a question to {item.id} {item.title}", [item.id, *change.ids]
    return change.put(store.revised(item, "cue", cue, cues=list(dict.fromkeys([*item.meta.cues, cue]))))
