"""The one way that the store is written: lock, re-read, validate, write, commit. All of it happens, or none."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, TypeVar

from forge_tui.core.atomic_files import remove, write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line, plural, printable
from forge_tui.core.git.committer import CannotCommit, Committer
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFIG, LOG, STORE, TASKS, Location, area_of, pack_of, require_portable
from forge_tui.core.model.journal_entry import JournalEntry
from forge_tui.core.model.notices import NoticeKind, sentences_of
from forge_tui.core.model.views.write_views import Written
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.guard import check_change, check_file, require_allowed
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.write_lock import write_lock

Operation = Callable[[Snapshot], Change]
Report = TypeVar("Report")
_LISTED = 200
_SYNCED = 50


def transact(
    location: Location,
    snapshot: Callable[[], Snapshot],
    op: str,
    operation: Callable[[Snapshot], tuple[Change, Report]],
    dry_run: bool,
) -> tuple[Written, Report]:
    try:
        with write_lock(location.state_dir) as lock, _ending_in_order():
            _recover(location, lock)
            store = snapshot()
            require_allowed(store, op)
            if op != "init" and not dry_run:
                location.require_store()
            change, report = operation(store)
            check_change(store, change)
            for path in [path for path in change.writes if pack_of(path)]:
                change.writes[stance_path(path)] = store.packs.stance(path, change.writes.pop(path))
            for path, data in change.writes.items():
                if data is not None and not change.undoes and not os.path.lexists(location.root / path):
                    require_portable(path)
            wanted = (change.writes or change.adopts or change.undoes) and not dry_run
            commit = _apply_or_tell(store, change, lock) if wanted else None
            for saved in () if dry_run else Journal(location).take_notices():
                change.warn(NoticeKind.KEPT, saved)
    except OSError as error:
        where = f" {error.filename}" if error.filename else ""
        fix = "Free some space or correct the permissions, and try again. Nothing was changed."
        raise ForgeError("cannot_write", f"Cannot write{where}: {error.strerror}.", fix) from None
    return {
        "ids": change.ids,
        "commit": commit,
        "subject": change.subject,
        "warnings": sentences_of(change.warnings),
    }, report


def recover_if_idle(location: Location) -> None:
    """For a read: finish or roll back what a killed process left, unless a live one is at work on it."""
    try:
        with write_lock(location.state_dir, patience=0) as lock, _ending_in_order():
            _recover(location, lock)
            _log_notices(location)
    except (ForgeError, OSError):
        return


def _log_notices(location: Location) -> None:
    """For where there is no result to carry a warning. The next write repeats it."""
    for notice in Journal(location).notices():
        logging.getLogger(__name__).warning(printable(notice))


@contextmanager
def _ending_in_order() -> Iterator[None]:
    """SIGTERM and SIGHUP interrupt as Ctrl+C does, and end the process only once Git is in order."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # A closing terminal sends several, and the rest must not cut the rollback short.
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # Not so under nohup.
    try:
        for number in fatal:
            signal.signal(number, interrupt)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _apply_or_tell(store: Snapshot, change: Change, lock: IO[bytes]) -> str | None:
    """A failure names the edits that its rollback has saved aside."""
    try:
        return _apply(store, change, lock)
    except ForgeError as refusal:
        refusal.message = "\n".join([refusal.message, *Journal(store.location).take_notices()])
        raise
    except BaseException:
        _log_notices(store.location)
        raise


def _apply(store: Snapshot, change: Change, lock: IO[bytes]) -> str | None:
    timing, mode = POLICIES[change.op].commit, store.config.git_commit
    if timing == "with the merge":
        return _write(store, change, [], lock, to_stage=list(change.writes))
    waits = timing == "later" or (timing == "if possible" and mode == "curated") or mode is False
    paths = [] if waits and change.op != "commit" else _committable(store, change)
    try:
        if paths:
            _commit_waiting_files(store, change, paths, lock)
        return _write(store, change, paths, lock)
    except ForgeError as refusal:
        if timing != "if possible" or not (isinstance(refusal, CannotCommit) or refusal.code == "git"):
            raise
        change.warn(NoticeKind.UNCOMMITTED, f"Saved as an uncommitted file. {one_line(refusal.message, 300)}")
        return _write(store, change, [], lock)


def _committable(store: Snapshot, change: Change) -> list[str]:
    paths = [*change.writes, *change.adopts]
    if not paths:
        return []
    ignored = store.git.ignored([CONFIG, *paths])
    if ignored and (CONFIG not in ignored or change.op == "init"):
        change.warn(NoticeKind.UNCOMMITTED, f"Git ignores {min(ignored)}, so it is written but not committed.")
    return [path for path in paths if path not in ignored]


def _commit_waiting_files(store: Snapshot, change: Change, paths: list[str], lock: IO[bytes]) -> None:
    """Notes and task checkpoints get one commit of their own, ahead of the store's next."""
    status = store.git.status(STORE)
    if staged := next((path for path in paths if status.get(path) in ("MM", "AM", "MD")), None):
        why = f"{staged} has staged changes that differ from the file, and a commit would lose them."
        raise CannotCommit("staged", why, "Commit or unstage them, and try again.")
    if by_hand := [path for path in change.writes if path in paths and status.get(path, "").endswith("M")]:
        change.warn(NoticeKind.SIDE_EFFECT, f"Your uncommitted edit of {by_hand[0]} is part of this commit.")
    waiting = [
        path
        for path, state in status.items()
        if (area_of(path), state) in ((LOG, "??"), (TASKS, "??"), (TASKS, " M")) and path not in paths
        if _is_sound(store, path)
    ]
    if waiting:
        _write(store, Change("commit", f"record {plural(len(waiting), 'journal update')}"), waiting, lock)


def _is_sound(store: Snapshot, path: str) -> bool:
    try:
        return check_file(path, store.location.read_stored(path) or b"") is not None
    except ForgeError:
        return False


def _write(
    store: Snapshot, change: Change, to_commit: list[str], lock: IO[bytes], to_stage: Sequence[str] = ()
) -> str | None:
    # An agent's deposit may arrive at any moment, and must not be what a person's undo takes back.
    undoable = POLICIES[change.op].undoable and store.is_human
    entry = JournalEntry(os.urandom(6).hex(), change.op, change.subject, change.ids, undoable, change.undoes)
    entry.to_commit, entry.head = to_commit, store.git.commit_of("HEAD") if to_commit else None
    entry.to_stage = list(to_stage)
    journal, committer = Journal(store.location), Committer(store.git, lock, entry, store.config.git_hooks)
    try:
        journal.begin(entry, change.writes)
        for path, data in change.writes.items():
            if data is None:
                remove(store.location.stored(path))
            else:
                write_atomically(store.location.stored(path), data, durable=len(change.writes) <= _SYNCED)
        if to_stage:
            committer.stage()
        commit = committer.commit(_message(store, change, entry.id)) if to_commit else None
    except BaseException as error:
        if _recover(store.location, lock, crashed=False) and isinstance(error, ForgeError | OSError):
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
            journal.prune(journal.location.stored(path).parent)
    journal.finish(entry)


def _recover(location: Location, lock: IO[bytes], crashed: bool = True) -> bool:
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


def _message(store: Snapshot, change: Change, change_id: str) -> str:
    """Users' text is kept to single lines above the trailers, so that it cannot pass for one."""
    prefix = store.config.git_prefix.rstrip(": ")
    subject = one_line(f"{prefix}: {change.subject}" if prefix else change.subject, 72)
    details = [f"- {one_line(line, 96)}" for line in change.details[:_LISTED]]
    if len(change.details) > _LISTED:
        details.append(f"- and {len(change.details) - _LISTED} more")
    ids = change.ids[:_LISTED]
    trailers = [
        f"Forge-Op: {change.op}",
        *(f"Forge-Ids: {', '.join(ids[at : at + 8])}" for at in range(0, len(ids), 8)),
        f"Forge-Actor: {store.actor}",
        f"Forge-Change: {change_id}",
    ]
    why = f"Because: {one_line(change.why)}" if change.why.strip() else ""
    return printable("\n\n".join(filter(None, [subject, why, "\n".join(details), "\n".join(trailers)]))) + "\n"
