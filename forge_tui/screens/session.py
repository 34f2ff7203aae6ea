"""The workbench's hold on the store: its rows as last seen, and a queue of writes that run off the UI thread."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from textual.app import App
from textual.notifications import SeverityLevel

from forge_tui.api.browsing import Listing
from forge_tui.core.errors import ForgeError, Problem
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import printable
from forge_tui.core.layout import CONFLICTS
from forge_tui.core.model.views.conflict_views import UnmergedFile
from forge_tui.core.model.views.upkeep_views import DueItem, StatusPart
from forge_tui.core.model.views.write_views import Written
from forge_tui.forge import Forge
from forge_tui.index.catalog import EMPTY_SKELETON, Row
from forge_tui.screens.background import in_background
from forge_tui.screens.lookout.due_lookout import Lookout
from forge_tui.screens.lookout.link_finder import LinkFinder
from forge_tui.screens.trail import Trail

READ_ONLY = "The tour is read-only. Run `forge-memory` to make changes."
_LARGE = 1_000
_UNREADABLE = -1
"""The revision of a store that cannot be read."""

W = TypeVar("W", bound=Written)


def _as_row(file: UnmergedFile) -> Row:
    return Row(
        number=0, path=file["path"], area=CONFLICTS, id=file["id"], role="", status="open", title=file["title"],
        summary="", scope=(), withheld="", kind="git", expires_at="", version=file["version"], date="",
    )  # fmt: skip


class Session:
    def __init__(self, app: App[Any], forge: Forge, keys: Mapping[str, str], read_only: bool = False) -> None:
        self.app, self.forge, self.keys, self.read_only = app, forge, keys, read_only
        self.slow, apart, linking = (Forge(forge.cwd, forge.actor, forge.clock, user=forge.user) for _ in range(3))
        """For reads that take long. With a connection of its own, it keeps no key waiting."""
        self.lookout = Lookout(app, apart, lambda: bool(self.writing), self._take_due, self._take_status)
        self.links, self._linked_at = LinkFinder(app, linking, self.lookout), ""
        self.on_change: Callable[[], None] = lambda: None
        self.problems: list[Problem] = []
        self._by_id: dict[str, Row] | None = None
        self.is_painted = asyncio.Event()
        """Threads share one processor, so none is started before the first frame is out."""
        self.due: dict[str, DueItem] = {}
        """By path, most urgent first."""
        self.waiting: dict[str, StatusPart] = {}
        """The parts of the status that have something to say, by name."""
        self.places: dict[str, str] = {}
        """By path, where each record waits that this branch has no file for."""
        self.unmerged: dict[str, UnmergedFile] = {}
        self._git_index_written = 0
        self.edition = 0
        """It moves whenever the rows or the due queue do."""
        self.trail = Trail()
        self.reasons: dict[str, str] = defaultdict(str)
        """The last one given for each kind of decision, to offer again."""
        self.heading = self.status = ""
        self.writing = 0
        self.failure: ForgeError | None = None
        self._rows: dict[str, list[Row]] = {}
        self._leaving: set[str] = set()
        self._revision: int | None = None
        self._turns = ThreadPoolExecutor(1)
        """Writes and polls, in order. What is queued here is carried out even if the screen goes away."""
        self._is_polling = False
        self.starts_sitting = False
        """Whether the next write begins the sitting. Doing so at the start would load all that a write needs."""
        self.has_polled = False
        """Until then the reader goes by the index as it was left, and does not wait for a look at every file."""

    @property
    def is_loaded(self) -> bool:
        return self._revision is not None

    def rows(self, area: str) -> list[Row]:
        """By title. Empty skeletons are kept apart, under `EMPTY_SKELETON`."""
        rows = self._rows.get(area, [])
        if area == CONFLICTS and self.unmerged:
            rows = [*map(_as_row, self.unmerged.values()), *(row for row in rows if row.path not in self.unmerged)]
        return [row for row in rows if row.path not in self._leaving] if self._leaving else rows.copy()

    @property
    def by_id(self) -> dict[str, Row]:
        known, rows = self._by_id, self._rows
        if known is None:
            known = {row.id.casefold(): row for area in rows.values() for row in area}
            self._by_id = known if rows is self._rows else None
        return known

    def row_of(self, record_id: str) -> Row | None:
        return self.by_id.get(record_id.casefold())

    def name_of(self, record_id: str) -> str:
        row = self.row_of(record_id)
        return f"{row.id} {row.title}" if row else record_id

    def first_look(self, listing: Listing | None) -> None:
        """With a warm index, the first frame has the rows. A cold one is built behind the screen."""
        if listing:
            self._take(*listing)
            with suppress(ForgeError):  # The next poll shows it.
                self._name_project()

    def finish_writes(self) -> None:
        self._turns.shutdown()

    def close(self) -> None:
        self.lookout.is_closed = True
        self.finish_writes()
        self.links.close()
        self.slow.close()

    async def poll(self) -> None:
        if not (self._is_polling or self.writing or self.lookout.is_closed):
            self._is_polling = True
            try:
                changed = await asyncio.wrap_future(self._turns.submit(self._load))
            finally:
                self._is_polling, self.has_polled = False, True
            if changed:
                self.on_change()
            if self.heading != self._linked_at:  # On opening, and on another branch.
                self._linked_at = self.heading
                self.links.build()
            self.lookout.look(changed)

    def _take_due(self, items: list[DueItem]) -> None:
        if items != list(self.due.values()):
            self.due = {item["path"]: item for item in items}
            self.edition += 1
            self.on_change()

    def _take_status(self, parts: list[StatusPart]) -> None:
        waiting = {part["name"]: part for part in parts if part["count"] or part["unchecked"]}
        if waiting != self.waiting:
            self.waiting = waiting
            self.on_change()

    def _load(self) -> bool:
        before = self.edition, self.heading, str(self.failure)
        try:
            self._name_project()
            if self.forge.revision() != self._revision:
                self._take(*self.forge.listing())
            if (places := self.forge.waiting_elsewhere()["places"]) != self.places:
                self.places, self.edition = places, self.edition + 1
            self._look_for_merge()
            self.failure = None
        except ForgeError as error:  # Such as a checkout of a branch that has no store.
            self.failure = error
            if self._revision != _UNREADABLE:
                self._take(_UNREADABLE, [], [])
        return before != (self.edition, self.heading, str(self.failure))

    def _look_for_merge(self) -> None:
        """Asking takes Git, so it is done only when Git's index has been written."""
        index = self.forge.location.git_dir / "index"
        written = index.stat().st_mtime_ns if index.exists() else 0
        if written != self._git_index_written and (self.unmerged or self.problems or self.forge.location.under_way):
            self._git_index_written, self.unmerged = written, {file["path"]: file for file in self.forge.unmerged()}
            self.edition += 1

    def _name_project(self) -> None:
        self.heading = f"{self.forge.config.project} · {self.forge.location.branch}"

    def _take(self, revision: int, rows: list[Row], problems: list[Problem]) -> None:
        by_area = defaultdict(list)
        for row in sorted(rows, key=lambda row: f"{row.title}\0{row.id}".casefold()):
            by_area[EMPTY_SKELETON if row.origin == EMPTY_SKELETON else row.area].append(row)
        self._rows, self.problems, self._by_id = by_area, problems, None
        self._revision, self.lookout.is_slow = revision, len(rows) > _LARGE
        self.edition += 1

    def write(
        self,
        operation: Callable[[Forge], W],
        leaving: Collection[str] = (),
        done: Callable[[W], object] | None = None,
        refused: Callable[[ForgeError], object] | None = None,
    ) -> None:
        """Queue a write. The rows at the `leaving` paths go at once, and come back if it is refused."""
        if self.read_only:
            self.tell(READ_ONLY)
            return
        self._leaving.update(leaving)
        self.writing += 1
        self.on_change()
        queued = self._turns.submit(self._carry_out, operation)
        in_background(self.app, partial(self._report, queued, leaving, done, refused or self.complain))

    def _carry_out(self, operation: Callable[[Forge], W]) -> tuple[W | ForgeError, str]:
        """The outcome, and its line for the status bar."""
        if self.starts_sitting:
            self.starts_sitting = False
            self.forge.begin_sitting()
        try:
            outcome = operation(self.forge)
            return outcome, self._commit_line(outcome)
        except ForgeError as error:
            return error, ""
        finally:
            self._load()

    async def _report(
        self,
        queued: Future[tuple[W | ForgeError, str]],
        leaving: Collection[str],
        done: Callable[[W], object] | None,
        refused: Callable[[ForgeError], object],
    ) -> None:
        outcome, self.status = await asyncio.shield(asyncio.wrap_future(queued))
        self.writing -= 1
        self.lookout.look(after_change=True)
        self._leaving.difference_update(leaving)
        if isinstance(outcome, ForgeError):
            self.on_change()
            refused(outcome)
            return
        self.due = {path: item for path, item in self.due.items() if path not in leaving}
        self.on_change()
        if outcome["warnings"]:
            self.tell("\n".join(outcome["warnings"][:4]), "warning")
        if done:
            done(outcome)

    def _commit_line(self, outcome: Written) -> str:
        """A sitting's commit gets a new hash with each decision, and its subject is not that of the last."""
        commit, changes = (outcome["commit"] or "")[:7], self.forge.changes_in_sitting()
        shared = f" ({changes} changes)" if commit and changes > 1 else ""
        return f"{commit}{shared} {outcome['subject']}".strip()

    async def drain(self) -> None:
        """Wait for the writes that are queued, so that quitting loses no decision."""
        while self.writing:
            await asyncio.sleep(0.02)

    def complain(self, error: ForgeError) -> None:
        self.tell(str(error), "error")

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.app.clear_notifications()
        self.app.notify(
            printable(mask_secrets(message)), severity=severity, markup=False, timeout=4 + len(message) / 25
        )
