"""Mirroring somebody else's repository, and reading it without a checkout."""

import os
from typing import NamedTuple

from forge_tui.core.git.repository import Git, Output

DEFAULT_BRANCH = "refs/default"
"""In a mirror, what the source's HEAD is."""
_REFS = (f"+HEAD:{DEFAULT_BRANCH}", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_PROTOCOLS = "file:git:http:https:ssh"
"""Not `ext::`, which runs a command. The address may come from a config that somebody else wrote."""


class Blob(NamedTuple):
    hash: str
    size: int


def fetch_mirror(mirror: Git, source: str) -> Output:
    mirror.location.root.mkdir(parents=True, exist_ok=True)
    mirror.run("init", "--quiet", "--template=")
    flags = ("--quiet", "--prune", "--no-recurse-submodules", "--update-head-ok", "--no-auto-gc")
    env = {"GIT_ALLOW_PROTOCOL": _PROTOCOLS, "GIT_TERMINAL_PROMPT": "0"}
    return mirror.attempt("-c", f"core.hooksPath={os.devnull}", "fetch", *flags, "--", source, *_REFS, env=env)


def regular_files(git: Git, commit: str) -> dict[str, Blob]:
    """By path. Links and submodules are left out."""
    found = {}
    for entry in git.paths("ls-tree", "-r", "-l", "-z", commit):
        facts, _, path = entry.partition("\t")
        mode, _, blob, size = facts.split()
        if mode.startswith("100"):
            found[path] = Blob(blob, int(size))
    return found
