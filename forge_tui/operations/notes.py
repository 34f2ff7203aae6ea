"""The daily log. Each note is a file of its own, so notes from two branches merge cleanly."""

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.dates import timestamp
from forge_tui.core.format.secrets import refuse_secrets
from forge_tui.core.layout import LOG, STORE, TASKS
from forge_tui.core.model.records import Note, Task
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot


def new_note(store: Snapshot, text: str, **fields: str) -> Note:
    day, _, time = timestamp(store.now).removesuffix("Z").partition("T")
    note_id = store.new_id("L", (LOG,))
    path = f"{STORE}/{LOG}/{day}/{time.replace(':', '')}-{note_id.partition('-')[2]}.md"
    return Note.build(path, {"id": note_id, "type": "note", **store.stamp, **fields}, text.strip() + "\n")


def note(store: Snapshot, text: str, task: str = "", failure: bool = False) -> Change:
    if not text.strip():
        raise ForgeError("empty", "The note is empty.", "Give its text.")
    refuse_secrets(text, "The note")
    if task and store.is_taken(task, (TASKS,)):
        task = store.find(Task, task, TASKS).meta.goal
    entry = new_note(store, text, task=task, kind="failure" if failure else "")
    return Change("note", f"note {entry.meta.id} in {entry.path}", [entry.meta.id]).put(entry)
