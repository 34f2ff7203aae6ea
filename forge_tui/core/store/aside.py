"""Keeping an agent's writes on a ref of the store's own, out of the way of whatever the user is doing with Git."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from forge_tui.core.git.repository import Git
from forge_tui.core.git.side_refs import commit_on
from forge_tui.core.git.worktree import why_not_now
from forge_tui.core.layout import CONFIG, TASKS, Location, area_of
from forge_tui.core.model.config import Config, DepositPlace
from forge_tui.core.model.records import Task
from forge_tui.core.model.waiting import ASIDE_REF, BASES
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.write_lock import write_lock


def why_aside(git: Git, config: Config, op: str, chosen: DepositPlace | None) -> str | None:
    """What keeps an agent's write off the branch: "" for the settings, and None for nothing."""
    place, timing = chosen or config.deposit_place, POLICIES[op].commit
    if op == "init" or config.git_commit is False or not os.access(git.location.common_dir, os.W_OK):
        return None
    waits_as_file = timing == "later" or (timing == "if possible" and config.git_commit == "curated")
    if (place == "branch" and waits_as_file) or git.ignored([CONFIG]):
        return None
    return "" if place == "aside" else why_not_now(git, config.git_hooks)


@contextmanager
def refs_lock(location: Location) -> Iterator[None]:
    """One for all worktrees. It is never held while a hook runs."""
    folder = location.common_dir / "forge" / "refs"
    folder.mkdir(parents=True, exist_ok=True)
    with write_lock(folder):
        yield


def put_aside(store: Snapshot, change: Change, message: str) -> None:
    """One step, so that a kill leaves all of it or none. The caller holds `refs_lock`."""
    files: dict[str, bytes | None] = {}
    for path, data in change.writes.items():
        on_disk = store.read_on_disk(path)
        files |= {path: data, BASES + path: None} if on_disk is None else {path: data or b"", BASES + path: on_disk}
    commit_on(store.git, ASIDE_REF, store.git.commit_of(ASIDE_REF), files, message)


def ours_aside(store: Snapshot) -> list[str]:
    """What may be committed here. An agent may still be at work on another branch's open task."""
    tasks = store.all(Task, TASKS) if any(area_of(path) == TASKS for path in store.waiting.aside) else ()
    theirs = {t.path for t in tasks if t.meta.status == "open" and t.meta.branch not in ("", store.location.branch)}
    return [path for path in store.waiting.aside if path not in theirs]


def take_away(
    store: Snapshot, paths: Collection[str], for_good: bool = False, copies: dict[str, bytes | None] | None = None
) -> None:
    """They have reached the branch, or are forgotten. With `for_good`, the ref's history goes too.

    `copies` are put aside in their place.
    """
    git = store.git
    with refs_lock(store.location):
        if not (tip := git.commit_of(ASIDE_REF)):
            return
        held = git.files_at(tip)
        # An agent may have written one again since this change read it.
        gone = [path for path in paths if path in held and (for_good or held[path] == store.waiting.as_read.get(path))]
        removals = dict.fromkeys([*gone, *(BASES + path for path in gone)])
        if for_good:
            kept = {path: data for path, data in held.items() if path not in removals}
            commit_on(git, ASIDE_REF, None, kept, "What waits aside\n", replace=True)
        elif gone:
            commit_on(git, ASIDE_REF, tip, removals | (copies or {}), "Let go of what has reached a branch\n")
