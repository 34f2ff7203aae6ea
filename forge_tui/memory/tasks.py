"""Task progress, so that a new conversation can carry on where the last one stopped."""

from collections.abc import Sequence
from typing import NamedTuple

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.secrets import mask_values, refuse_secrets
from forge_tui.core.format.text import encodable, one_line
from forge_tui.core.git.code_files import CODE, changed_since
from forge_tui.core.git.history import log
from forge_tui.core.layout import STORE, TASKS, read_limited
from forge_tui.core.model.lifecycle import TaskStatus
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.records import Task
from forge_tui.core.model.views.memory_views import ResumedTask, SinceCheckpoint, TaskReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.store_files import checksum_of

_REMEMBERED_FILES = 200
_LISTED = 30


class Progress(NamedTuple):
    done: Sequence[str] = ()
    """Added to what was done before."""
    next: Sequence[str] | None = None
    blockers: Sequence[str] | None = None
    """These two replace what was there. None leaves it."""


def start(store: Snapshot, goal: str, progress: Progress) -> tuple[Change, TaskReport]:
    if not goal.strip():
        raise ForgeError("empty", "A task needs a goal.", "Say in a line what it is to achieve.")
    refuse_secrets(goal, "The goal")
    task_id = store.new_id("T", (TASKS,))
    task = Task.build(f"{STORE}/{TASKS}/{task_id}.md", {"id": task_id, "type": "task", "goal": one_line(goal)}, "")
    return _saved(store, "start", task, progress, "open")


def checkpoint(store: Snapshot, ref: str | None, progress: Progress) -> tuple[Change, TaskReport]:
    return _saved(store, "checkpoint", _still_open(find_task(store, ref)), progress, "open")


def finish(store: Snapshot, ref: str | None, progress: Progress) -> tuple[Change, TaskReport]:
    task = _still_open(find_task(store, ref))
    return _saved(store, "finish", task, Progress(progress.done, progress.next or [], progress.blockers or []), "done")


def resume(store: Snapshot, ref: str | None) -> ResumedTask:
    task = find_task(store, ref)
    return mask_values(ResumedTask(task=task.view(), since=_since(store, task)))


def open_here(store: Snapshot) -> list[Task]:
    return [t for t in store.all(Task, TASKS) if t.meta.status == "open" and t.meta.branch == store.location.branch]


def named_by_goal(store: Snapshot, words: str) -> list[Task]:
    """The open tasks whose goal has those words, unless they start an id."""
    wanted = one_line(words).casefold()
    if any(task_id.casefold().startswith(wanted) for task_id in store.ids(TASKS).values()):
        return []
    return [task for task in open_here(store) if wanted in task.meta.goal.casefold()]


def find_task(store: Snapshot, ref: str | None) -> Task:
    """With no id, the one that is open on this branch. Another branch's is a colleague's, and is never guessed."""
    found = named_by_goal(store, ref) if ref else open_here(store)
    if ref and not found:
        return store.find(Task, ref, TASKS)
    if len(found) == 1:
        return found[0]
    if not found:
        fix = "Start one, or name one of those that `task list` shows."
        raise ForgeError("not_found", f"No task is open on {store.location.branch}.", fix)
    names = "; ".join(f"{task.meta.id} {one_line(task.meta.goal, 60)}" for task in found[:8])
    raise ForgeError("ambiguous", f"Several tasks are open: {names}.", "Give the id of one.")


def _still_open(task: Task) -> Task:
    if task.meta.status == "done":
        raise ForgeError("illegal_transition", f"{task.meta.id} is done already.", "Start a new task.")
    return task


def _lines(texts: Sequence[str]) -> list[str]:
    refuse_secrets("\n".join(texts), "The task's progress")
    return [line for line in dict.fromkeys(map(one_line, texts)) if line]


def _saved(store: Snapshot, verb: str, task: Task, progress: Progress, status: TaskStatus) -> tuple[Change, TaskReport]:
    meta = task.meta
    done = _lines([*meta.done, *progress.done])
    just_done = _lines(progress.done)
    following = [s for s in meta.next if s not in just_done] if progress.next is None else _lines(progress.next)
    blockers = _lines(meta.blockers if progress.blockers is None else progress.blockers)
    dirty = sorted(store.git.status(*CODE))[:_REMEMBERED_FILES] if status == "open" else []
    task = task.with_fields(
        status=status, **store.stamp, branch=store.location.branch, commit=store.head,
        unreviewed=(store.is_human and task.has_agents_words) or None,
        done=done or None, next=following or None, blockers=blockers or None,
        uncommitted={encodable(path): _checksum(store, path) for path in dirty} or None,
    )  # fmt: skip
    return Change("task", f"{verb} {meta.id} {meta.goal}", [meta.id]).put(task), {"task": task.view()}


def _checksum(store: Snapshot, path: str) -> str:
    file = store.location.inside(path)
    try:
        return checksum_of(read_limited(file, path).replace(b"\r\n", b"\n")) if file else "outside"
    except BadFile:
        return f"size {file.stat().st_size}" if file and file.is_file() else "gone"


def _since(store: Snapshot, task: Task) -> SinceCheckpoint:
    """What happened to the code after the checkpoint. Work that was merely uncommitted then is no news."""
    git, meta = store.git, task.meta
    base = git.commit_of(meta.commit) if meta.commit else None
    warnings = []
    if meta.commit and not base:
        why = f"Its commit {meta.commit[:7]} is not in this clone, so committed changes cannot be listed."
        warnings.append(Notice(NoticeKind.NOT_FOUND, why))
    if meta.branch and meta.branch != store.location.branch:
        why = f"It was last worked on in {meta.branch}, and this is {store.location.branch}."
        warnings.append(Notice(NoticeKind.CAUTION, why))
    paths = {*git.status(*CODE), *meta.uncommitted}
    commits = []
    if store.head and (base or not meta.commit):
        paths.update(changed_since(git, base))
        commits = log(git, f"{base}..HEAD" if base else "HEAD", paths=CODE, limit=_LISTED, strict=True)
    changed = sorted(p for p in paths if p not in meta.uncommitted or meta.uncommitted[p] != _checksum(store, p))
    return {
        "commits": [{"commit": c.short, "author": c.author, "subject": c.subject} for c in commits],
        "files": [encodable(path) for path in changed[:_LISTED]],
        "more_files": max(0, len(changed) - _LISTED),
        "warnings": sentences_of(warnings),
    }
