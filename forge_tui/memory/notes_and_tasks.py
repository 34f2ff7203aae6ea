"""Notes and tasks as the index has them. A hook asks for these, so no file is parsed."""

from forge_tui.core.layout import LOG, TASKS
from forge_tui.core.model.views.memory_views import LogEntry
from forge_tui.core.model.views.record_views import NoteView, TaskList, TaskView
from forge_tui.index.catalog import Catalog


def outcomes(catalog: Catalog, note_id: str) -> list[str]:
    """The candidates and items that were made of a note."""
    return sorted(item_id for item_id, _ in catalog.keyed("from_note", [note_id.casefold()]))


def log_entry(catalog: Catalog, ref: str) -> LogEntry:
    note = catalog.record(catalog.find(ref, (LOG,)).number, NoteView)
    return {**note, "became": outcomes(catalog, note["id"])}


def task_list(catalog: Catalog, everything: bool) -> TaskList:
    tasks = (catalog.record(row.number, TaskView) for row in catalog.rows(TASKS) if everything or row.status == "open")
    return {"items": sorted(tasks, key=lambda task: (task["at"], task["id"]), reverse=True)}
