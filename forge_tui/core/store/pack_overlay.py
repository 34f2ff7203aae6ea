"""The items of the pinned packs, as this project sees them: each pack's own text, and our stance on it.

The text is in a cache and is never written. A stance is a file under `.forge/packs/` with the few keys that are
ours to set, so confirming or superseding a pack's item is an ordinary change.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.layout import PACK_ITEMS, PACKS, STORE, Location, pack_of, read_limited
from forge_tui.core.model.config import Pin
from forge_tui.core.store.steps_beside import read_with_steps

if TYPE_CHECKING:
    from forge_tui.core.format.document import Document

OURS = ("status", "supersedes", "superseded_by", "applies_when", "snoozed_until", "confirmed", "revisions")
ITEMS = "items"
_NOT_FETCHED = "not-fetched.md"


def cache_dir(location: Location) -> Path:
    """Shared by the worktrees."""
    return location.common_dir / "forge" / PACKS


def copy_of(location: Location, name: str, commit: str) -> Path:
    return cache_dir(location) / f"{name}-{commit}"


def stance_path(path: str) -> str:
    return f"{STORE}/{PACKS}/{path.removeprefix(PACK_ITEMS)}"


class Packs:
    def __init__(self, location: Location, pins: dict[str, Pin]) -> None:
        self.location, self.pins = location, pins

    def stamps(self) -> dict[str, tuple[int, int, int, int]]:
        """Each item's path, with something that changes when it does."""
        found = {}
        for name, pin in self.pins.items():
            folder, mark = copy_of(self.location, name, pin.commit) / ITEMS, int(pin.commit[:12], 16)
            try:
                made, files = folder.stat(), os.listdir(folder)
            except OSError:
                found[f"{PACK_ITEMS}{name}/{_NOT_FETCHED}"] = (1, 1, 0, mark)
                continue
            stances = {}
            with suppress(OSError):
                stances = {entry.name: entry.stat() for entry in os.scandir(self.location.root / STORE / PACKS / name)}
            for file in files:
                status = stances.get(file, made)
                found[f"{PACK_ITEMS}{name}/{file}"] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, mark)
        return found

    def read(self, path: str) -> bytes | None:
        """Any file of the store, with a pack's items among them."""
        if not pack_of(path):
            return read_with_steps(self.location, path)
        return self.with_stance(path, self.location.read_stored(stance_path(path)))

    def with_stance(self, path: str, stance: bytes | None) -> bytes | None:
        from forge_tui.core.format.document import Document

        own = self._own_text(path)
        if own is None or stance is None:
            return own.to_bytes() if own else None
        ours = Document.from_bytes(stance, stance_path(path)).data
        return own.with_fields({key: ours[key] for key in OURS if key in ours}).to_bytes()

    def require_fetched(self, item_id: str) -> None:
        """An item that is only not fetched must not be taken for one that is gone."""
        self._own_text(f"{PACK_ITEMS}{item_id.partition(':')[0]}/{_NOT_FETCHED}")

    def stance(self, path: str, data: bytes | None) -> bytes | None:
        """What to store so that an item reads as `data`. None if the pack has it so already."""
        from forge_tui.core.format.document import Document

        own, wanted = self._own_text(path), data and Document.from_bytes(data, path)
        blank = dict.fromkeys((*OURS, "verified"))
        if not own or not wanted or own.with_fields(blank).text != wanted.with_fields(blank).text:
            fix = "Change it in the pack's own repository. Here you can confirm, flag, supersede or archive it."
            name = own.data["id"] if own else path
            raise ForgeError("read_only", f"{name} belongs to the pack {pack_of(path)}, so it is read-only.", fix)
        ours = {key: wanted.data.get(key) for key in OURS if wanted.data.get(key) != own.data.get(key)}
        return Document.build({"id": own.data["id"], "type": "stance", **ours}, "", path).to_bytes() if ours else None

    def _own_text(self, path: str) -> "Document | None":
        from forge_tui.core.format.document import Document

        name, file_name = pack_of(path), path.rpartition("/")[2]
        if os.path.lexists(self.location.stored(path)):
            raise BadFile(path, 1, "A name that starts with @ is kept for packs.", "Rename the file or its folder.")
        if name not in self.pins:
            return None
        folder = copy_of(self.location, name, self.pins[name].commit) / ITEMS
        if not folder.is_dir():
            why = f"This clone lacks the pack {name}, which `forge-memory pack sync` fetches."
            raise BadFile(path, 1, why, "Run that.")
        file = folder / file_name
        return Document.from_bytes(read_limited(file, path), path) if file.is_file() else None
