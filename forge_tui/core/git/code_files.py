"""Finding files outside the store."""

from collections.abc import Collection

from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE

CODE = (".", f":(exclude){STORE}")
"""Pathspecs for everything but the store."""


def files_with_word(git: Git, word: str) -> list[str]:
    listed = git.attempt("grep", "-lIwFz", "--untracked", "-e", word, "--", *CODE).text
    return [path for path in listed.split("\0") if path]


def changed_since(git: Git, commit: str | None) -> list[str]:
    """The tracked files that differ from a commit. With no commit, all of them."""
    command = ("diff", "--name-only", "--no-renames", "-z", commit) if commit else ("ls-files", "-z")
    return git.paths(*command, "--", *CODE)


def edited_among(git: Git, head: str | None, paths: Collection[str | None]) -> list[str]:
    """Those of the paths that have edits which are not committed."""
    return [path for path in changed_since(git, head) if path in paths] if paths and head else []


def code_mark(git: Git, commit: str) -> str:
    """The same for two commits that differ only in the store."""
    entries = git.attempt("ls-tree", "-z", commit).text.split("\0")
    return "\0".join(entry for entry in entries if not entry.endswith(f"\t{STORE}"))
