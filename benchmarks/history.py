"""A scratch copy of a repository, which steps through its first-parent history."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import Sandbox
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import Location


def scratch_copy(repository: Path, folder: Path) -> Git:
    sandbox = Sandbox(folder)
    sandbox.run("git", "clone", "--quiet", "--no-checkout", "--", str(repository), ".")
    settings = {
        "user.name": "Replay",
        "user.email": "replay@example.com",
        "core.hooksPath": str(folder / "no-hooks"),
        "gc.auto": "0",
    }
    for name, value in settings.items():
        sandbox.run("git", "config", name, value)
    return Git(Location.find(sandbox.work))


def steps(git: Git) -> Iterator[tuple[str, list[str]]]:
    """Checks out each commit, and gives its hash and subject, and the paths that it touched."""
    log = git.run("log", "--first-parent", "--reverse", "--no-show-signature", "--format=%h %s", "-z").text
    parent: list[str] = []
    for label in filter(None, log.split("\0")):
        # The repository's own store is left out, or it would overwrite the replay's.
        entries = git.run("ls-tree", "-z", label.split()[0]).data.split(b"\0")
        kept = b"".join(entry + b"\0" for entry in entries if entry and not entry.endswith(b"\t.forge"))
        tree = git.run("mktree", "-z", stdin=kept).text.strip()
        commit = git.run("commit-tree", "--no-gpg-sign", *parent, "-m", label, tree).text.strip()
        git.run("checkout", "--quiet", "--force", "--detach", commit)
        parent = ["-p", commit]
        yield label, git.paths("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit)
