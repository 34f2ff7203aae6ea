"""Removing knowledge for good: one item, or whatever is past its retention."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.text import digest, plural
from forge_tui.core.layout import (
    CONFLICTS,
    GOLDEN,
    INBOX,
    ITEM_AREAS,
    KNOWLEDGE,
    LOG,
    REJECTED,
    SKILLS,
    TASKS,
    area_of,
)
from forge_tui.core.model.ids import source_key
from forge_tui.core.model.item import Item, Record
from forge_tui.core.model.lifecycle import ID_LISTS, OBSERVATIONS
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict, GoldenCase, Note, Task
from forge_tui.core.model.views.upkeep_views import ForgetReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.guard import RECORDS
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.steps_beside import step_files
from forge_tui.operations.notes import new_note
from forge_tui.upkeep.left_in_git import left_in_git


def forget(store: Snapshot, ref: str | None, why: str) -> tuple[Change, ForgetReport]:
    """With no `ref`, apply the retention of the settings."""
    if not why.strip():
        raise ForgeError("no_reason", "Forgetting needs a reason.", "Say why: it is all that the tombstone keeps.")
    doomed = [_named(store, ref)] if ref else [*_past_retention(store)]
    ids = [record.meta.id for record in doomed]
    # The subject names no title: that may be the very thing to be forgotten.
    change = Change("forget", f"forget {ids[0] if len(ids) == 1 else plural(len(ids), 'record')}", ids, why)
    if not doomed:
        return change, {"removed": [], "history": "", "purge": None}
    change.delete(*doomed, *_copies(store, set(ids)))
    for item in (record for record in doomed if isinstance(record, Item)):
        if area_of(skill := item.meta.graduated_to or "") == SKILLS and store.read(skill) is not None:
            change.writes[skill] = None
        if item.meta.source and (store.location.root / item.meta.source.path).exists():
            change.warn(
                NoticeKind.KEPT, f"{item.meta.source.path} still has the text, and `import` would offer it again."
            )
    removed = sorted(change.writes)
    _unlink(store, change, set(ids))
    hashes = "".join(f"- {record.meta.id} {digest(record.doc.text)}\n" for record in doomed)
    tombstone = new_note(store, hashes, kind="tombstone", why=why)
    sources = [
        source_key(r.meta.source.path, r.meta.source.part) for r in doomed if isinstance(r, Item) and r.meta.source
    ]
    notes = [path for path in removed if area_of(path) == LOG]
    change.put(tombstone.with_fields(removed=notes or None, sources=sources or None))
    # The core takes an item's steps away with it.
    steps = [
        path for record in doomed if record.area == KNOWLEDGE for path in step_files(store.location, record.meta.id)
    ]
    return change, left_in_git(store.git, ids, sorted([*removed, *steps]))


def _named(store: Snapshot, ref: str) -> Record[Any]:
    # A colleague may have forgotten it already, which only hides this clone's copy.
    copies = {path: store.waiting.as_read[path] for path in store.waiting.hidden if path.endswith(f"/{ref}.md")}
    if copies and not store.is_taken(ref):
        store.assume(Change("forget", writes={**copies}))
    area = next((area for area in (LOG, TASKS) if store.is_taken(ref, (area,))), None)
    return store.find(RECORDS[area], ref, area) if area else store.item(ref, ITEM_AREAS)


def _copies(store: Snapshot, ids: set[str]) -> Iterator[Record[Any]]:
    """The records that hold an item's text, or are about nothing else."""
    yield from (i for i in store.all(Item, INBOX, REJECTED) if i.meta.candidate and i.meta.candidate.target in ids)
    yield from (c for c in store.all(Conflict, CONFLICTS) if any(side.id in ids for side in c.meta.sides.values()))
    yield from (note for note in store.all(Note, LOG) if note.meta.item in ids)
    yield from (case for case in store.all(GoldenCase, GOLDEN) if case.meta.expect and ids >= set(case.meta.expect))


def _unlink(store: Snapshot, change: Change, ids: set[str]) -> None:
    for case in store.all(GoldenCase, GOLDEN):
        if case.path not in change.writes and ids.intersection(case.meta.expect):
            change.put(case.with_fields(expect=[name for name in case.meta.expect if name not in ids]))
    for item in (item for item in store.all(Item, KNOWLEDGE) if item.path not in change.writes):
        links = {key: getattr(item.meta, key) for key in ID_LISTS if ids.intersection(getattr(item.meta, key))}
        if links:
            change.put(
                item.with_fields(**{key: [n for n in names if n not in ids] or None for key, names in links.items()})
            )


def _past_retention(store: Snapshot) -> Iterator[Record[Any]]:
    def is_past(kind: str, since: str) -> bool:
        try:
            return parse_date(since) + timedelta(days=store.config.retention[kind]) < store.now.date()
        except (KeyError, ValueError, OverflowError):  # With no retention or no date, it is kept.
            return False

    yield from (n for n in store.all(Note, LOG) if n.meta.kind in OBSERVATIONS and is_past("notes", n.meta.at))
    yield from (t for t in store.all(Task, TASKS) if t.meta.status == "done" and is_past("tasks", t.meta.at))
    yield from (i for i in store.all(Item, REJECTED) if i.meta.rejected and is_past("rejected", i.meta.rejected.at))
    for conflict in store.all(Conflict, CONFLICTS):
        ruling = conflict.meta.ruling
        if conflict.meta.status == "resolved" and ruling and is_past("conflicts", ruling.at):
            yield conflict
    yield from (
        i for i in store.all(Item, KNOWLEDGE) if i.meta.revisions and is_past(i.status, i.meta.revisions[-1].at)
    )
