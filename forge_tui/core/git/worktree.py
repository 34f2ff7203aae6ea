"""How the worktree's code differs from a commit. The store is left out."""

from typing import NamedTuple

from forge_tui.core.format.text import digest
from forge_tui.core.git.ancestry import fork_point
from forge_tui.core.git.code_files import CODE, code_mark
from forge_tui.core.git.repository import Git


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


def worktree_mark(git: Git) -> str:
    """A text that differs once any file outside the store has been changed, committed or not."""
    tracked = code_mark(git, "HEAD")
    dirty = (git.location.root / path for path in git.status(*CODE))
    return digest(repr([tracked, [(str(file), file.exists() and file.stat().st_mtime_ns) for file in dirty]]))
