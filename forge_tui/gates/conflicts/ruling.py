"""Ruling on a conflict: keep one side, merge them, keep both under conditions, defer, or dismiss it."""

from typing import NamedTuple

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, STORE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, IN_FORCE, NOT_YET_ACCEPTED
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.aftermath import with_aftermath
from forge_tui.gates.conflicts.conditions import can_both_hold
from forge_tui.operations.candidates import admit, rejected, unconfirmed_warning
from forge_tui.operations.editing import edit, editable_text
from forge_tui.operations.transitions import confirmed, moved, replaced, require_complete


class Ruling(NamedTuple):
    how: str
    """keep, merge, both, defer or dismiss."""
    why: str
    keep: str = ""
    """A side's letter, or its item's id."""
    text: str = ""
    """What a merge makes of the two."""
    when: dict[str, dict[str, str]] | None = None
    """For `both`: conditions, by side."""
    confirm: bool = False


def side_item(store: Snapshot, conflict: Conflict, name: str) -> Item | None:
    """A side as it is today: in the store, in the inbox, or only in the conflict's record. None if it is gone."""
    side = conflict.meta.sides[name]
    if store.is_taken(side.id, (KNOWLEDGE, INBOX)):
        item, seen = store.item(side.id), {other.id for other in conflict.meta.sides.values()}
        # If another ruling has replaced it meanwhile, the dispute is now with its successor.
        while conflict.meta.status != "resolved" and item.status == "superseded":
            successor = next(
                (new for new in item.meta.superseded_by if new not in seen and store.is_taken(new, (KNOWLEDGE,))), None
            )
            if not successor:
                break
            seen.add(successor)
            item = store.item(successor)
        return item
    return Item.of(Document.parse(side.text, f"{STORE}/{INBOX}/{side.id}.md")) if side.layer == "deposit" else None


def side_named(conflict: Conflict, ref: str) -> str:
    sides, wanted = conflict.meta.sides, ref.strip().casefold()
    names = [name for name in sides if name.casefold() == wanted]
    names = names or [name for name, side in sides.items() if wanted and side.id.casefold().startswith(wanted)]
    if len(names) != 1:
        choices = " or ".join(f"{name} ({side.id})" for name, side in sides.items())
        raise ForgeError("no_side", f'"{ref}" is not one side of {conflict.meta.id}.', f"Name {choices}.")
    return names[0]


def resolve(store: Snapshot, ref: str, ruling: Ruling, version: str | None = None) -> tuple[Change, list[str]]:
    """The change, and its effects in words."""
    conflict = store.find(Conflict, ref, CONFLICTS)
    if version and version != state_of(store, conflict):
        raise ForgeError("changed", f"{conflict.meta.id} has changed since you saw it.", "Look at it again.")
    if conflict.meta.status == "resolved":
        raise ForgeError("resolved", f"{conflict.meta.id} is resolved already.", "Edit or supersede its items instead.")
    if not ruling.why.strip():
        raise ForgeError("no_reason", "A ruling needs a reason.", "Say why: later rules are tested against it.")
    change = Change("resolve", ids=[conflict.meta.id], why=ruling.why)
    change.subject = f"resolve {conflict.meta.id}: {apply_ruling(store, change, conflict, ruling)}"
    return with_aftermath(store, change), change.details


def state_of(store: Snapshot, conflict: Conflict) -> str:
    """Names a conflict together with today's text of its sides."""
    items = (side_item(store, conflict, name) for name in conflict.meta.sides)
    return "-".join([conflict.version, *(item.version for item in items if item)])


def apply_ruling(store: Snapshot, change: Change, conflict: Conflict, ruling: Ruling, rule: str | None = None) -> str:
    """Add all that a ruling writes to `change`, and say in a few words what it was."""
    step = Change(change.op)
    for side in conflict.meta.sides.values():
        if side.layer == "pack":
            store.packs.require_fetched(side.id)
    sides = {name: item for name in conflict.meta.sides if (item := side_item(store, conflict, name))}
    why = f"{ruling.why} ({conflict.meta.id})"
    record: Json = {"how": ruling.how, **store.stamp, "why": ruling.why}
    if ruling.how == "keep":
        record["keep"] = side_named(conflict, ruling.keep)
        standing = [_keep(store, step, sides, record["keep"], why)]
        done = f"keep {record['keep']}, {conflict.meta.sides[record['keep']].claim}"
    elif ruling.how == "merge":
        standing, done = [_merge(store, step, sides, ruling.text, why)], "merge the sides"
    elif ruling.how == "both":
        conditions = {side_named(conflict, ref): when for ref, when in (ruling.when or {}).items()}
        standing, done = _keep_both(store, step, sides, conditions, why), "keep both sides"
    elif ruling.how == "defer":
        standing, done = [], "defer"
        step.details.append("Nothing changes, and recall goes on warning of the conflict.")
    elif ruling.how == "dismiss":
        standing, done = [], "dismiss it as a false alarm"
        record |= {"how": "both", "dismissed": True}
        _dismiss(store, step, sides)
    else:
        raise ForgeError("invalid", f'"{ruling.how}" is not a ruling.', "Use keep, merge, both, defer or dismiss.")
    for item in standing:
        if ruling.confirm and item.confirmation in AWAITS_CONFIRMATION:
            step.put(confirmed(store, item, why))
            step.details.append(f"{item.id} is confirmed as it then reads.")
        else:
            step.warnings += unconfirmed_warning([item])
    if rule:
        record |= {"rule": rule, "undo": _undo_record(store, step)}
    step.put(conflict.with_fields(status="deferred" if ruling.how == "defer" else "resolved", ruling=record))
    step.ids = [item.id for item in standing]
    change.absorb(step)
    store.assume(step)
    return done


def substance_of(item: Item) -> str:
    """Its version apart from its history, which grows even when a change is taken back."""
    return item.with_fields(revisions=None).version


def _undo_record(store: Snapshot, step: Change) -> Json:
    """What a rollback needs: each file as it was, and the version that the ruling left."""
    undo = {}
    for path, data in step.writes.items():
        before = store.read_before(path)
        was = Document.from_bytes(before, path).text if before else None
        left = substance_of(Item.of(Document.from_bytes(data, path))) if data else None
        undo[path] = {key: value for key, value in {"before": was, "after": left}.items() if value}
    return undo


def _target_of(item: Item) -> str | None:
    return item.meta.candidate.target if item.area == INBOX and item.meta.candidate else None


def _admitted(store: Snapshot, step: Change, item: Item, why: str) -> Item:
    if item.area != INBOX and item.status in NOT_YET_ACCEPTED:
        item = store.verified(require_complete(moved(store, item, "accept", why)))
        step.put(item).details.append(f"{item.id} is accepted.")
        store.assume(step)
        return item
    if item.area != INBOX:
        if item.status not in IN_FORCE:
            raise ForgeError("not_in_force", f"{item.id} is {item.status} by now.", "Keep the other side.")
        step.details.append(f"{item.id} stays in force.")
        return item
    result = admit(store, step, item, why, "active" if not _target_of(item) else None)
    retired = item.meta.supersedes if not _target_of(item) else []
    step.details += [f"{old} is superseded by {result.id}." for old in retired]
    step.details.append(f"{result.id} takes the proposed text." if _target_of(item) else f"{result.id} is accepted.")
    store.assume(step)
    return result


def _retire(store: Snapshot, step: Change, winner: Item, losers: list[Item], why: str) -> Item:
    for loser in losers:
        if loser.area == INBOX:
            step.put(rejected(store, loser, why))
            if store.read(loser.path) is not None:
                step.delete(loser)
            step.details.append(f"{loser.id} is rejected, and a repeat of it will be skipped.")
        elif loser.id != winner.id and (loser := store.item(loser.path)).status in IN_FORCE:
            old, winner = replaced(store, loser, winner, why)
            step.put(old, winner).details.append(f"{old.id} is superseded by {winner.id}.")
        elif loser.id != winner.id and loser.status in NOT_YET_ACCEPTED:
            step.put(moved(store, loser, "archive", why)).details.append(f"{loser.id} is archived.")
    return winner


def _dismiss(store: Snapshot, step: Change, sides: dict[str, Item]) -> None:
    for item in sides.values():
        if store.is_taken(item.id):
            step.details.append(f"{item.id} stays as it is.")
        else:  # A deposit, which only the conflict's record has held so far.
            step.put(item).details.append(f"{item.id} goes to the inbox.")
    step.details.append("No scan raises this pair again.")


def _keep(store: Snapshot, step: Change, sides: dict[str, Item], name: str, why: str) -> Item:
    if name not in sides:
        raise ForgeError("not_found", f"Side {name} is no longer in the store.", "Keep the other side.")
    winner, about = _admitted(store, step, sides[name], why), sides[name].meta.candidate
    if about and not (about.compared_by or about.target) and all(item.area == INBOX for item in sides.values()):
        step.warn(NoticeKind.UNCLEAR, f"Both sides were proposals, and nobody has compared {winner.id} with the store.")
    return _retire(store, step, winner, [item for other, item in sides.items() if other != name], why)


def _merge(store: Snapshot, step: Change, sides: dict[str, Item], text: str, why: str) -> Item:
    if not sides:
        raise ForgeError("not_found", "Neither side is in the store any more.", "Keep both, to close the conflict.")
    host, *others = sorted(sides.values(), key=lambda i: (bool(i.pack), i.area == INBOX, i.status not in IN_FORCE))
    host = _admitted(store, step, host, why)
    edited = edit(store, host.path, text, why=why, name="The merged text")
    step.writes |= edited.writes
    step.details[-1] = f"{host.id} takes the merged text."
    store.assume(step)
    path = next((path for path, data in edited.writes.items() if data and area_of(path) == KNOWLEDGE), host.path)
    return _retire(store, step, store.item(path), others, f"merged into {host.id}: {why}")


def _keep_both(
    store: Snapshot, step: Change, sides: dict[str, Item], conditions: dict[str, dict[str, str]], why: str
) -> list[Item]:
    kept = []
    for name, item in sides.items():
        if _target_of(item):  # It was to change the other side, and now stands beside it.
            item = item.with_fields(candidate=None, source=None, supersedes=None)
        elif item.area == INBOX:
            item = item.with_fields(supersedes=None)
        when = item.meta.applies_when | conditions.get(name, {})
        if item.area == INBOX:
            item = _admitted(store, step, item.with_fields(applies_when=when or None), why)
        elif when != item.meta.applies_when:
            step.put(item := store.revised(item, "resolve", why, applies_when=when))
        if when:
            step.details.append(
                f"{item.id} applies when {', '.join(f'{key} is {value}' for key, value in when.items())}."
            )
        kept.append(item)
    if len(kept) == 2 and can_both_hold(kept[0].meta.applies_when, kept[1].meta.applies_when):
        if conditions:
            fix = "Give both sides one key, with values that exclude each other: version=<2 and version=>=2."
            raise ForgeError("conditions_overlap", "Those conditions can both hold at once.", fix)
        step.warn(NoticeKind.UNCLEAR, "No condition tells the two apart, so recall gives both.")
    return kept


def merge_draft(store: Snapshot, conflict: Conflict) -> str:
    """A start for the merged text: side A, with markers wherever the sides' bodies differ."""
    items = (item for name in conflict.meta.sides if (item := side_item(store, conflict, name)))
    first, *others = sorted(items, key=lambda item: bool(item.pack))
    draft = Document.parse(editable_text(store, first), first.path)
    return draft.with_body(store.git.merge_text("", first.body, others[0].body)[0]).text if others else draft.text
