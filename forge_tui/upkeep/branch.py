"""`check --base`: what a branch does to the store, and which knowledge its code touches.

This, under code review, is what stands between a confirmed constraint and anyone who can edit a file.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from forge_tui.core.errors import BadFile, Problem, Severity
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.git.branch_base import starting_point
from forge_tui.core.layout import CONFIG, LOG, PACKS, STORE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import is_step
from forge_tui.core.model.records import Note
from forge_tui.core.model.views.branch_views import BranchReport, ConstraintChange
from forge_tui.core.store.change import POLICIES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.code_links.linker import Linker
from forge_tui.upkeep.branch_code import touched
from forge_tui.upkeep.branch_items import changed_constraints, changed_items
from forge_tui.upkeep.branch_markdown import as_markdown
from forge_tui.upkeep.branch_sides import Follow, base_side, own_side

_ANY_STATUS = {"rollback", *(op for op, policy in POLICIES.items() if policy.any_status)}


class Branch(NamedTuple):
    problems: list[Problem]
    report: BranchReport


def against_base(store: Snapshot, ref: str, follow: Follow, linker: Linker) -> Branch:
    start = starting_point(store.git, store.git.require_commit(ref))
    if start is None:
        why = f"This clone is shallow, and lacks the commit at which the branch left {ref}. Nothing was compared."
        fix = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        report = BranchReport(constraints=[], items=[], touched=[], unchecked=f"{why} {fix}")
        return Branch([Problem(CONFIG, 1, why, fix, severity="warning")], _finished(report))
    files = store.git.files_at(start, STORE)
    base, own = base_side(store, start, files, follow), own_side(store)
    problems = [p for key in base.stored.keys() & own.stored.keys() for p in _steps(base.stored[key], own.stored[key])]
    problems += _rewritten_notes(store, files)
    report = BranchReport(
        constraints=[*changed_constraints(base, own), *_pack_changes(store, files, own.items)],
        items=changed_items(base, own),
        touched=list(touched(store.location, start, own.items.values(), linker)),
        unchecked=own.fault or base.fault,
    )
    return Branch(problems, _finished(report))


def _finished(report: BranchReport) -> BranchReport:
    masked = mask_values(report)
    return {**masked, "markdown": as_markdown(masked)}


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

    # A merge puts two branches' steps in the order of time, so the new ones need not come last.
    had, has = Counter(map(repr, old.meta.revisions)), Counter(map(repr, new.meta.revisions))
    if had - has:
        kept = new.meta.revisions
        was_undone = old.meta.revisions[: len(kept)] == kept  # An undo takes its own step off again.
        why, fix = "Earlier steps were changed or removed.", "History only grows: put them back."
        yield problem(why, fix, "revisions", "warning" if was_undone else "error")
        return
    if old.status == new.status:
        return
    added = [step for step in new.meta.revisions if has[repr(step)] > had[repr(step)]]
    # Before a merge was settled, the steps are those of two branches, and form no path.
    added = added[max((at for at, step in enumerate(added) if step.op == "settle"), default=0) :]
    steps = [(old.status, ""), *((step.status, step.op) for step in added if step.status)]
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
