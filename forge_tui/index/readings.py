"""What a person last read of each item, kept outside the store, so that they confirm that and nothing else."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from forge_tui.core.errors import ForgeError
from forge_tui.index.memo import Memo

if TYPE_CHECKING:
    from forge_tui.core.model.item import Item

_SHELF = "read"
_OWN_EDITS = 20


def mark_of(item: "Item") -> str:
    """What it says, and what it would retire."""
    return " ".join([item.meaning_hash, *item.meta.supersedes])


class Readings:
    """A reading is a list of marks: versions and hashes of meaning. The latter outlast an `accept` or a `flag`."""

    def __init__(self, state_dir: Path) -> None:
        self._memo = Memo(state_dir / "readings.sqlite")

    def remember(self, item_id: str, marks: list[str]) -> None:
        self._memo.put(_SHELF, {item_id: marks})

    def is_as_read(self, item: "Item") -> bool:
        return not {item.version, mark_of(item)}.isdisjoint(self._marks(item))

    def require_as_read(self, items: Iterable["Item"]) -> None:
        """An item that was never shown passes."""
        for item in items:
            if self._marks(item) and not self.is_as_read(item):
                fix = f"Read it again with `forge-memory show {item.id}`, then retry."
                raise ForgeError("changed", f"{item.id} has changed since you read it.", fix)

    def add_own(self, items: Iterable["Item"]) -> None:
        """A person knows what they have written. The earlier marks stay, as the write may fail or be undone."""
        for item in items:
            if marks := self._marks(item):
                self.remember(item.id, [*marks[-_OWN_EDITS:], mark_of(item)])

    def _marks(self, item: "Item") -> list[str]:
        return self._memo.get(_SHELF, item.id) or []
