"""`check --base`: what a branch does to the store, and which knowledge its code touches.

This, under code review, is what stands between a confirmed constraint and anyone who can edit a file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from forge_tui.core.errors import BadFile, Problem, Severity
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.git.ancestry import fork_point
from forge_tui.core.layout import CONFIG, KNOWLEDGE, LOG, PACKS, STORE, area_of, is_record
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, is_step
from forge_tui.core.model.records import Note
from forge_tui.core.model.views.upkeep_views import BranchReport, ConstraintChange, TouchedItem
from forge_tui.core.store.change import POLICIES
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.recall.diff_question import with_changes
from forge_tui.gates.recall.query import Question
from forge_tui.index.anchors import applies

_ANY_STATUS = {"rollback", *(op for op, policy in POLICIES.items() if policy.any_status)}
_WATCHED_KEYS = ("invalid_when", "graduated_to", "superseded_by", "depends_on", "owner")
_FILES_NAMED = 3


class Branch(NamedTuple):
    problems: list[Problem]
    report: BranchReport


def against_base(store: Snapshot, ref: str) -> Branch:
    files = store.git.files_at(fork_point(store.git, store.git.require_commit(ref)), STORE)
    before = {item.id: item for item in _items(files | _pack_items(store, files))}
    after = {item.id: item for item in store.all(Item, KNOWLEDGE)}
    problems = [p for key in before.keys() & after.keys() for p in _steps(before[key], after[key])]
    problems += _rewritten_notes(store, files)
    changed = [
        ConstraintChange(id=key, title=(after.get(key) or before[key]).title, changes=changes)
        for key in sorted(before.keys() | after.keys())
        if (changes := list(_constraint_changes(before.get(key), after.get(key))))
    ]
    constraints = mask_values([*changed, *_pack_changes(store, files, after)])
    touched = mask_values(list(_touched(store, ref, after)))
    markdown = _markdown(constraints, touched)
    return Branch(problems, {"constraints": constraints, "touched": touched, "markdown": markdown})


def _items(files: dict[str, bytes]) -> Iterator[Item]:
    for path, data in files.items():
        if area_of(path) == KNOWLEDGE and is_record(path.rpartition("/")[2]):
            try:
                yield Item.of(Document.from_bytes(data, path))
            except BadFile:
                continue


def _pack_items(store: Snapshot, files: dict[str, bytes]) -> dict[str, bytes]:
    """The packs' items with the base's stances. Their text is today's, as this clone may lack the older one."""
    found = {}
    for path in store.packs.stamps():
        with suppress(BadFile):
            found[path] = store.packs.with_stance(path, files.get(stance_path(path))) or b""
    return found


def _pack_changes(store: Snapshot, files: dict[str, bytes], after: dict[str, Item]) -> Iterator[ConstraintChange]:
    pins = parse_toml(plain_text(files.get(CONFIG, b""), CONFIG), CONFIG).get(PACKS, {})
    was = {name: str(pin.get("commit")) for name, pin in pins.items()}
    now = {name: pin.commit for name, pin in store.packs.pins.items()}
    for name in sorted(name for name in was.keys() | now.keys() if was.get(name) != now.get(name)):
        what = "removed"
        if name in now:
            what = f"moved to {now[name][:7]}" if name in was else "added"
        yield {"id": name, "title": "(a pack)", "changes": [what]}
    for path in sorted(path for path in files if area_of(path) == PACKS):
        with suppress(BadFile):
            stance = Document.from_bytes(files[path], path).data
            if stance.get("confirmed") and str(stance.get("id")) not in after:
                yield {"id": str(stance.get("id")), "title": "(confirmed here)", "changes": ["removed"]}


def _steps(old: Item, new: Item) -> Iterator[Problem]:
    def problem(why: str, fix: str, field: str, severity: Severity) -> Problem:
        return Problem(new.path, new.doc.line_of(field), why, fix, field, severity)

    had, has = old.meta.revisions, new.meta.revisions
    if has[: len(had)] != had:
        was_undone = had[: len(has)] == has  # An undo takes its own step off again.
        why, fix = "Earlier steps were changed or removed.", "History only grows: put them back."
        yield problem(why, fix, "revisions", "warning" if was_undone else "error")
        return
    steps = [(old.status, ""), *((step.status, step.op) for step in has[len(had) :] if step.status)]
    if steps[-1][0] != new.status:  # Changed by hand, which is fine if the lifecycle allows it.
        steps.append((new.status, ""))
    for (before, _), (after, op) in pairwise(steps):
        if not is_step(before, after) and op not in _ANY_STATUS:
            yield problem(f"No step leads from {before} to {after}.", "Use the lifecycle commands.", "status", "error")


def _rewritten_notes(store: Snapshot, files: dict[str, bytes]) -> Iterator[Problem]:
    buried = {path for note in store.all(Note, LOG) for path in note.meta.removed}
    for path, data in files.items():
        if area_of(path) != LOG:
            continue
        now = store.read(path)
        was_forgotten = now is None and path in buried
        if not was_forgotten and (now or b"").replace(b"\r\n", b"\n") != data.replace(b"\r\n", b"\n"):
            why = f"A daily note was {'removed' if now is None else 'rewritten'}."
            yield Problem(path, 1, why, "Put it back, and add a new note. `forge-memory forget` removes one openly.")


def _constraint_changes(old: Item | None, new: Item | None) -> Iterator[str]:
    if old and old.role == "constraint" and old.status in IN_FORCE:
        if not new:
            yield "removed"
        elif new.role != "constraint" or new.status not in IN_FORCE:
            yield f"retired: it is now {new.status if new.role == 'constraint' else 'a ' + new.role}"
        else:
            yield from _edits(old, new)
    if new and new.meta.confirmed and new.meta.confirmed != (old and old.meta.confirmed):
        yield f"newly confirmed by {new.meta.confirmed.by}"


def _edits(old: Item, new: Item) -> Iterator[str]:
    """Of a constraint that is still in force."""
    was, now = old.meta, new.meta
    if old.meaning_hash != new.meaning_hash:
        yield "changed"
    if was.index and not now.index:
        yield "taken out of recall"
    if was.confirmed and not now.confirmed:
        yield "no longer confirmed"
    if now.expires_at and now.expires_at != was.expires_at:
        yield f"set to expire on {now.expires_at}"
    yield from (f"its {key} was changed" for key in _WATCHED_KEYS if getattr(was, key) != getattr(now, key))
    if was.enforce and was.enforce != now.enforce:
        yield "its check was changed"


def _touched(store: Snapshot, ref: str, items: dict[str, Item]) -> Iterator[TouchedItem]:
    changed = with_changes(Question(), store.location, ref).files
    for item in sorted(items.values(), key=lambda item: (item.role, item.id)):
        is_binding = item.role in ("constraint", "rationale") and item.status in IN_FORCE
        if is_binding and (files := [path for path in changed if applies(item.meta.related_files, path)]):
            yield {"id": item.id, "role": item.role, "title": item.title, "path": item.path, "files": files}


def _markdown(constraints: list[ConstraintChange], touched: list[TouchedItem]) -> str:
    def text(value: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~#&])", r"\\\1", " ".join(value.split())).replace("@", "&#64;")

    lines = ["### Constraints that this branch changes", ""] if constraints else []
    lines += [f"- **{text(c['id'])}** {text(c['title'])}: {text(', '.join(c['changes']))}" for c in constraints]
    if touched:
        lines += ["", "### Knowledge behind the changed code", ""]
    for item in touched:
        files = ", ".join(item["files"][:_FILES_NAMED])
        if more := item["files"][_FILES_NAMED:]:
            files += f" and {len(more)} more"
        lines.append(f"- **{text(item['id'])}** ({item['role']}) {text(item['title'])}: {text(files)}")
    return "\n".join(lines).strip() or "This branch changes no constraint, and no code that a decision is anchored to."
