"""Which chores are taken, and which are answered. All worktrees of a clone share it."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from forge_tui.chores.chore import Chore
from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import Location
from forge_tui.core.model.views.chore_views import ChoreView
from forge_tui.core.store.write_lock import write_lock
from forge_tui.gates.budget import tokens

_LEASE_SECONDS = 30 * 60
_BATCH_TOKENS = 10_000


class Board:
    def __init__(self, held: dict[str, float | None], now: float) -> None:
        self.held = {chore: until for chore, until in held.items() if until is None or until > now}
        """By a chore's id: when its lease ends, or None once it is answered."""
        self._now = now

    def free(self, chores: Sequence[Chore]) -> list[Chore]:
        return [chore for chore in chores if chore.id not in self.held]

    def lease(self, chore_id: str) -> None:
        self.held[chore_id] = self._now + _LEASE_SECONDS

    def release(self, chore_id: str) -> None:
        if not self.is_answered(chore_id):
            self.held.pop(chore_id, None)

    def close(self, chore_id: str) -> None:
        self.held[chore_id] = None

    def is_answered(self, chore_id: str) -> bool:
        return self.held.get(chore_id, 0) is None


@contextmanager
def board_of(location: Location, now: datetime) -> Iterator[Board]:
    """Locked while it is open. A damaged file counts as empty: at worst a chore is offered again."""
    shared = os.access(location.common_dir, os.W_OK)
    folder = (location.common_dir / "forge" if shared else location.state_dir) / "chores"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with write_lock(folder):
            held: dict[str, float | None] = {}
            with suppress(OSError, ValueError, AttributeError):
                saved = json.loads((folder / "board.json").read_bytes())
                held = {chore: until for chore, until in saved.items() if isinstance(until, float | None)}
            board = Board(held, now.timestamp())
            yield board
            if board.held != held:
                write_atomically(folder / "board.json", json.dumps(board.held).encode(), durable=False)
    except OSError as error:
        fix = "Free some space or correct the permissions, and try again."
        raise ForgeError("cannot_write", f"Cannot write {folder}: {error.strerror}.", fix) from None


def batch_of(chores: Sequence[Chore]) -> list[ChoreView]:
    """The first few with their material: as many as fit a context, and at least one."""
    batch: list[ChoreView] = []
    for chore in chores:
        view: ChoreView = {"id": chore.id, "kind": chore.kind, "title": chore.title, "material": chore.material()}
        if batch and tokens([*batch, view]) > _BATCH_TOKENS:
            break
        batch.append(view)
    return mask_values(batch)
