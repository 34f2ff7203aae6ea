"""Pinning a pack in the config. Only that pack's table is rewritten."""

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.toml_text import with_setting
from forge_tui.core.layout import CONFIG, PACKS
from forge_tui.core.model.config import Pin
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.store.change import Change
from forge_tui.core.store.pack_overlay import copy_of
from forge_tui.core.store.snapshot import Snapshot


def pin(store: Snapshot, change: Change, name: str, to: Pin | None) -> None:
    """None takes the pack out. From here on the snapshot reads the pack as pinned."""
    data = change.writes.get(CONFIG) or store.read(CONFIG) or b""
    table = {key: value for key, value in to._asdict().items() if value} if to else None
    change.writes[CONFIG] = with_setting(data, CONFIG, [PACKS, name], table)
    store.use_packs({key: value for key, value in (store.packs.pins | {name: to}).items() if value})


def take_update(store: Snapshot, change: Change, candidate: Item) -> Item:
    """Accept the candidate that stands for a pack's new commit."""
    update = candidate.meta.candidate and candidate.meta.candidate.pack
    now = store.packs.pins.get(update.name) if update else None
    if not update or not now or now.commit != update.was:
        fix = "Reject this candidate, and run `forge-memory pack update` again."
        raise ForgeError("moved", f"The pack's pin has changed since {candidate.id} was proposed.", fix)
    pin(store, change.delete(candidate), update.name, now._replace(commit=update.commit, ref=update.ref))
    if not copy_of(store.location, update.name, update.commit).is_dir():
        steps = "Run `forge-memory pack sync` to fetch it, and then `forge-memory conflicts --scan`."
        change.warn(NoticeKind.NEXT_STEP, steps)
    return candidate
