"""How commits descend from each other."""

from fnmatch import fnmatchcase

from forge_tui.core.git.repository import Git
from forge_tui.core.layout import DEFAULT_BRANCHES


def fork_point(git: Git, commit: str) -> str:
    """Where HEAD parted from a commit. With no history in common, the commit itself."""
    return git.attempt("merge-base", commit, "HEAD").text or commit


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    return bool(git.commit_of(older)) and not git.attempt("merge-base", "--is-ancestor", older, newer).code


def is_shallow(git: Git) -> bool:
    return git.run("rev-parse", "--is-shallow-repository").text == "true"


def default_branch(git: Git) -> str | None:
    """The commit of the branch that the team merges into, as the remote has it, or else as this clone does."""
    refs = [
        "refs/remotes/origin/HEAD",
        *(f"refs/{kind}/{name}" for kind in ("remotes/origin", "heads") for name in DEFAULT_BRANCHES),
    ]
    return next(filter(None, map(git.commit_of, refs)), None)


def is_only_here(git: Git, commit: str) -> bool:
    """Whether no ref has it but the branch that is checked out: no remote's, no other branch, no tag and no stash."""
    holders = git.run("for-each-ref", "--format=%(refname)", "--contains", commit).text.split()
    own = f"refs/heads/{git.location.branch}"
    return holders == [own] and _would_see_a_push(git, own)


def _would_see_a_push(git: Git, ref: str) -> bool:
    """A push leaves no ref behind where the remote's refspec does not cover the branch, as in a single-branch clone."""
    listed = git.attempt("config", "--get-regexp", r"^remote\..*\.(url|fetch)$").text.splitlines()
    sees: dict[str, bool] = {}
    for key, _, value in (line.partition(" ") for line in listed):
        remote, _, kind = key.rpartition(".")
        covers = kind == "fetch" and fnmatchcase(ref, value.lstrip("+").partition(":")[0])
        sees[remote] = sees.get(remote, False) or covers
    return all(sees.values())
