"""What every operation stands on: the place, the actor, the index and the transaction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from forge_tui.core.actor import Actor
from forge_tui.core.layout import Location
from forge_tui.core.model.config import Config, load_config
from forge_tui.core.model.ids import random_id
from forge_tui.core.model.overlay import Overlay
from forge_tui.core.model.views.write_views import Written
from forge_tui.core.user import User
from forge_tui.gates.recall.meaning import Meaning
from forge_tui.gates.recall.ranking import Staleness
from forge_tui.index.catalog import Catalog
from forge_tui.index.database import FILE_NAME, Index
from forge_tui.index.elsewhere import Elsewhere
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.index.store_files import CommittedFiles, WorktreeFiles
from forge_tui.sources.following.follower import Follower
from forge_tui.upkeep.reasons import reasons_for

if TYPE_CHECKING:
    from forge_tui.core.model.item import Item
    from forge_tui.core.store.change import Change
    from forge_tui.core.store.sitting import Sitting
    from forge_tui.core.store.snapshot import Snapshot
    from forge_tui.core.store.transaction import Operation
    from forge_tui.index.code_links.linker import Linker
    from forge_tui.language_model.model_client import LanguageModel

T = TypeVar("T")
Versions = dict[str, str] | None
"""The `version` that the caller saw, by the id or path that it passes. A later change refuses the write."""


class Foundation:
    def __init__(
        self,
        path: Path | str,
        actor: Actor,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        ids: Callable[[], str] = random_id,
        user: User | None = None,
    ) -> None:
        self.cwd = Path(path).resolve()
        self.location = Location.find(self.cwd)
        self.actor, self.clock, self._ids = actor, clock, ids
        self.user = user or User(None, {})
        self._sitting: Sitting | None = None

    @staticmethod
    def create_repository(path: Path) -> None:
        from forge_tui.core.git.repository import Git

        Git.init(path.resolve())

    @property
    def config(self) -> Config:
        return load_config(self.location)

    def require_person(self, op: str) -> None:
        """Refuse an agent now, before a front end asks it for input that the write would refuse."""
        from forge_tui.core.store.guard import require_allowed

        require_allowed(self._snapshot(), op)

    def begin_sitting(self) -> None:
        """From here on, this object's changes share one commit, for as long as it is the last and is nowhere else."""
        from forge_tui.core.store.sitting import Sitting

        self._sitting = Sitting()

    def watch(self) -> None:
        """Follow the files through the system's events, so that a read need not look at each."""
        from forge_tui.index.watch import Watcher

        self._index.watcher = self._index.watcher or Watcher(self.location)

    def close(self) -> None:
        if self._index.watcher:
            self._index.watcher.stop()
        self._index.watcher = None
        self._index.close()

    @cached_property
    def _index(self) -> Index:
        return Index(self._files, self.location.state_dir / FILE_NAME)

    @cached_property
    def _follower(self) -> Follower:
        return Follower(self.location)

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        return Elsewhere(self.location)

    @cached_property
    def _files(self) -> WorktreeFiles:
        return WorktreeFiles(self.location, self._follower, self._elsewhere)

    def _overlay(self) -> Overlay:
        """It needs no index, so that a write can ask too. A running process has one, and lists the files once."""
        if self._index.watcher and self.location.has_store:
            return self._index.read(lambda _: self._files.overlay)
        files = WorktreeFiles(self.location, self._follower, self._elsewhere)
        if self.location.has_store:
            files.listing()
        return files.overlay

    @cached_property
    def _linker(self) -> "Linker":
        from forge_tui.index.code_links.linker import Linker

        return Linker(self.location, self._index.files)

    @cached_property
    def _meaning(self) -> Meaning:
        return Meaning(self.location.state_dir)

    @property
    def _model(self) -> "LanguageModel | None":
        from forge_tui.language_model.model_client import configured_model

        return configured_model(self.user)

    def _reader(self, as_of: str | None = None) -> tuple[Index, Config, str]:
        """An index, the settings, and the day to judge expiry by."""
        self._recover()
        if as_of:
            files = CommittedFiles(self.location, as_of)
            return Index(files, None), self.config, files.day
        self.location.require_store()
        return self._index, self.config, self.clock().date().isoformat()

    def _recover(self) -> None:
        if (self.location.state_dir / "pending").exists():
            from forge_tui.core.store.transaction import recover_if_idle

            recover_if_idle(self.location)

    def _inspect(self, question: "Callable[[Snapshot], T]") -> T:
        """Read the files themselves. The index only says where they are."""
        from forge_tui.index.indexed_snapshot import IndexedSnapshot

        index = self._reader()[0]
        store = IndexedSnapshot(self.location, self.actor, self.clock(), self._ids)
        store.index, store.overlay = index, index.read(lambda _: self._files.overlay)
        return question(store)

    def _read(self, question: Callable[[Catalog], T]) -> T:
        return self._reader()[0].read(question)

    def _snapshot(self) -> "Snapshot":
        from forge_tui.core.store.snapshot import Snapshot

        store = Snapshot(self.location, self.actor, self.clock(), self._ids)
        store.overlay = self._overlay()
        return store

    def _verifying_snapshot(self, prints: Fingerprints) -> "Snapshot":
        from forge_tui.upkeep.verification import verification

        store = self._snapshot()
        store.verifier = lambda item: verification(store, item, prints)
        return store

    @contextmanager
    def _fingerprints(self) -> Iterator[Fingerprints]:
        prints = Fingerprints(self.location)
        try:
            yield prints
        finally:
            prints.save()

    def _write(self, op: str, operation: "Operation", dry_run: bool = False) -> Written:
        return self._write_and_report(op, lambda store: (operation(store), None), dry_run)[0]

    def _write_and_report(
        self, op: str, operation: "Callable[[Snapshot], tuple[Change, T]]", dry_run: bool = False
    ) -> tuple[Written, T]:
        """For an operation that has more to tell than what it changes."""
        from forge_tui.core.store.transaction import Writer, transact

        writer = Writer(self.actor.is_human, self.user.deposit_place, self._sitting)
        try:
            if self._index.watcher:  # A write must not go by an event that is still on its way.
                self._index.watcher.note_change()
            with self._fingerprints() as prints:
                return transact(self.location, lambda: self._verifying_snapshot(prints), op, operation, dry_run, writer)
        finally:
            if self._index.watcher:
                self._index.watcher.note_change()

    def _shortlist(self, item: "Item") -> dict[str, float]:
        from forge_tui.gates.likeness.nearest import shortlist

        return self._index.read(lambda catalog: shortlist(catalog, item, self.config.aliases))

    def _judge_named_code(self) -> None:
        """Recall and the tour go by these verdicts, and a recall has no time to reach them."""
        from forge_tui.upkeep.due import judge_named_code

        with self._fingerprints() as prints:
            self._read(lambda catalog: judge_named_code(catalog, prints, self._linker))

    def _staleness(self, catalog: Catalog, prints: Fingerprints, today: str) -> Staleness:
        return lambda view: reasons_for(catalog, prints, view, today, quotes=self.actor.is_human)

    def _paths(self, paths: Sequence[str]) -> list[str]:
        return [self.location.relative(path, self.cwd) for path in paths]
