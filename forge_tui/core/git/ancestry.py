"""How commits descend from each other."""

from forge_tui.core.git.repository import Git


def fork_point(git: Git, commit: str) -> str:
    """Where HEAD parted from a commit. With no history in common, the commit itself."""
    return git.attempt("merge-base", commit, "HEAD").text or commit


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    return bool(git.commit_of(older)) and not git.attempt("merge-base", "--is-ancestor", older, newer).code


def is_shallow(git: Git) -> bool:
    return git.run("rev-parse", "--is-shallow-repository").text == "true"
