"""The one reader of `git log`."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from forge_tui.core.git.repository import Git

Changes = Literal["none", "files", "renames", "only renames"]
"""What to list for each commit. With "files" a rename is a deletion and an addition, which is quicker to find.

"only renames" leaves out the other files, and the commits that rename nothing.
"""
_CHANGE_FLAGS: dict[Changes, tuple[str, ...]] = {
    "none": ("--no-patch",),
    "files": ("--name-status", "--no-renames"),
    "renames": ("--name-status", "--find-renames"),
    "only renames": ("--name-status", "--find-renames", "--diff-filter=R"),
}
_FIELDS = ("%H", "%h", "%an", "%aI", "%ct", "%s", "%b")
# The user's settings must not change what is listed.
_SETTINGS = ("-c", "log.follow=false", "-c", "log.showRoot=true")


class FileChange(NamedTuple):
    status: str
    """Git's letter: A, M, D, R and so on."""
    path: str
    was: str | None = None
    """The earlier path of a file that was renamed or copied."""


class Commit(NamedTuple):
    hash: str
    short: str
    author: str
    authored_at: str
    """ISO text, in the author's time zone."""
    committed_at: int
    """Seconds since 1970."""
    subject: str
    body: str
    changes: list[FileChange]

    @property
    def day(self) -> str:
        return self.authored_at.partition("T")[0]

    @property
    def files(self) -> list[str]:
        return [change.path for change in self.changes]


def literal(path: str) -> str:
    """A pathspec in which `*` and `:` mean nothing."""
    return f":(literal){path}"


def log(
    git: Git,
    *revisions: str,
    paths: Sequence[str] = (),
    limit: int | None = None,
    since: str | None = None,
    changes: Changes = "none",
    follow: bool = False,
    merges: bool = True,
    all_refs: bool = False,
    only_these: bool = False,
    strict: bool = False,
) -> list[Commit]:
    """Commits, newest first, from HEAD unless `revisions` are given. `paths` are pathspecs, and narrow `changes` too.

    Where Git fails, as it does before the first commit, the list is empty, or with `strict` that is an error.
    """
    options = {
        f"--max-count={limit}": limit is not None,
        f"--since={since}": since is not None,
        "--follow": follow,
        "--no-merges": not merges,
        "--all": all_refs,
        "--no-walk": only_these,
    }
    flags = [*_CHANGE_FLAGS[changes], *(option for option, is_wanted in options.items() if is_wanted)]
    shape = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%x00" + "%x00".join(_FIELDS)]
    run = git.run if strict else git.attempt
    return list(_commits(run(*_SETTINGS, "log", *shape, *flags, "--end-of-options", *revisions, "--", *paths).data))


def commit_at(git: Git, commit: str) -> Commit:
    return log(git, commit, limit=1, strict=True)[0]


def renames(git: Git, limit: int) -> list[tuple[str, str]]:
    """Old and new paths, oldest first: from the last commits that renamed something, and then from the worktree."""
    found = [change for commit in reversed(log(git, limit=limit, changes="only renames")) for change in commit.changes]
    uncommitted = git.attempt("diff", *_CHANGE_FLAGS["only renames"], "-z", "HEAD", "--").data
    found += _changes(iter(uncommitted.split(b"\0")))
    return [(change.was, change.path) for change in found if change.was]


def _commits(output: bytes) -> Iterator[Commit]:
    """Everything is separated by NUL, which no message or path holds. An empty part comes before each commit."""
    parts = iter(output.split(b"\0")[1:])
    while len(fields := [part.decode("utf-8", "replace") for part in islice(parts, len(_FIELDS))]) == len(_FIELDS):
        full, short, author, authored_at, seconds, subject, body = fields
        committed_at = int(seconds) if seconds.isdigit() else 0
        yield Commit(full, short, author, authored_at, committed_at, subject, body, list(_changes(parts)))


def _changes(parts: Iterator[bytes]) -> Iterator[FileChange]:
    """Read `--name-status -z` up to the next empty part."""
    for status in takewhile(bool, parts):
        letter = status.decode().strip()[:1]
        was = os.fsdecode(next(parts, b"")) if letter in ("R", "C") else None
        yield FileChange(letter, os.fsdecode(next(parts, b"")), was)


def ever_had(git: Git, folder: str) -> set[str]:
    """Every file that a folder has had, in the history of HEAD."""
    return {path for commit in log(git, paths=[literal(folder)], changes="files") for path in commit.files}
