"""Clones that fetch the contents of old files only when they are read."""

from forge_tui.core.git.repository import Git


def fetches_on_demand(git: Git) -> bool:
    """Reading the past of such a clone would go to the network, a file at a time."""
    return bool(git.attempt("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$").text)
