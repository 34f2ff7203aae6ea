"""What a branch is compared with: the commit that it started from, and the store as it was there."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.git.ancestry import is_shallow
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import DEFAULT_BRANCHES, Location
from forge_tui.core.model.waiting import SHARED_BRANCHES

_OFFERED = 200


def starting_point(git: Git, commit: str) -> str | None:
    """Where HEAD parted from a commit, or the commit if they share nothing. None if this clone lacks the history."""
    if found := git.attempt("merge-base", commit, "HEAD").text:
        return found
    if not is_shallow(git):
        return commit
    # A shallow checkout of a pull request's merge still names the base as its parent.
    header = git.run("cat-file", "commit", "HEAD").text.partition("\n\n")[0]
    return commit if f"parent {commit}" in header.split("\n") else None


def possible_bases(git: Git) -> list[str]:
    """The other branches: the one that the team merges into, and then the latest first."""
    shape = ("--sort=-committerdate", "--format=%(refname) %(refname:short) %(symref)")
    listed = [line.split() for line in git.run("for-each-ref", *shape, "refs/heads", "refs/remotes").text.splitlines()]
    usual = [fields[2] for fields in listed if len(fields) == 3]
    usual += [f"refs/{kind}/{name}" for kind in ("remotes/origin", "heads") for name in DEFAULT_BRANCHES]
    own = f"refs/heads/{git.location.branch}"
    others = [fields for fields in listed if len(fields) == 2 and fields[0] != own]
    others.sort(key=lambda fields: usual.index(fields[0]) if fields[0] in usual else len(usual))
    return [name for ref, name in others if f"/{SHARED_BRANCHES}" not in ref][:_OFFERED]


@contextmanager
def scratch_worktree(git: Git, commit: str, files: Mapping[str, bytes]) -> Iterator[Location]:
    """One with HEAD at a commit, and only these files. The repository is not told of it, and is not written."""
    with tempfile.TemporaryDirectory(prefix="forge-base-") as folder:
        root = Path(folder).resolve()
        location = Location(root, root / ".git")
        location.git_dir.mkdir()
        (location.git_dir / "HEAD").write_bytes(f"{commit}\n".encode())
        (location.git_dir / "commondir").write_bytes(os.fsencode(git.location.common_dir))
        for path, data in files.items():
            if file := location.inside(path):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        if Git(location).commit_of("HEAD") != commit:
            raise ForgeError("git", f"Git cannot open {commit[:7]} beside this worktree.")
        yield location
