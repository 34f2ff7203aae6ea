"""The workbench's hold on the store: its rows as last seen, and a queue of writes that run off the UI thread."""

import asyncio
from collections.abc import Callable, Collection
from typing import Any

from textual.app import App

from forge_tui.core.errors import ForgeError, Json, Problem
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, RULES
from forge_tui.core.secrets import mask_secrets
from forge_tui.core.text import printable
from forge_tui.forge import Forge
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background

_AREAS = (KNOWLEDGE, INBOX, CONFLICTS, RULES)


class Session:
    def __init__(self, app: App[Any], forge: Forge) -> None:
        self.app, self.forge = app, forge
        self.on_change: Callable[[], None] = lambda: None
        self.problems: list[Problem] = []
        self.by_id: dict[str, Row] = {}
        self.due: dict[str, Json] = {}
        """By path, most urgent first."""
        self.health: Json = {}
        self.wants_health = self._looking = self._look_again = False
        self.heading = ""
        self.status = ""
        self.writing = 0
        self.failure: ForgeError | None = None
        self._rows: list[Row] = []
        self._leaving: set[str] = set()
        self._revision: int | None = None
        self._turn = asyncio.Lock()

    @property
    def is_loaded(self) -> bool:
        return self._revision is not None

    def rows(self, area: str) -> list[Row]:
        return [row for row in self._rows if row.area == area and row.path not in self._leaving]

    def name_of(self, item_id: str) -> str:
        row = self.by_id.get(item_id.casefold())
        return f"{row.id} {row.title}" if row else item_id

    async def poll(self) -> None:
        if not self._turn.locked():
            async with self._turn:
                changed = await asyncio.to_thread(self._load)
            if changed:
                self.on_change()
                self.look_around()

    def look_around(self) -> None:
        """Code changes without the store changing, so what depends on it is looked at apart, and less often."""
        self._look_again = True
        if not self._looking:
            self._looking = True
            in_background(self.app, self._look)

    async def _look(self) -> None:
        while self._look_again:
            self._look_again = False
            try:
                items = (await asyncio.to_thread(self.forge.due))["items"]
                health = await asyncio.to_thread(self.forge.health) if self.wants_health else self.health
            except ForgeError:
                items, health = [], {}
            if (items, health) != (list(self.due.values()), self.health):
                self.due, self.health = {item["path"]: item for item in items}, health
                self.on_change()
        self._looking = False

    def _load(self) -> bool:
        before = self._revision, self.heading, str(self.failure)
        try:
            revision, self.failure = self.forge.revision(), None
            self.heading = f"{self.forge.config.project} · {self.forge.location.branch}"
            if revision != self._revision:
                rows, self.problems = self.forge.rows(*_AREAS), self.forge.problems()
                self._rows, self.by_id = rows, {row.id.casefold(): row for row in rows}
            self._revision = revision
        except ForgeError as error:  # Such as a checkout of a branch that has no store.
            self._rows, self.problems, self._revision, self.failure = [], [], -1, error
        return before != (self._revision, self.heading, str(self.failure))

    def write(
        self,
        operation: Callable[[Forge], Json],
        leaving: Collection[str] = (),
        done: Callable[[Json], object] | None = None,
        refused: Callable[[ForgeError], object] | None = None,
    ) -> None:
        """Queue a write. The rows at the `leaving` paths go at once, and come back if it is refused."""
        self._leaving.update(leaving)
        self.writing += 1
        self.on_change()
        self.app.run_worker(self._write(operation, leaving, done, refused or self.complain), group="write")

    async def _write(
        self,
        operation: Callable[[Forge], Json],
        leaving: Collection[str],
        done: Callable[[Json], object] | None,
        refused: Callable[[ForgeError], object],
    ) -> None:
        outcome: Json | ForgeError
        async with self._turn:
            try:
                outcome = await asyncio.to_thread(operation, self.forge)
            except ForgeError as error:
                outcome = error
            await asyncio.to_thread(self._load)
        self._leaving.difference_update(leaving)
        self.writing -= 1
        self.status = (
            "" if isinstance(outcome, ForgeError) else f"{(outcome['commit'] or '')[:7]} {outcome['subject']}".strip()
        )
        self.on_change()
        if isinstance(outcome, ForgeError):
            refused(outcome)
            return
        if outcome["warnings"]:
            self.tell("\n".join(outcome["warnings"][:4]), "warning")
        if done:
            done(outcome)
        if not self.writing:
            self.look_around()

    async def drain(self) -> None:
        """Wait for the writes that are queued, so that quitting loses no decision."""
        while self.writing:
            await asyncio.sleep(0.02)

    def complain(self, error: ForgeError) -> None:
        self.tell(str(error), "error")

    def tell(self, message: str, severity: Any = "information") -> None:
        self.app.clear_notifications()
        self.app.notify(
            printable(mask_secrets(message)), severity=severity, markup=False, timeout=12 if severity == "error" else 4
        )
