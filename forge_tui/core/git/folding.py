"""Making one commit of our last two. `git commit --amend` would take whichever commit is last by then."""

from forge_tui.core.git.ancestry import is_only_here
from forge_tui.core.git.history import commit_at
from forge_tui.core.git.repository import Git


def fold_into(git: Git, commit: str, earlier: str) -> str | None:
    """The commit that stands for both, or None if they cancel out. If that cannot be done, `commit` stays."""
    found = git.attempt("rev-parse", f"{commit}^", f"{earlier}^", f"{commit}^{{tree}}", f"{earlier}^^{{tree}}")
    if found.code:
        return commit
    parent, base, tree, base_tree = found.text.split()
    if parent != earlier or not is_only_here(git, earlier):
        return commit
    folded = base
    if tree != base_tree:
        made = commit_at(git, commit)  # Its message, with what hooks have added.
        signing = ["-S"] if git.attempt("config", "--bool", "commit.gpgsign").text == "true" else []
        written = git.attempt(
            "commit-tree", *signing, "-p", base, tree, stdin=f"{made.subject}\n\n{made.body}".encode()
        )
        if written.code:
            return commit
        folded = written.text
    if git.attempt("update-ref", "-m", "forge-memory: one commit for the sitting", "HEAD", folded, commit).code:
        return commit
    return None if folded == base else folded
