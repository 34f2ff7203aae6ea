"""The checks that every change passes. They judge the bytes to be written, whichever operation made them."""

from typing import Any

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import find_secrets, refuse_secrets
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.layout import (
    CONFIG,
    CONFLICTS,
    GOLDEN,
    ITEM_AREAS,
    KNOWLEDGE,
    LOG,
    RULES,
    TASKS,
    area_of,
    is_record,
    require_size,
)
from forge_tui.core.model.item import Item, Record
from forge_tui.core.model.lifecycle import is_step
from forge_tui.core.model.records import Conflict, GoldenCase, Note, Rule, Task
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.snapshot import Snapshot

RECORDS: dict[str, type[Item | GoldenCase | Conflict | Rule | Note | Task]] = {
    **dict.fromkeys(ITEM_AREAS, Item),
    GOLDEN: GoldenCase,
    CONFLICTS: Conflict,
    RULES: Rule,
    LOG: Note,
    TASKS: Task,
}


_ACTIONS = {
    "golden": "save a golden question",
    "raise": "raise or dismiss a conflict",
    "reanchor": "move anchors",
    "scan": "scan for conflicts",
    "settle": "settle a merge",
    "catch up": "bring the store level with its documents",
}
"""The operations that no command is named after."""


def for_people_only(action: str) -> ForgeError:
    return ForgeError(
        "human_only",
        f"Only a person may {action}, and this is an agent's shell.",
        "Ask a maintainer, or propose the change with `forge-memory deposit`.",
    )


def require_allowed(store: Snapshot, op: str) -> None:
    if not store.is_human and not (op in POLICIES and POLICIES[op].agents):
        raise for_people_only(_ACTIONS.get(op, f"run `{op}`"))


def check_file(path: str, data: bytes) -> Record[Any] | None:
    """Refuse a file that is too large, holds a secret, or does not fit its place in the store."""
    require_size(data, path)
    kind = RECORDS.get(area_of(path)) if is_record(path.rpartition("/")[2]) else None
    text = plain_text(data, path) if kind or path == CONFIG else data.decode("utf-8", "replace")
    refuse_secrets(text, path)
    if path == CONFIG:
        parse_toml(text, path)
    return kind.of(Document.from_bytes(data, path)) if kind else None


def check_change(store: Snapshot, change: Change) -> None:
    require_allowed(store, change.op)
    refuse_secrets(change.why, "The reason")
    if find_secrets("\n".join([change.subject, *change.details])):
        change.subject, change.details = f"{change.op} {' '.join(change.ids[:3])}", []
    before, after, by_rule = {}, {}, set[str]()
    for path, data in change.writes.items():
        record = check_file(path, data) if data is not None else None
        if isinstance(record, Conflict) and record.meta.ruling and record.meta.ruling.rule:
            by_rule |= record.meta.ruling.undo.keys()
        if (
            isinstance(record, Rule)
            and not store.is_human
            and (store.overlay.files.get(path) or store.seen.get(path) or record.meta.stage != "proposed")
        ):
            raise for_people_only("advance a rule")
        if area_of(path) == LOG and store.seen.get(path) and change.op not in ("forget", "settle"):
            raise ForgeError("append_only", f"{path} is in the daily log, which is never rewritten.", "Add a note.")
        if area_of(path) == KNOWLEDGE:
            if old := _readable(store, path):
                before[old.id] = old
            if isinstance(record, Item):
                after[record.id] = record
    for item_id in before.keys() | after.keys():
        _check_item(store, change, before.get(item_id), after.get(item_id), by_rule)
    for path in () if change.undoes else change.documents:
        if not store.is_human or store.location.read_written(path) is not None:
            raise ForgeError(
                "changed", f"{path} is there already, or an agent would write it.", "Look at it, then retry."
            )
    for path in change.writes.keys() - change.documents:
        if store.packs.read(path) != store.seen.get(path):
            raise ForgeError("changed", f"{path} was written by something else just now.", "Look at it, then retry.")


def _readable(store: Snapshot, path: str) -> Item | None:
    data = store.overlay.files.get(path) or store.seen.get(path)
    try:
        return Item.of(Document.from_bytes(data, path)) if data else None
    except BadFile:
        return None


def _check_item(store: Snapshot, change: Change, old: Item | None, new: Item | None, by_rule: set[str]) -> None:
    policy, items = POLICIES[change.op], [item for item in (old, new) if item]
    ruled = any(item.path in by_rule for item in items)
    if ruled and any(item.role == "constraint" for item in items):
        raise ForgeError("human_only", f"No rule may settle the constraint {items[0].id}.", "A person must rule on it.")
    if not store.is_human and not ruled and not _agent_may(store, change, old, new):
        raise for_people_only("change accepted knowledge")
    if new is None:
        return
    if old and not is_step(old.status, new.status) and not policy.any_status and new.path not in change.imported:
        raise ForgeError("illegal_transition", f"{new.id} cannot go from {old.status} to {new.status}.")
    newly_confirmed = new.meta.confirmed and new.meta.confirmed != (old.meta.confirmed if old else None)
    if newly_confirmed and not (policy.confirms and store.is_human):
        raise ForgeError("human_only", f"`{change.op}` cannot confirm {new.id}.", "Use `forge-memory confirm`.")


def _agent_may(store: Snapshot, change: Change, old: Item | None, new: Item | None) -> bool:
    if new is None:
        return False
    if change.op == "init":
        return old is None and new.status == "draft"
    roles = {item.role for item in (old, new) if item}
    return change.op == "deposit" and roles <= set(store.config.deposit_auto_accept)
