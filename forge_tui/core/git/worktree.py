"""How the worktree's code differs from a commit. The store is left out."""

import os
from typing import NamedTuple

from forge_tui.core.format.text import digest
from forge_tui.core.git.ancestry import fork_point
from forge_tui.core.git.code_files import CODE, code_mark
from forge_tui.core.git.index_lock import IndexLock
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import HELD_BY_CALLER


class Difference(NamedTuple):
    changed: list[str]
    untracked: list[str]
    patch: str


def difference_from(git: Git, ref: str) -> Difference:
    """Since the worktree parted from `ref`. The patch has enough context to show what encloses a change."""
    if ref == "HEAD" and not git.commit_of(ref):
        base = git.run("hash-object", "-t", "tree", "--stdin").text  # The empty tree.
    else:
        base = fork_point(git, git.require_commit(ref))
    return Difference(
        git.paths("diff", "--name-only", "--no-renames", "-z", base, "--", *CODE),
        git.paths("ls-files", "-z", "--others", "--exclude-standard", "--", *CODE),
        git.run("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=40", base, "--", *CODE).text,
    )


def present_files(git: Git) -> list[str]:
    deleted = set(git.paths("ls-files", "-z", "--deleted"))
    return [path for path in git.files() if path not in deleted]


def not_checked_out(git: Git) -> list[str]:
    return [entry[2:] for entry in git.paths("ls-files", "-z", "-t") if entry.startswith("S ")]


def worktree_mark(git: Git) -> str:
    """A text that differs once any file outside the store has been changed, committed or not."""
    tracked = code_mark(git, "HEAD")
    dirty = (git.location.root / path for path in git.status(*CODE))
    return digest(repr([tracked, [(str(file), file.exists() and file.stat().st_mtime_ns) for file in dirty]]))


def why_not_now(git: Git, runs_hooks: bool) -> str | None:
    """What a commit that the user has not asked for would get in the way of, if anything."""
    location, lock = git.location, IndexLock(git)
    if location.under_way or (location.git_dir / "BISECT_LOG").exists():
        return f"a {location.under_way or 'bisect'} is under way"
    if lock.is_anothers or HELD_BY_CALLER in os.environ:
        return "Git is busy"
    if git.attempt("symbolic-ref", "--quiet", "HEAD").code:
        return "HEAD is detached"
    tracked = [state for state in git.status(*CODE).values() if state != "??"]
    if any(state[0] != " " for state in tracked):
        return "work is staged"
    return "hooks would run over uncommitted work" if tracked and runs_hooks and git.hooks() else None
