"""The one way that the store is written: lock, re-read, validate, write, commit. All of it happens, or none."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import (
    KNOWLEDGE,
    Location,
    area_of,
    pack_of,
    require_portable,
)
from forge_tui.core.model.config import DepositPlace, load_config
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.views.write_views import Written
from forge_tui.core.store.applying import Writing, apply_or_tell, let_go, log_notices, recover
from forge_tui.core.store.as_files import as_files
from forge_tui.core.store.aside import put_aside, refs_lock, why_aside
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.commit_message import commit_message
from forge_tui.core.store.guard import check_change, require_allowed
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.sitting import Sitting
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.write_lock import write_lock

Operation = Callable[[Snapshot], Change]
Report = TypeVar("Report")


class Writer(NamedTuple):
    """What decides where a change goes."""

    is_human: bool
    place: DepositPlace | None = None
    """An agent's own choice, over the config's."""
    sitting: Sitting | None = None


def transact(
    location: Location,
    snapshot: Callable[[], Snapshot],
    op: str,
    operation: Callable[[Snapshot], tuple[Change, Report]],
    dry_run: bool,
    writer: Writer,
) -> tuple[Written, Report]:
    def checked() -> tuple[Snapshot, Change, Report]:
        store = snapshot()
        require_allowed(store, op)
        if op != "init" and not dry_run:
            location.require_store()
        change, report = operation(store)
        check_change(store, change)
        return store, change, report

    commit = None
    try:
        may_go_aside = not writer.is_human and op in POLICIES and location.has_store
        reason = why_aside(Git(location), load_config(location), op, writer.place) if may_go_aside else None
        if reason is not None:
            with refs_lock(location):
                store, change, report = checked()
                if change.writes and not dry_run:
                    _keep_aside(store, change, reason)
        else:
            with write_lock(location.state_dir) as lock, _ending_in_order():
                recover(location, lock)
                store, change, report = checked()
                meant = dict(change.writes)
                as_files(store, change)
                if (change.writes or change.adopts or change.undoes or change.unsticks) and not dry_run:
                    commit = apply_or_tell(Writing(store, lock, writer.sitting, meant), change)
                    let_go(store, change, meant)
                    _warn_if_a_hook_voided(store, change, meant)
                for saved in () if dry_run else Journal(location).take_notices():
                    change.warn(NoticeKind.KEPT, saved)
    except OSError as error:
        where = f" {error.filename}" if error.filename else ""
        fix = "Free some space or correct the permissions, and try again. Nothing was changed."
        raise ForgeError("cannot_write", f"Cannot write{where}: {error.strerror}.", fix) from None
    warnings = sentences_of(change.warnings)
    return {"ids": change.ids, "commit": commit, "subject": change.subject, "warnings": warnings}, report


def _keep_aside(store: Snapshot, change: Change, reason: str) -> None:
    for path in change.writes:
        require_portable(path)
    put_aside(store, change, commit_message([change], store.config.git_prefix, store.actor, os.urandom(6).hex()))
    if POLICIES[change.op].commit != "later":
        because = f", since {reason}" if reason else ""
        change.warn(NoticeKind.UNCOMMITTED, f"It is kept aside{because}, and is only in this clone so far.")


def _warn_if_a_hook_voided(store: Snapshot, change: Change, meant: dict[str, bytes | None]) -> None:
    for path, data in meant.items():
        if data and area_of(path) == KNOWLEDGE and b"confirmed" in data and not pack_of(path):
            with suppress(ForgeError):
                was, now = (Item.of(Document.from_bytes(d or b"", path)) for d in (data, store.packs.read(path)))
                if (was.confirmation, now.confirmation) == ("confirmed", "voided"):
                    why = f"A Git hook has rewritten {now.id}, which voids its confirmation. Confirm it again."
                    change.warnings.append(Notice(NoticeKind.UNCONFIRMED, why, [now.id]))


def recover_if_idle(location: Location, patience: float = 0) -> None:
    """For a read: finish or roll back what a killed process left, unless a live one is at work on it."""
    try:
        with write_lock(location.state_dir, patience) as lock, _ending_in_order():
            recover(location, lock)
            log_notices(location)
    except (ForgeError, OSError):
        return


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
