"""Commits on refs of the store's own, and the tips of the branches. None of it touches HEAD, the index or a file."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from forge_tui.core.atomic_files import remove
from forge_tui.core.errors import ForgeError
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE

# Git has a hook for the moving of any ref. The objects are synced, as they are the only copy.
_QUIETLY = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsync=committed")
_ABANDONED_AFTER = 1.0


class Branch(NamedTuple):
    ref: str
    store: str
    """The tree of its store."""

    @property
    def name(self) -> str:
        return self.ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")


def commit_on(
    git: Git, ref: str, parent: str | None, files: Mapping[str, bytes | None], message: str, replace: bool = False
) -> None:
    """Write or delete files on top of `parent`. With `replace`, the ref forgets its history.

    The caller holds the lock on the store's refs. Git refuses if the ref has moved on from `parent` all the same.
    """

    def data(content: bytes) -> bytes:
        return b"data %d\n%b\n" % (len(content), content)

    stream = [f"feature done\ncommit {ref}\ncommitter Forge Memory <> {int(time.time())} +0000\n".encode()]
    stream.append(data(message.encode()))
    if parent:
        stream.append(f"from {parent}\n".encode())
    for path, content in files.items():
        name = json.dumps(path, ensure_ascii=False).encode("utf-8", "surrogateescape")
        stream.append(b"D %b\n" % name if content is None else b"M 100644 inline %b\n%b" % (name, data(content)))
    _clear_lock(git, ref)
    flags = ["--quiet", "--force"] if replace else ["--quiet"]
    output = git.attempt(*_QUIETLY, "fast-import", *flags, stdin=b"".join([*stream, b"\ndone\n"]))
    if output.code:
        for report in git.location.git_dir.glob("fast_import_crash_*"):
            remove(report)
        why = f"Git could not write {ref}: {output.errors.partition(chr(10))[0]}"
        raise ForgeError("cannot_write", why, "Free some space or correct the permissions. Nothing was changed.")


def _clear_lock(git: Git, ref: str) -> None:
    """Only the holder of our lock moves this ref, so a lock of Git's on it is from one who was killed."""
    lock = git.location.common_dir / f"{ref}.lock"
    if lock.exists():
        time.sleep(_ABANDONED_AFTER)
        with suppress(OSError):
            remove(lock)


def branches(git: Git, limit: int) -> list[Branch]:
    """The local and fetched ones that have a store, the latest first."""
    shape = ("--sort=-committerdate", f"--count={limit}", "--format=%(objectname) %(refname) %(symref)")
    listed = [line.split() for line in git.run("for-each-ref", *shape, "refs/heads", "refs/remotes").text.splitlines()]
    tips = [fields for fields in listed if len(fields) == 2]
    asked = "".join(f"{commit}:{STORE}\n" for commit, _ in tips).encode()
    trees = git.run("cat-file", "--batch-check=%(objectname) %(objecttype)", stdin=asked).text.splitlines()
    return [Branch(ref, tree.split()[0]) for (_, ref), tree in zip(tips, trees, strict=True) if tree.endswith(" tree")]


def remote_for_sharing(git: Git, named: str | None) -> str:
    remotes = git.run("remote").text.split()
    usual = git.attempt("config", "remote.pushDefault").text or "origin"
    remote = named or (remotes[0] if len(remotes) == 1 else usual)
    if remote not in remotes:
        fix = f"Name one of: {', '.join(remotes)}." if remotes else "Add one with `git remote add`."
        raise ForgeError("not_found", f'This clone has no remote "{remote}".', fix)
    return remote


def push(git: Git, remote: str, ref: str, branch: str) -> None:
    """Never by force. It holds no code, so the hooks that test code before a push are not run."""
    flags = ("--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
    output = git.attempt("push", *flags, "--", remote, f"{ref}:refs/heads/{branch}")
    if output.code:
        why = f"Git could not push to {remote}:\n{output.errors}"
        raise ForgeError("git", why, "Correct that, and share again. The candidates still wait here.")
