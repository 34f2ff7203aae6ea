"""What is recorded of an item's anchors when a person vouches for it.

The keys of `verified.anchors` are a file's path, `path::symbol`, a folder or glob, `SOURCE` or `SEEN_GONE`.
"""

import zlib
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.git.code_files import files_with_word
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import GONE, SOURCE
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.code_links.names import names_in
from forge_tui.index.fingerprints import ALGORITHM, Fingerprints
from forge_tui.index.terms import symbol_key
from forge_tui.upkeep.gone_code import SEEN_GONE, mark_of
from forge_tui.upkeep.reasons import FILE_SET, recorded_anchors, source_hash

_SAMPLE = 12
_SEARCHED_FILES, _DEFINITIONS = 200, 20


class Sketch(NamedTuple):
    files: int | None
    sample: set[str]


def verification(store: Snapshot, item: Item, prints: Fingerprints) -> Json | None:
    meta, anchors = item.meta, dict[str, str]()
    files = [path for anchor in meta.related_files for path in prints.named_by(anchor)]
    for symbol in meta.symbols:
        homes = [path for path in files if prints.of(path, symbol)] or _defining(store, prints, item, symbol)
        anchors |= {f"{path}::{symbol}": str(prints.of(path, symbol)) for path in homes}
    narrowed = {key.partition("::")[0] for key in anchors}
    anchors |= {path: found for path in files if path not in narrowed and (found := prints.of(path))}
    for anchor in meta.related_files:
        if prints.is_many(anchor) and (covered := prints.under(anchor)):
            anchors[anchor] = sketch(covered)
    # Vouching for an item does not bring back what it is anchored to: that stays missing until the anchor is mended.
    found_symbols = {key.partition("::")[2] for key in anchors}
    for key, value in recorded_anchors(item.view()).items() if meta.verified else ():
        path, _, symbol = key.partition("::")
        is_found = symbol in found_symbols if symbol else path in files or key in anchors
        if key != SOURCE and not is_found:
            anchors[key] = value
    # A review accepts a source as it is now, whether or not its change was imported.
    if meta.source and (now := source_hash(store.location, meta.source.path)) != meta.source.hash:
        anchors[SOURCE] = now
    if meta.source and meta.source.gone:
        anchors[SOURCE] = GONE
    if seen := _seen_gone(item, prints):
        anchors[SEEN_GONE] = seen
    if not anchors:
        return None
    commit = {"commit": store.head[:12]} if store.head else {}
    return store.stamp | commit | {"algorithm": ALGORITHM, "anchors": anchors}


def _seen_gone(item: Item, prints: Fingerprints) -> str:
    """Only a review says that an item holds although its code is gone. An import or an anchor does not."""
    meta = item.meta
    if meta.revisions and meta.revisions[-1].op == "review":
        return " ".join(sorted(map(mark_of, prints.verdicts.judge_afresh(item.view(), names_in(item.body)))))
    return meta.verified.anchors.get(SEEN_GONE, "") if meta.verified else ""


def _defining(store: Snapshot, prints: Fingerprints, item: Item, symbol: str) -> list[str]:
    """Where a symbol is defined, within the item's folders and globs, or anywhere if it has none."""
    name = symbol_key(symbol).rpartition(".")[2]
    listed = files_with_word(store.git, name) if name else []
    within = {path for anchor in item.meta.related_files for path in prints.under(anchor)}
    paths = [path for path in listed if path in within or not item.meta.related_files]
    return [path for path in paths[:_SEARCHED_FILES] if prints.of(path, symbol)][:_DEFINITIONS]


def marks(paths: list[str]) -> set[str]:
    return {f"{zlib.crc32(path.encode('utf-8', 'surrogatepass')):08x}" for path in paths}


def sketch(paths: list[str]) -> str:
    """How many files there are, and a fair sample of their names."""
    return " ".join([FILE_SET, str(len(paths)), *sorted(marks(paths))[:_SAMPLE]])


def read_sketch(recorded: str) -> Sketch:
    count, *sample = recorded.split()[1:] or ["0"]
    return Sketch(int(count) if count.isdecimal() else None, set(sample))


def reshaped(recorded: str, paths: list[str]) -> str:
    """How a folder has changed, if it is enough to matter. Edits inside its files never are: they happen every day."""
    count, sample = read_sketch(recorded)
    if sample and len(marks(paths).intersection(sample)) * 2 < len(sample):
        return "most of its files have been removed or renamed"
    if count is not None and len(paths) >= 2 * count + 5:
        return f"it has grown from {count} to {len(paths)} files"
    return ""
