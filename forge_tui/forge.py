"""The public API, and the only door for front ends. Each method is one operation, and imports what it needs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from forge_tui.core.actor import Actor
from forge_tui.core.config import Config, load_config
from forge_tui.core.errors import Json, Problem
from forge_tui.core.ids import random_id
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE, Location
from forge_tui.gates import browse, budget
from forge_tui.gates.meaning import Meaning
from forge_tui.gates.query import Question
from forge_tui.gates.recall import Staleness, recall
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.database import FILE_NAME, Index
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.index.sources import CommittedFiles, WorktreeFiles
from forge_tui.upkeep import usage
from forge_tui.upkeep.reasons import reasons_for

if TYPE_CHECKING:
    from forge_tui.core.item import Item
    from forge_tui.core.snapshot import Snapshot
    from forge_tui.core.transaction import Operation
    from forge_tui.sources.discovery import Found

T = TypeVar("T")
Versions = dict[str, str] | None
"""The `version` that the caller saw, by the id or path that it passes. A later change refuses the write."""


class Forge:
    """One repository's store. A refusal is a `ForgeError`. A write returns ids, commit, subject and warnings."""

    def __init__(
        self,
        path: Path | str,
        actor: Actor,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        ids: Callable[[], str] = random_id,
    ) -> None:
        self.cwd = Path(path).resolve()
        self.location = Location.find(self.cwd)
        self.actor, self.clock, self._ids = actor, clock, ids

    @staticmethod
    def create_repository(path: Path) -> None:
        from forge_tui.core.git import Git

        Git.init(path.resolve())

    # Reading

    @property
    def config(self) -> Config:
        return load_config(self.location)

    def recall(
        self,
        text: str = "",
        files: Sequence[str] = (),
        symbols: Sequence[str] = (),
        scope: str | None = None,
        limit: int | None = None,
        *,
        explain: bool = False,
        diff: str | None = None,
        tokens: int | None = None,
        as_of: str | None = None,
    ) -> Json:
        """The few items that bear on a task, or none."""
        question = self._question(text, files, symbols, scope, diff)
        index, config, today = self._reader(as_of)
        most, meaning = limit or config.recall_limit, None if as_of else self._meaning
        with self._fingerprints() as prints:
            # Today's code says nothing about the store as it was.
            stale: Staleness = (lambda c, view: []) if as_of else (lambda c, view: reasons_for(c, prints, view, today))
            answer = index.read(lambda c: recall(c, config, question, today, most, explain, meaning, stale))
        if not (explain or as_of):  # Those are somebody trying it out.
            usage.record_recall(self.location, question.text, answer)
        return budget.fit_recall(answer, tokens)

    def map(self, scope: str | None = None, *, tokens: int | None = None, as_of: str | None = None) -> Json:
        index, config, today = self._reader(as_of)
        return budget.fit_map(index.read(lambda c: browse.overview(c, config, today, scope)), tokens)

    def show(
        self, ref: str, section: str | None = None, *, tokens: int | None = None, as_of: str | None = None
    ) -> Json:
        index = self._reader(as_of)[0]
        return budget.fit_item(index.read(lambda c: browse.show(c, index.files, ref, section)), tokens)

    def items(self, role: str | None = None, scope: str | None = None, status: str | None = None) -> Json:
        return self._read(lambda c: browse.as_items(c, browse.listing(c, KNOWLEDGE, role, scope, status)))

    def inbox(self) -> Json:
        return self._read(lambda c: browse.as_items(c, browse.listing(c, INBOX, None, None, None)))

    def search(self, text: str, limit: int = 20) -> Json:
        from forge_tui.index.search import search

        return self._read(lambda c: browse.as_items(c, search(c, text, limit)))

    def rows(self, *areas: str) -> list[Row]:
        """A light row for each record, for long lists."""
        return self._read(lambda catalog: catalog.rows(*areas))

    def problems(self) -> list[Problem]:
        """The files that cannot be read."""
        return self._read(Catalog.problems)

    def revision(self) -> int:
        """A number that changes whenever the store does."""
        return int(self._read(lambda catalog: catalog.meta("revision")))

    def history(self, ref: str | None = None, limit: int = 50) -> Json:
        from forge_tui.core.history import history

        return self._inspect(lambda store: history(store, ref, limit))

    def editable(self, ref: str) -> Json:
        """`text` to give to an editor, its `version` to pass back to `edit`, and what an update is compared with."""
        from forge_tui.core.editing import editable

        return self._inspect(lambda store: editable(store, ref))

    def rebased(self, ref: str, started_from: str, typed: str) -> Json:
        """As `editable`, for an edit that another change overtook: `merged` has both."""
        from forge_tui.core.editing import rebased

        return self._inspect(lambda store: rebased(store, ref, started_from, typed))

    def dossier(self, ref: str) -> Json:
        """A candidate's cited code, cautions and nearest items."""
        from forge_tui.gates.deposit.triage import dossier

        return self._inspect(lambda store: dossier(store, ref, self._shortlist))

    def conflicts(self, everything: bool = False) -> Json:
        from forge_tui.gates.conflicts import reading

        return self._inspect(lambda store: reading.conflicts(store, everything))

    def conflict(self, ref: str) -> Json:
        from forge_tui.gates.conflicts import reading

        return self._inspect(lambda store: reading.conflict(store, ref))

    def merge_draft(self, ref: str) -> str:
        """A text to start from when merging a conflict's sides."""
        from forge_tui.gates.conflicts import reading

        return self._inspect(lambda store: reading.draft(store, ref))

    def rules(self) -> Json:
        from forge_tui.gates.conflicts import reading

        return self._inspect(reading.rules)

    def template(self, role: str, scope: str = "project") -> str:
        from forge_tui.core.editing import template

        return template(role, scope)

    def evaluate(self) -> Json:
        """Run the golden questions."""
        from forge_tui.gates.golden import evaluate

        index, config, today = self._reader()
        return index.read(lambda catalog: evaluate(catalog, config, today, self._meaning))

    def semantic(
        self, on: bool | None = None, model: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> Json:
        """Turn recall by meaning on or off, or say how it stands. Turning it on fetches a model, unless given one."""
        self.location.require_store()
        if on is not None:
            self.require_person("semantic")
            self._meaning.switch(on, (self.cwd / model).resolve() if model else None)
        return self._read(lambda catalog: self._meaning.status(catalog, progress))

    def due(self, owner: str | None = None, reason: str | None = None, snoozed: bool = False) -> Json:
        """The items that need a look, most urgent first, each with its `reasons`."""
        from forge_tui.upkeep.due import due, narrowed

        index, config, today = self._reader()
        with self._fingerprints() as prints:
            return {"items": narrowed(index.read(lambda c: due(c, prints, config, today, snoozed)), owner, reason)}

    def staleness(self, ref: str) -> list[Json]:
        """The reasons for which recall would mark one item stale."""
        index, _, today = self._reader()
        with self._fingerprints() as prints:
            return index.read(lambda c: reasons_for(c, prints, c.view(c.find(ref, ITEM_AREAS).number), today))

    def worktree_mark(self) -> str:
        from forge_tui.gates.changes import worktree_mark

        return worktree_mark(self.location)

    def drift(self, item: Json) -> list[Json]:
        """For an item that `due` gave: its code then and now, and the commits between."""
        from forge_tui.upkeep.drift import drift

        return drift(self.location, item)

    def check(self, base: str | None = None) -> Json:
        """What is wrong with the store. With `base`, also what the branch has done since it left that commit."""
        from forge_tui.upkeep.branch import against_base
        from forge_tui.upkeep.checks import check
        from forge_tui.upkeep.owners import Owners

        due, owners = self.due(snoozed=True)["items"], Owners(self.location, self.config)
        branch = self._inspect(lambda store: against_base(store, base)) if base else {}
        with self._fingerprints() as prints:
            return self._read(lambda catalog: check(catalog, prints, owners, due, branch))

    def health(self) -> Json:
        from forge_tui.upkeep.health import health

        due = self.due()["items"]
        return self._read(lambda catalog: health(catalog, self.location, due, self.clock().date()))

    def discover(self) -> "list[Found]":
        """What `import_documents` would read if it were given no path."""
        from forge_tui.sources.discovery import discover

        return discover(self.location)

    # Writing

    def require_person(self, op: str) -> None:
        """Refuse an agent now, before a front end asks it for input that the write would refuse."""
        from forge_tui.core.guard import require_allowed

        require_allowed(self._snapshot(), op)

    def init(self) -> Json:
        from forge_tui.core.housekeeping import init

        return self._write("init", init)

    def import_documents(
        self,
        paths: Sequence[str] = (),
        accept: bool = False,
        status: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> Json:
        from forge_tui.sources.importer import import_documents

        named = self._paths(paths)
        return self._write("import", lambda s: import_documents(s, named, accept, status, progress), dry_run)

    def deposit(
        self, deposit: str | Json, dry_run: bool = False, note: bool = False, name: str = "The deposit"
    ) -> Json:
        """Offer knowledge. With `note`, a skipped deposit leaves its text in the daily log."""
        from forge_tui.gates.deposit import gate

        return self._write("deposit", lambda store: gate.deposit(store, deposit, name, self._shortlist, note), dry_run)

    def note(self, text: str, task: str = "") -> Json:
        from forge_tui.core.notes import note

        return self._write("note", lambda store: note(store, text, task))

    def merge_into(self, ref: str, target: str, version: str | None = None) -> Json:
        from forge_tui.gates.deposit.triage import merge_into

        return self._write("edit", lambda store: merge_into(store, ref, target, version))

    def accept_part(self, ref: str, dropped: Collection[int], compared: list[str], confirm: bool = False) -> Json:
        """Accept an update without some hunks of the `compared` texts that `editable` gave."""
        from forge_tui.gates.deposit.triage import accept_part

        return self._write("accept", lambda store: accept_part(store, ref, dropped, compared, confirm))

    def scan_conflicts(self, dry_run: bool = False) -> Json:
        from forge_tui.gates.conflicts.scan import scan

        return self._write("scan", scan, dry_run)

    def resolve(
        self,
        ref: str,
        how: str,
        why: str,
        *,
        keep: str = "",
        text: str = "",
        when: dict[str, dict[str, str]] | None = None,
        confirm: bool = False,
        version: str | None = None,
        dry_run: bool = False,
    ) -> Json:
        """Rule on a conflict. `how` is keep, merge, both or defer. `effects` says what follows."""
        from forge_tui.gates.conflicts.ruling import Ruling, resolve

        ruling = Ruling(how, why, keep, text, when, confirm)
        return self._write("resolve", lambda store: resolve(store, ref, ruling, version), dry_run)

    def propose_rule(
        self,
        conflict: str | None = None,
        prefer: str | None = None,
        kind: str | None = None,
        role: str | None = None,
        scope: str | None = None,
        why: str = "",
    ) -> Json:
        from forge_tui.gates.conflicts.stages import propose

        when = {"kind": kind, "role": role, "scope": scope}
        return self._write("rule-propose", lambda store: propose(store, prefer, when, conflict, why))

    def advance_rule(self, step: str, ref: str, why: str = "", share: int | None = None) -> Json:
        """`review`, `eval`, `canary`, `merge` or `rollback`."""
        from forge_tui.gates.conflicts.stages import advance

        return self._write("rule", lambda store: advance(store, step, ref, why, share))

    def new(self, role: str, text: str, accept: bool | None = False, why: str = "", name: str = "The text") -> Json:
        from forge_tui.core.editing import new

        return self._write("new", lambda store: new(store, role, text, name, accept, why))

    def edit(
        self,
        ref: str,
        text: str | None = None,
        settings: dict[str, str] | None = None,
        why: str = "",
        version: str | None = None,
        name: str = "The text",
    ) -> Json:
        from forge_tui.core.editing import edit

        return self._write("edit", lambda store: edit(store, ref, text, settings, why, version, name))

    def accept(self, refs: Sequence[str], why: str = "", versions: Versions = None, confirm: bool = False) -> Json:
        from forge_tui.core.candidates import accept

        return self._write("accept", lambda store: accept(store, refs, why, versions, confirm))

    def reject(self, refs: Sequence[str], why: str, versions: Versions = None) -> Json:
        from forge_tui.core.candidates import reject

        return self._write("reject", lambda store: reject(store, refs, why, versions))

    def confirm(self, refs: Sequence[str], why: str = "", versions: Versions = None) -> Json:
        from forge_tui.core.curation import confirm

        return self._write("confirm", lambda store: confirm(store, refs, why, versions))

    def review(self, refs: Sequence[str], why: str = "", versions: Versions = None) -> Json:
        from forge_tui.core.curation import review

        return self._write("review", lambda store: review(store, refs, why, versions))

    def move(self, name: str, refs: Sequence[str], why: str = "", versions: Versions = None) -> Json:
        """`propose`, `flag`, `expire`, `archive` or `restore`."""
        from forge_tui.core.curation import move

        return self._write(name, lambda store: move(store, name, refs, why, versions))

    def supersede(self, old: str, new: str, why: str = "") -> Json:
        from forge_tui.core.curation import supersede

        return self._write("supersede", lambda store: supersede(store, old, new, why))

    def save_golden(
        self,
        text: str,
        files: Sequence[str],
        expect: Sequence[str],
        symbols: Sequence[str] = (),
        scope: str | None = None,
    ) -> Json:
        from forge_tui.gates.golden import save_case

        question = self._question(text, files, symbols, scope)
        return self._write("golden", lambda store: save_case(store, question, expect))

    def snooze(self, refs: Sequence[str], days: int = 14, why: str = "", versions: Versions = None) -> Json:
        from forge_tui.upkeep.tending import snooze

        return self._write("snooze", lambda store: snooze(store, refs, days, why, versions))

    def feedback(self, ref: str, verdict: str, why: str = "") -> Json:
        from forge_tui.upkeep.feedback import feedback

        return self._write("note", lambda store: feedback(store, ref, verdict, why))

    def graduate(self, ref: str, how: str, value: str = "", why: str = "") -> Json:
        """`how` is forbid or require, with a pattern; skill; or to, with the place of a test or a lint rule."""
        from forge_tui.upkeep.graduation import graduate

        return self._write("graduate", lambda store: graduate(store, ref, how, value, why))

    def forget(self, ref: str | None, why: str, dry_run: bool = False) -> Json:
        """Remove an item and its copies, or with no id, whatever is past its retention."""
        from forge_tui.upkeep.forgetting import forget

        result = self._write("forget", lambda store: forget(store, ref, why), dry_run)
        if result["removed"] and not dry_run:
            self._index.discard()
            self._meaning.discard()
            usage.drop_usage(self.location, set(result["ids"]))
        return result

    def reanchor(self) -> Json:
        """Follow every anchor whose file has moved."""
        from forge_tui.upkeep.tending import reanchor

        with self._fingerprints() as prints:
            return self._write("reanchor", lambda store: reanchor(store, self.due(snoozed=True)["items"], prints))

    def anchor_mentions(self, refs: Sequence[str], versions: Versions = None) -> Json:
        from forge_tui.upkeep.tending import anchor_mentions

        with self._fingerprints() as prints:
            return self._write("anchor", lambda store: anchor_mentions(store, refs, prints, versions))

    def undo(self, skip: bool = False) -> Json:
        from forge_tui.core.housekeeping import undo

        return self._write("undo", lambda store: undo(store, skip))

    def commit(self, why: str = "") -> Json:
        from forge_tui.core.housekeeping import commit_waiting

        return self._write("commit", lambda store: commit_waiting(store, why))

    # A running process

    def watch(self) -> None:
        """Follow the files through the system's events, so that a read need not look at each."""
        from forge_tui.index.watch import Watcher

        self._index.watcher = self._index.watcher or Watcher(self.location)

    def close(self) -> None:
        if self._index.watcher:
            self._index.watcher.stop()
        self._index.watcher = None
        self._index.close()

    # Wiring

    @cached_property
    def _index(self) -> Index:
        return Index(WorktreeFiles(self.location), self.location.state_dir / FILE_NAME)

    @cached_property
    def _meaning(self) -> Meaning:
        return Meaning(self.location.state_dir)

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
            from forge_tui.core.transaction import recover_if_idle

            recover_if_idle(self.location)

    def _inspect(self, question: "Callable[[Snapshot], T]") -> T:
        """Read the files themselves, and not the index."""
        self._recover()
        self.location.require_store()
        return question(self._snapshot())

    def _read(self, question: Callable[[Catalog], T]) -> T:
        return self._reader()[0].read(question)

    def _snapshot(self) -> "Snapshot":
        from forge_tui.core.snapshot import Snapshot

        return Snapshot(self.location, self.actor, self.clock(), self._ids)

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

    def _write(self, op: str, operation: "Operation", dry_run: bool = False) -> Json:
        from forge_tui.core.transaction import transact

        try:
            if self._index.watcher:  # A write must not go by an event that is still on its way.
                self._index.watcher.note_change()
            with self._fingerprints() as prints:
                return transact(self.location, lambda: self._verifying_snapshot(prints), op, operation, dry_run)
        finally:
            if self._index.watcher:
                self._index.watcher.note_change()

    def _shortlist(self, item: "Item") -> list[str]:
        from forge_tui.gates.likeness.nearest import shortlist

        return self._index.read(lambda catalog: shortlist(catalog, item))

    def _paths(self, paths: Sequence[str]) -> list[str]:
        return [self.location.relative(path, self.cwd) for path in paths]

    def _question(
        self, text: str, files: Sequence[str], symbols: Sequence[str], scope: str | None, diff: str | None = None
    ) -> Question:
        question = Question(text.encode("utf-8", "replace").decode(), self._paths(files), symbols, scope)
        if diff:
            from forge_tui.gates.changes import with_changes

            return with_changes(question, self.location, diff)
        return question
