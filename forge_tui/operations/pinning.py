"""Pinning a pack in the config. Only that pack's table is rewritten."""

import json
import re

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.encoding import decode, plain_text
from forge_tui.core.layout import CONFIG, PACKS
from forge_tui.core.model.config import Pin, parse_toml
from forge_tui.core.model.item import Item
from forge_tui.core.store.change import Change
from forge_tui.core.store.pack_overlay import copy_of
from forge_tui.core.store.snapshot import Snapshot


def pin(store: Snapshot, change: Change, name: str, to: Pin | None) -> None:
    """None takes the pack out. From here on the snapshot reads the pack as pinned."""
    data = change.writes.get(CONFIG) or store.read(CONFIG) or b""
    before, (raw, encoding) = plain_text(data, CONFIG), decode(data, CONFIG)
    wanted = {key: value for key, value in to._asdict().items() if value} if to else None
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in (wanted or {}).items())
    table = f"\n[{PACKS}.{name}]\n{''.join(lines)}" * bool(to)
    old_table = rf"(?m)\n?^\[{PACKS}\.{re.escape(name)}\].*\n(?:[ \t]*[^\[\s].*\n)*"
    text, count = re.subn(old_table, lambda _: table, before.rstrip("\n") + "\n")
    text += table * (not count)
    old, new = (parse_toml(version, CONFIG) for version in (before, text))
    old_pins, new_pins = old.pop(PACKS, {}), new.pop(PACKS, {})
    if new != old or new_pins != {key: value for key, value in (old_pins | {name: wanted}).items() if value}:
        raise BadFile(CONFIG, 1, "This pack's table cannot be rewritten.", f"Write it as [{PACKS}.{name}].", PACKS)
    mark, newline = "\ufeff" * raw.startswith("\ufeff"), "\r\n" if "\r\n" in raw else "\n"
    change.writes[CONFIG] = (mark + text.replace("\n", newline)).encode(encoding)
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
        change.warnings.append("Run `forge-memory pack sync` to fetch it, and then `forge-memory conflicts --scan`.")
    return candidate
