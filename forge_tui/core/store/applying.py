"""Putting a checked change on the branch: its files, its commit, and putting both right after a failure or a crash."""

import logging
import os
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import IO, NamedTuple

from forge_tui.core.atomic_files import remove, write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line, plural, printable
from forge_tui.core.git.committer import CannotCommit, Committer
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import (
    CONFIG,
    CONFLICTS,
    INBOX,
    LOG,
    STORE,
    TASKS,
    Location,
    area_of,
)
from forge_tui.core.model.journal_entry import JournalEntry
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.waiting import ASIDE_REF, BASES
from forge_tui.core.store.as_files import as_files
from forge_tui.core.store.aside import ours_aside, take_away
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.commit_message import commit_message
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.guardian import guarded
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.sitting import Sitting
from forge_tui.core.store.snapshot import Snapshot

_SYNCED = 50


class Writing(NamedTuple):
    store: Snapshot
    lock: IO[bytes]
    sitting: Sitting | None
    records: Collection[str]
    """The paths that the operation wrote, which may since have become other files."""


def let_go(store: Snapshot, change: Change, paths: Collection[str]) -> None:
    """What has reached the branch need not wait aside any more. If this fails, the branch's files hide it."""
    purges, waiting = POLICIES[change.op].purges, store.waiting
    # A clashing edit is no part of what was written.
    done = [*(path for path in paths if path not in waiting.stuck), *change.unsticks]
    if purges:
        paths = {*paths, *waiting.hidden}
    elif store.location.is_on_default_branch:
        paths = {*done, *waiting.arrived}
    else:  # This branch may be thrown away. For as long as it is not, it hides these copies.
        paths = [p for p in done if area_of(p) not in (INBOX, CONFLICTS, LOG) or BASES + p in waiting.as_read]
    # The candidates that clashing edits became must outlast this branch too.
    offered = (path for path in change.writes if change.unsticks and area_of(path) == INBOX)
    copies = {path: change.writes[path] for path in offered if path not in waiting.as_read}
    if store.waiting.as_read.keys() & paths or (purges and store.location.mark_of(ASIDE_REF)):
        try:
            take_away(store, paths, purges, copies)
        except (ForgeError, OSError) as error:
            if purges:
                change.warn(NoticeKind.KEPT, f"A copy may still be on {ASIDE_REF}. {error}")


def apply_or_tell(writing: Writing, change: Change) -> str | None:
    """A failure names the edits that its rollback has saved aside."""
    store = writing.store
    try:
        return _apply(writing, change)
    except ForgeError as refusal:
        refusal.message = "\n".join([refusal.message, *Journal(store.location).take_notices()])
        raise
    except BaseException:
        log_notices(store.location)
        raise


def _apply(writing: Writing, change: Change) -> str | None:
    store = writing.store
    timing, mode = POLICIES[change.op].commit, store.config.git_commit
    if timing == "with the merge":
        return _write(writing, change, [], to_stage=list(change.writes))
    waits = timing == "later" or (timing == "if possible" and mode == "curated") or mode is False
    paths = [] if waits and change.op != "commit" else _committable(store, change)
    try:
        if paths:
            _commit_waiting_files(writing, change, paths)
        return _write(writing, change, paths)
    except ForgeError as refusal:
        if timing != "if possible" or not (isinstance(refusal, CannotCommit) or refusal.code == "git"):
            raise
        change.warn(NoticeKind.UNCOMMITTED, f"Saved as an uncommitted file. {one_line(refusal.message, 300)}")
        return _write(writing, change, [])


def _committable(store: Snapshot, change: Change) -> list[str]:
    paths = list(dict.fromkeys([*change.writes, *change.adopts]))
    if not paths:
        return []
    ignored = store.git.ignored([CONFIG, *paths])
    if ignored and (CONFIG not in ignored or change.op == "init"):
        change.warn(NoticeKind.UNCOMMITTED, f"Git ignores {min(ignored)}, so it is written but not committed.")
    return [path for path in paths if path not in ignored]


def _commit_waiting_files(writing: Writing, change: Change, paths: list[str]) -> None:
    """Notes and task checkpoints get one commit of their own, ahead of the store's next."""
    store = writing.store
    status = store.git.status(STORE)
    if staged := next((path for path in paths if status.get(path) in ("MM", "AM", "MD")), None):
        why = f"{staged} has staged changes that differ from the file, and a commit would lose them."
        raise CannotCommit("staged", why, "Commit or unstage them, and try again.")
    if by_hand := [path for path in change.writes if path in paths and _is_edit(status.get(path, ""))]:
        change.warn(NoticeKind.SIDE_EFFECT, f"Your uncommitted edit of {by_hand[0]} is part of this commit.")
    waiting = [
        path
        for path, state in status.items()
        if (area_of(path), state) in ((LOG, "??"), (TASKS, "??"), (TASKS, " M")) and path not in paths
        if _is_sound(store, path)
    ]
    is_a_persons = store.is_human and not POLICIES[change.op].purges
    aside = {
        p: store.waiting.files[p]
        for p in ours_aside(store)
        if is_a_persons and p not in writing.records and _needs_no_decision(store, p)
    }
    if waiting or aside:
        journal = Change("commit", f"record {plural(len({*waiting, *aside}), 'journal update')}", writes=dict(aside))
        as_files(store, journal)
        _write(writing, journal, _committable(store, replace(journal, adopts=waiting)))
        let_go(store, journal, aside)


def _is_edit(state: str) -> bool:
    return "M" in state or state == "A "


def _needs_no_decision(store: Snapshot, path: str) -> bool:
    """Of what is aside: notes, tasks, proposed rules, and what the settings or a rule have accepted."""
    try:
        record = check_file(path, data) if (data := store.waiting.files[path]) else None
    except ForgeError:
        return False
    return record.meta.status == "resolved" if isinstance(record, Conflict) else not (record and record.area == INBOX)


def _is_sound(store: Snapshot, path: str) -> bool:
    try:
        return check_file(path, store.location.read_stored(path) or b"") is not None
    except ForgeError:
        return False


def _write(writing: Writing, change: Change, to_commit: list[str], to_stage: Sequence[str] = ()) -> str | None:
    with guarded(writing.store.location) if to_commit or to_stage else nullcontext():
        return _write_journaled(writing, change, to_commit, to_stage)


def _write_journaled(writing: Writing, change: Change, to_commit: list[str], to_stage: Sequence[str]) -> str | None:
    store, lock, sitting, _ = writing
    # An agent's deposit may arrive at any moment, and must not be what a person's undo takes back.
    undoable = POLICIES[change.op].undoable and store.is_human
    entry = JournalEntry(os.urandom(6).hex(), change.op, change.subject, change.ids, undoable, change.undoes)
    entry.to_commit, entry.head = to_commit, store.git.commit_of("HEAD") if to_commit else None
    entry.to_stage = list(to_stage)
    journal, committer = Journal(store.location), Committer(store.git, lock, entry, store.config.git_hooks)
    try:
        was_aside = set(store.waiting.aside).intersection(change.writes) if undoable else set()
        journal.begin(entry, change.writes, {path: data for path in was_aside if (data := store.waiting.files[path])})
        for path, data in change.writes.items():
            if data is None:
                remove(store.location.written(path))
            else:
                write_atomically(store.location.written(path), data, durable=len(change.writes) <= _SYNCED)
        if to_stage:
            committer.stage()
        commit = _commit(store, committer, change, sitting or Sitting()) if to_commit else None
    except BaseException as error:
        if recover(store.location, lock, crashed=False) and isinstance(error, ForgeError | OSError):
            commit = committer.made()  # Git can fail after it has moved the branch.
            if to_commit and not commit:
                change.warn(
                    NoticeKind.UNCOMMITTED,
                    "No commit was made for this change, and another holds it. See `git status`.",
                )
            return commit
        raise
    if undoable and commit:
        journal.note_reformatting(entry)
    _finish(journal, entry)
    return commit


def _finish(journal: Journal, entry: JournalEntry) -> None:
    if POLICIES[entry.op].purges:
        journal.purge(entry.ids, list(entry.after))
        for path in entry.after:  # A skill's folder is named after its item.
            journal.prune(journal.location.written(path).parent)
    journal.finish(entry)


def recover(location: Location, lock: IO[bytes], crashed: bool = True) -> bool:
    """Finish or roll back the change that is under way. True if it stands."""
    journal = Journal(location)
    if not journal.pending.exists():
        return False
    entry = journal.unfinished()
    if entry is None:
        journal.abandon()
    elif (committer := Committer(Git(location), lock, entry)).recover():
        _finish(journal, entry)
        return True
    else:
        journal.roll_back(entry, committer.committed_since(), crashed)
    return False


def _commit(store: Snapshot, committer: Committer, change: Change, sitting: Sitting) -> str | None:
    """What is forgotten must not live on in a later message, so that ends a sitting's commit."""
    entry, is_apart = committer.entry, POLICIES[change.op].purges
    if is_apart or not sitting.goes_on(store.git, entry.head):
        sitting.commit, sitting.changes = None, {}
    changes = sitting.with_change(change, entry.id)
    message = commit_message([*changes.values()] or [change], store.config.git_prefix, store.actor, entry.id)
    commit = committer.commit(message, in_place_of=sitting.commit)
    if commit and not is_apart:
        sitting.commit, sitting.branch, sitting.changes = commit, store.location.branch, changes
    return commit


def log_notices(location: Location) -> None:
    """For where there is no result to carry a warning. The next write repeats it."""
    for notice in Journal(location).notices():
        logging.getLogger(__name__).warning(printable(notice))
