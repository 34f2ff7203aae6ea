"""`check --base`: what a branch does to the store, and which knowledge its code touches.

This, under code review, is what stands between a confirmed constraint and anyone who can edit a file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from forge_tui.core.errors import BadFile, Json, Problem
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import CONFIG, KNOWLEDGE, LOG, PACKS, STORE, area_of, is_record
from forge_tui.core.model.config import parse_toml
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, is_step
from forge_tui.core.model.records import Note
from forge_tui.core.store.change import POLICIES
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.recall.diff_question import with_changes
from forge_tui.gates.recall.query import Question
from forge_tui.index.anchors import covers

_ANY_STATUS = {"rollback", *(op for op, policy in POLICIES.items() if policy.any_status)}


def against_base(store: Snapshot, ref: str) -> Json:
    commit = store.git.require_commit(ref)
    files = store.git.files_at(store.git.attempt("merge-base", commit, "HEAD").text or commit, STORE)
    before = {item.id: item for item in _items(files | _pack_items(store, files))}
    after = {item.id: item for item in store.all(Item, KNOWLEDGE)}
    problems = [p for key in before.keys() & after.keys() for p in _steps(before[key], after[key])]
    problems += _rewritten_notes(store, files)
    constraints = [
        {"id": key, "title": (after.get(key) or before[key]).title, "changes": changes}
        for key in sorted(before.keys() | after.keys())
        if (changes := list(_constraint_changes(before.get(key), after.get(key))))
    ]
    constraints += _pack_changes(store, files, after)
    report = mask_values({"constraints": constraints, "touched": list(_touched(store, ref, after))})
    return {"problems": problems, **report, "markdown": _markdown(report)}


def _items(files: dict[str, bytes]) -> Iterator[Item]:
    for path, data in files.items():
        if area_of(path) == KNOWLEDGE and is_record(path.rpartition("/")[2]):
            try:
                yield Item.of(Document.from_bytes(data, path))
            except BadFile:
                continue


def _pack_items(store: Snapshot, files: dict[str, bytes]) -> dict[str, bytes]:
    """Today's text with the stances of then. The text of then may not be in this clone."""
    found = {}
    for path in store.packs.stamps():
        with suppress(BadFile):
            found[path] = store.packs.with_stance(path, files.get(stance_path(path))) or b""
    return found


def _pack_changes(store: Snapshot, files: dict[str, bytes], after: dict[str, Item]) -> Iterator[Json]:
    pins = parse_toml(plain_text(files.get(CONFIG, b""), CONFIG), CONFIG).get(PACKS, {})
    was = {name: str(pin.get("commit")) for name, pin in pins.items()}
    now = {name: pin.commit for name, pin in store.packs.pins.items()}
    for name in sorted(name for name in was.keys() | now.keys() if was.get(name) != now.get(name)):
        what = "added" if name not in was else "removed" if name not in now else f"moved to {now[name][:7]}"
        yield {"id": name, "title": "(a pack)", "changes": [what]}
    for path in sorted(path for path in files if area_of(path) == PACKS):
        with suppress(BadFile):
            stance = Document.from_bytes(files[path], path).data
            if stance.get("confirmed") and str(stance.get("id")) not in after:
                yield {"id": str(stance.get("id")), "title": "(confirmed here)", "changes": ["removed"]}


def _steps(old: Item, new: Item) -> Iterator[Problem]:
    def problem(why: str, fix: str, field: str = "revisions") -> Problem:
        return Problem(new.path, new.doc.line_of(field), why, fix, field)

    had, has = old.meta.revisions, new.meta.revisions
    if has[: len(had)] != had:
        # An undo takes its own step off again.
        severity = "warning" if had[: len(has)] == has else "error"
        yield problem("Earlier steps were changed or removed.", "History only grows: put them back.")._replace(
            severity=severity
        )
        return
    steps = [(old.status, ""), *((step.status, step.op) for step in has[len(had) :] if step.status)]
    if steps[-1][0] != new.status:  # Changed by hand, which is fine if the lifecycle allows it.
        steps.append((new.status, ""))
    for (before, _), (after, op) in pairwise(steps):
        if not is_step(before, after) and op not in _ANY_STATUS:
            yield problem(f"No step leads from {before} to {after}.", "Use the lifecycle commands.", "status")


def _rewritten_notes(store: Snapshot, files: dict[str, bytes]) -> Iterator[Problem]:
    buried = {path for note in store.all(Note, LOG) for path in note.meta.removed}
    for path, data in files.items():
        now = store.read(path) if area_of(path) == LOG else data
        if (now or b"").replace(b"\r\n", b"\n") != data.replace(b"\r\n", b"\n") and not (
            now is None and path in buried
        ):
            why = f"A daily note was {'removed' if now is None else 'rewritten'}."
            yield Problem(path, 1, why, "Put it back, and add a new note. `forge-memory forget` removes one openly.")


def _constraint_changes(old: Item | None, new: Item | None) -> Iterator[str]:
    if old and old.role == "constraint" and old.status in IN_FORCE:
        if not new:
            yield "removed"
        elif new.role != "constraint" or new.status not in IN_FORCE:
            yield f"retired: it is now {new.status if new.role == 'constraint' else 'a ' + new.role}"
        else:
            yield from ["changed"] * (old.meaning_hash != new.meaning_hash)
            yield from ["taken out of recall"] * (old.meta.index and not new.meta.index)
            yield from ["no longer confirmed"] * bool(old.meta.confirmed and not new.meta.confirmed)
            yield from [f"set to expire on {new.meta.expires_at}"] * (
                new.meta.expires_at not in (None, old.meta.expires_at)
            )
            for key in ("invalid_when", "graduated_to", "superseded_by", "depends_on", "owner"):
                yield from [f"its {key} was changed"] * (getattr(old.meta, key) != getattr(new.meta, key))
            yield from ["its check was changed"] * (old.meta.enforce not in (None, new.meta.enforce))
    if new and new.meta.confirmed and new.meta.confirmed != (old and old.meta.confirmed):
        yield f"newly confirmed by {new.meta.confirmed.by}"


def _touched(store: Snapshot, ref: str, items: dict[str, Item]) -> Iterator[Json]:
    changed = with_changes(Question(), store.location, ref).files
    for item in sorted(items.values(), key=lambda item: (item.role, item.id)):
        if item.role in ("constraint", "rationale") and item.status in IN_FORCE:
            anchors = item.meta.related_files
            if files := [path for path in changed if any(covers(anchor, path) for anchor in anchors)]:
                yield {"id": item.id, "role": item.role, "title": item.title, "path": item.path, "files": files}


def _markdown(report: Json) -> str:
    def text(value: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~#&])", r"\\\1", " ".join(value.split())).replace("@", "&#64;")

    lines = ["### Constraints that this branch changes", ""] * bool(report["constraints"])
    lines += [
        f"- **{text(c['id'])}** {text(c['title'])}: {text(', '.join(c['changes']))}" for c in report["constraints"]
    ]
    lines += ["", "### Knowledge behind the changed code", ""] * bool(report["touched"])
    for item in report["touched"]:
        files = ", ".join(item["files"][:3]) + (f" and {len(item['files']) - 3} more" if len(item["files"]) > 3 else "")
        lines.append(f"- **{text(item['id'])}** ({item['role']}) {text(item['title'])}: {text(files)}")
    return "\n".join(lines).strip() or "This branch changes no constraint, and no code that a decision is anchored to."
