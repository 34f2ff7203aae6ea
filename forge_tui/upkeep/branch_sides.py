"""The items at each end of a branch: as their files have them, and as reads give them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.git.branch_base import scratch_worktree
from forge_tui.core.layout import CONFIG, INBOX, KNOWLEDGE, Location, area_of, is_record
from forge_tui.core.model.followed import NOTHING_BEHIND, Followed
from forge_tui.core.model.item import Item
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.steps_beside import with_all_steps

Follow = Callable[[Location], Followed]
"""For a worktree, the items whose documents have moved on."""


class Side(NamedTuple):
    """Each by id."""

    stored: dict[str, Item]
    items: dict[str, Item]
    """With what followed documents say."""
    candidates: dict[str, Item]
    fault: str


def base_side(store: Snapshot, commit: str, files: dict[str, bytes], follow: Follow) -> Side:
    followed = NOTHING_BEHIND
    if CONFIG in files:
        try:
            with scratch_worktree(store.git, commit, files) as location:
                followed = follow(location)
        except (ForgeError, OSError) as error:
            followed = Followed({}, [], f"Followed documents were not looked at in the base. {error}")
    return _side(with_all_steps(files) | _pack_items(store, files), followed)


def own_side(store: Snapshot) -> Side:
    """What waits aside or on other branches is no part of this one."""
    paths = [path for area in (KNOWLEDGE, INBOX) for path, _ in store.location.walk(area)]
    files = {}
    for path in (*paths, *store.packs.stamps()):
        with suppress(BadFile):  # `check` reports it.
            files[path] = store.read_on_disk(path) or b""
    return _side(files, store.followed)


def _side(files: Mapping[str, bytes], followed: Followed) -> Side:
    stored = _items(files, KNOWLEDGE)
    return Side(stored, stored | _items(followed.files, KNOWLEDGE), _items(files, INBOX), followed.fault)


def _items(files: Mapping[str, bytes], area: str) -> dict[str, Item]:
    found = {}
    for path in sorted(files):
        if area_of(path) == area and is_record(path.rpartition("/")[2]):
            with suppress(BadFile):
                item = Item.of(Document.from_bytes(files[path], path))
                found[item.id] = item
    return found


def _pack_items(store: Snapshot, files: dict[str, bytes]) -> dict[str, bytes]:
    """The packs' items with the base's stances. Their text is today's, as this clone may lack the older one."""
    found = {}
    for path in store.packs.stamps():
        with suppress(BadFile):
            found[path] = store.packs.with_stance(path, files.get(stance_path(path))) or b""
    return found
