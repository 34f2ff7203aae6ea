"""Operations on items that are due: snoozing them, and mending their anchors."""

from collections.abc import Sequence
from datetime import timedelta

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.anchors import without_extension
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.operations.candidates import unconfirmed_warning
from forge_tui.operations.transitions import Versions, require_accepted
from forge_tui.upkeep.reasons import FILE_SET, moves_of
from forge_tui.upkeep.verification import sketch

_LONGEST_SNOOZE = 3650
"""In days."""


def snooze(store: Snapshot, refs: Sequence[str], days: int, why: str = "", versions: Versions = None) -> Change:
    """Keep items out of the queue for a while. Recall still marks them stale."""
    until = store.now.date() + timedelta(days=min(days, _LONGEST_SNOOZE))
    items = [require_accepted(item, "snooze") for item in store.items(refs, versions)]
    return change_of("snooze", [store.revised(item, "snooze", why, snoozed_until=until) for item in items], why)


def reanchor(store: Snapshot, due: list[DueItem], prints: Fingerprints) -> Change:
    """Follow every file that has moved. Fingerprints go with it, so a change on the way still shows."""
    items, voided = [], []
    for view in due:
        if moves := moves_of(view):
            old = store.item(view["path"], version=view["version"])
            fields: Json = {
                key: [_moved(store, entry, moves) for entry in getattr(old.meta, key)]
                for key in ("related_files", "evidence")
            }
            fields = {key: value for key, value in fields.items() if value != getattr(old.meta, key)}
            if old.meta.verified:
                anchors = {_moved(store, key, moves): value for key, value in old.meta.verified.anchors.items()}
                # A folder's sample is of its files' old names, so it is taken again.
                folders = (
                    k for k, v in anchors.items() if k not in old.meta.verified.anchors and v.startswith(FILE_SET)
                )
                anchors |= {key: sketch(prints.under(key)) for key in folders}
                fields["verified"] = old.meta.verified.model_dump(exclude_none=True) | {"anchors": anchors}
            items.append(
                store.revised(old, "reanchor", "; ".join(f"{was} is now {now}" for was, now in moves.items()), **fields)
            )
            if old.confirmation == "confirmed":
                voided.append(items[-1])
    change = change_of("reanchor", items) if items else Change("reanchor", "no anchor has moved")
    change.warnings += unconfirmed_warning(voided)
    return change


def _moved(store: Snapshot, text: str, moves: dict[str, str]) -> str:
    for was, now in moves.items():
        path, rest = text.partition(":")[0], text.removeprefix(was)
        # The folder `pay` does not take a sibling such as `pay.old` along, but the anchor `pay` takes its `pay.py`.
        is_within = not rest or rest.startswith((":", "/", "#"))
        is_its_file = without_extension(path) == was and not (store.location.root / path).exists()
        if text.startswith(was) and (is_within or is_its_file):
            return now + rest
    return text


def anchor_paths(store: Snapshot, ref: str, paths: Sequence[str], version: str | None = None) -> Change:
    item = store.item(ref, version=version)
    for path in paths:
        if not ((file := store.location.inside(path)) and file.exists()):
            raise ForgeError("not_found", f"{path} is not in the repository.", "Name one of its files or folders.")
    anchors = list(dict.fromkeys([*item.meta.related_files, *paths]))
    if anchors == item.meta.related_files:
        return Change("anchor", f"no change to {item.id}", [item.id])
    if item.area == KNOWLEDGE:
        item = store.verified(store.revised(item, "anchor", related_files=anchors))
    else:
        item = item.with_fields(related_files=anchors)
    change = change_of("anchor", [item])
    change.warnings += unconfirmed_warning([item])
    return change


def anchor_mentions(store: Snapshot, refs: Sequence[str], prints: Fingerprints, versions: Versions = None) -> Change:
    """Make anchors of the paths that imported items mention, and of the names that those files define."""
    items = []
    for item in store.items(refs, versions):
        mentions = require_accepted(item, "anchor").meta.mentions
        named = filter(None, (mention.strip("/") for mention in mentions))
        paths = [path for path in named if (file := store.location.inside(path)) and file.exists()]
        symbols = [name for name in mentions if name not in paths and any(prints.of(path, name) for path in paths)]
        if paths:
            fields: Json = {
                "related_files": list(dict.fromkeys([*item.meta.related_files, *paths])),
                "symbols": list(dict.fromkeys([*item.meta.symbols, *symbols])) or None,
                "mentions": [name for name in mentions if name.strip("/") not in (*paths, *symbols)] or None,
            }
            items.append(store.verified(store.revised(item, "anchor", **fields)))
    if not items:
        raise ForgeError("no_mentions", "No path that exists is mentioned there.", "Edit `related_files` instead.")
    change = change_of("anchor", items)
    change.warnings += unconfirmed_warning(items)
    return change
