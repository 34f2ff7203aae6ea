"""Operations on items that are due: snoozing them, and mending their anchors."""

from collections.abc import Sequence
from datetime import timedelta

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.anchors import without_extension
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.operations.candidates import unconfirmed_warning
from forge_tui.operations.transitions import Versions, require_accepted
from forge_tui.upkeep.reasons import FILE_SET
from forge_tui.upkeep.verification import sketch


def snooze(store: Snapshot, refs: Sequence[str], days: int, why: str = "", versions: Versions = None) -> Change:
    """Keep items out of the queue for a while. Recall still marks them stale."""
    until = store.now.date() + timedelta(days=min(days, 3650))
    items = [require_accepted(item, "snooze") for item in store.items(refs, versions)]
    return change_of("snooze", [store.revised(item, "snooze", why, snoozed_until=until) for item in items], why)


def reanchor(store: Snapshot, due: list[Json], prints: Fingerprints) -> Change:
    """Follow every file that has moved. Fingerprints go with it, so a change on the way still shows."""
    items, voided = [], []
    for view in due:
        if moves := {entry["anchor"]: entry["to"] for entry in view["reasons"] if entry["kind"] == "moved"}:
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
            voided += [items[-1]] * (old.confirmation == "confirmed")
    change = change_of("reanchor", items) if items else Change("reanchor", "no anchor has moved")
    change.warnings += unconfirmed_warning(voided)
    return change


def _moved(store: Snapshot, text: str, moves: dict[str, str]) -> str:
    for was, now in moves.items():
        # An anchor without its extension takes its file along, and a folder takes no sibling such as `pay.old`.
        its_file = (
            without_extension(text.partition(":")[0]) == was
            and not store.location.root.joinpath(text.partition(":")[0]).exists()
        )
        if text.startswith(was) and (text[len(was) : len(was) + 1] in ("", ":", "/", "#") or its_file):
            return now + text[len(was) :]
    return text


def anchor_mentions(store: Snapshot, refs: Sequence[str], prints: Fingerprints, versions: Versions = None) -> Change:
    """Make anchors of the paths that imported items mention, and of the names that those files define."""
    items = []
    for item in store.items(refs, versions):
        mentions = require_accepted(item, "anchor").meta.mentions
        paths = [
            m.strip("/") for m in mentions if (file := store.location.inside(m.strip("/") or ".git")) and file.exists()
        ]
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
