"""Making one commit of some paths, and leaving the rest of the user's index as it was.

Git works on a private copy of the index. Meanwhile `index.lock` is held, as Git itself would hold it, so that no
commit of the user's falls in between. The slow hooks run before it is taken.

The real index gets the paths before the branch moves. `git commit` reads the index before it locks it, so in the
other order a commit of the user's could read the new HEAD with the old index, and revert ours.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from forge_tui.core.atomic_files import keep_copy, put_back, replace
from forge_tui.core.errors import ForgeError
from forge_tui.core.git.folding import fold_into
from forge_tui.core.git.index_lock import IndexLock
from forge_tui.core.git.repository import Git, Output, nul_separated
from forge_tui.core.layout import STORE
from forge_tui.core.model.journal_entry import JournalEntry, content_hash

_LOCK_PATIENCE = 10.0
_RACES = 8
# Each of these would take a lock of its own, which a kill would leave behind.
_NO_SIDE_JOBS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "rerere.enabled=false")
# Our files have Unix line endings, which is no fault where a checkout would give them others.
_ANY_LINE_ENDINGS = ("-c", "core.safecrlf=false")


class CannotCommit(ForgeError):
    """Git would not make the commit."""


class Committer:
    def __init__(self, git: Git, write_lock: IO[bytes], entry: JournalEntry, hooks: bool = True) -> None:
        self.git, self.entry, self.hooks = git, entry, hooks
        # Git is given our write lock as its stdin. If we are killed, recovery then waits until Git has ended too.
        self.write_lock = write_lock
        # A folder for each change: a Git that outlives us must not write into the next one's.
        self.scratch = git.location.state_dir / "scratch" / entry.id
        self.real_index, self.earlier_index = git.location.git_dir / "index", self.scratch / "earlier-index"
        self.index_lock = IndexLock(git)

    def commit(self, message: str, in_place_of: str | None = None) -> str | None:
        """Commit the entry's paths as the worktree has them. None if HEAD has them so already.

        The commit takes the place of `in_place_of`, if that is still the last one and is nowhere else.
        """
        if action := self.git.location.under_way:
            raise CannotCommit("git_busy", f"A {action} is under way.", f"Finish or abort the {action}, and try again.")
        self.scratch.mkdir(parents=True)
        (self.scratch / "message").write_bytes(message.encode())
        installed = self.git.hooks() if self.hooks else set()
        hooks_have_run = self._run_slow_hooks(self.entry.to_commit, installed)
        with self._private_index() as index:
            self._stage(self.entry.to_commit, index)
            self._publish(index)
            with self._keeping_the_users_message():
                if installed:  # A hook that amends must not find the user's staged work in the index.
                    commit = self._commit(self.entry.to_commit, self._index_of(self.entry.to_commit), hooks_have_run)
                    self._take_in_what_hooks_committed(index)
                else:
                    commit = self._commit(self.entry.to_commit, index, hooks_have_run)
            return fold_into(self.git, commit, in_place_of) if commit and in_place_of else commit

    def stage(self) -> None:
        """For a merge under way, whose commit is the user's to make."""
        with self._private_index() as index:
            self._stage(self.entry.to_stage, index)

    def made(self) -> str | None:
        """The commit that holds this change, if it has come to one."""
        if not self.entry.to_commit:
            return None
        since = f"{self.entry.head}..HEAD" if self.entry.head else "HEAD"
        return self.git.attempt("rev-list", "-1", "--fixed-strings", f"--grep={self.entry.id}", since).text or None

    def recover(self) -> bool:
        """Put Git in order after a crash or a failure, and say whether the change stands."""
        stands = bool(self.made() or (self.entry.to_stage and not self.git.unmerged(*self.entry.to_stage)))
        stands = stands or self._is_committed_by_user()
        outdated = self.scratch / "outdated-index"
        if self.index_lock.is_ours:
            if self.earlier_index.exists() and not stands:
                put_back(self.earlier_index, self.real_index)
            self.index_lock.release_with_those_of_git(self.entry.id)
        elif self.earlier_index.exists():  # Somebody has removed the lock, and may have used the index since.
            replace(self.earlier_index, outdated)
        if outdated.exists() and not stands:
            stands = not self.git.status(STORE).keys() & self.entry.to_commit
            with self._private_index() as index:
                self.git.run("reset", "--quiet", "HEAD", *self._pathspec(self.entry.to_commit), index=index)
        self._clear_scratch()
        return stands

    def committed_since(self) -> dict[str, str | None]:
        """The hash in HEAD of each file of the change that other commits have changed since it began."""
        if not self.entry.to_commit or self.git.commit_of("HEAD") in (None, self.entry.head):
            return {}
        earlier = self._hashes_at(self.entry.head) if self.entry.head else {}
        return {path: now for path, now in self._hashes_at("HEAD").items() if now != earlier.get(path)}

    def _is_committed_by_user(self) -> bool:
        after = self.entry.after
        files = {path: self.git.location.written(path) for path in after}
        # The scratch folder shows that all was written. A hook may have reformatted it, and the user may commit a part.
        is_written = self.scratch.exists() and all(files[path].exists() == bool(after[path]) for path in after)
        if is_written and self.committed_since():
            return True
        return any(after.values()) and after == self._on_disk() and after == self._hashes_at("HEAD")

    def _hashes_at(self, commit: str) -> dict[str, str | None]:
        blobs = self.git.blobs(f"{commit}:{path}" for path in self.entry.after)
        return {path: content_hash(blob or None) for path, blob in zip(self.entry.after, blobs, strict=True)}

    def _clear_scratch(self) -> None:
        shutil.rmtree(self.scratch.parent, ignore_errors=True)

    def _publish(self, index: Path) -> None:
        if not self.real_index.exists():
            self.git.run("read-tree", "--empty", index=self.earlier_index)
        else:
            keep_copy(self.real_index, self.earlier_index)
        keep_copy(index, self.scratch / "staged-index")
        replace(self.scratch / "staged-index", self.real_index)

    def _commit(self, paths: list[str], index: Path, hooks_have_run: bool) -> str | None:
        options = [*_NO_SIDE_JOBS, *_ANY_LINE_ENDINGS, *([] if self.hooks else ["-c", f"core.hooksPath={os.devnull}"])]
        flags = ["--only", "--cleanup=whitespace", f"--file={self.scratch / 'message'}"]
        if hooks_have_run:
            flags.append("--no-verify")
        for attempt in range(_RACES):
            staged = self.git.paths("diff", "--cached", "--name-only", "--no-renames", "-z", index=index)
            changed = sorted(set(paths) & set(staged))
            if not changed:
                return None
            command = [*options, "commit", *flags, *self._pathspec(changed)]
            output = self.git.attempt_with_hooks(*command, write_lock=self.write_lock, index=index)
            if output.code == 0:
                return self.git.commit_of("HEAD")
            if "cannot lock ref" not in output.errors:  # Else a commit of the user's has just moved the branch.
                break
            time.sleep(0.02 * attempt)
        raise _refusal(output, shutil.disk_usage(self.git.location.git_dir).free)

    def _stage(self, paths: list[str], index: Path) -> None:
        self.git.run(
            *_ANY_LINE_ENDINGS,
            "update-index",
            "--add",
            "--remove",
            "-z",
            "--stdin",
            stdin=nul_separated(paths),
            index=index,
        )

    def _pathspec(self, paths: list[str]) -> list[str]:
        file = self.scratch / "paths"
        file.write_bytes(nul_separated(f":(literal){path}" for path in paths))
        return [f"--pathspec-from-file={file}", "--pathspec-file-nul"]

    def _index_of(self, paths: list[str]) -> Path:
        """HEAD, and these paths as the worktree has them."""
        index = self._copy_of_index(f"own-index-{os.urandom(4).hex()}")
        self.git.run("read-tree", *(["--reset", "HEAD"] if self.git.commit_of("HEAD") else ["--empty"]), index=index)
        self._stage(paths, index)
        return index

    def _take_in_what_hooks_committed(self, index: Path) -> None:
        """Or the index would show it as taken back. What the user has staged stays."""
        if not (self.entry.head and self.git.commit_of("HEAD")):
            return
        committed = self.git.paths("diff", "--name-only", "--no-renames", "-z", self.entry.head, "HEAD")
        staged = self.git.paths("diff", "--cached", "--name-only", "--no-renames", "-z", self.entry.head, index=index)
        if paths := sorted(set(committed) - (set(staged) - set(self.entry.to_commit))):
            self.git.run("reset", "--quiet", "HEAD", *self._pathspec(paths), index=index)

    @contextmanager
    def _keeping_the_users_message(self) -> Iterator[None]:
        """Git writes every message to one file, which the user's editor may have open."""
        file, kept = self.git.location.git_dir / "COMMIT_EDITMSG", self.scratch / "users-message"
        with suppress(OSError):
            replace(file, kept)
        try:
            yield
        finally:
            with suppress(OSError):
                replace(kept, file)

    def _run_slow_hooks(self, paths: list[str], installed: set[str]) -> bool:
        """Run pre-commit and commit-msg on what will be committed. False leaves them to `git commit`."""
        hooks = {"pre-commit": [], "commit-msg": ["--", str(self.scratch / "message")]}
        if installed.isdisjoint(hooks):
            return False
        if self.git.attempt("hook", "run", "--ignore-missing", "no-such-hook").code:  # Git is older than 2.36.
            return False
        index = self._index_of(paths)
        for name, args in hooks.items():
            run = partial(
                self.git.attempt_with_hooks, "hook", "run", "--ignore-missing", name, *args, write_lock=self.write_lock
            )
            output = run(index=index)
            if output.code and self._on_disk() != self.entry.after:  # A formatter fails when it has changed a file.
                output = run(index=(index := self._index_of(paths)))
            if output.code:
                said = f"{output.text}\n{output.errors}".strip()
                fix = "Do as it asks, or set `hooks = false` under [git] in .forge/config.toml."
                raise CannotCommit("hook_refused", f"Your {name} hook refused the commit:\n{said}".strip(), fix)
        return True

    def _on_disk(self) -> dict[str, str | None]:
        files = {path: self.git.location.written(path) for path in self.entry.after}
        return {path: content_hash(file.read_bytes()) if file.is_file() else None for path, file in files.items()}

    def _copy_of_index(self, name: str) -> Path:
        copy = self.scratch / name
        if self.real_index.exists():
            shutil.copy2(self.real_index, copy)  # Git reads the file's time to tell which entries it can trust.
        return copy

    @contextmanager
    def _private_index(self) -> Iterator[Path]:
        """It becomes the real one. After a failure the lock stays, as after a crash, for `recover` to release."""
        self.scratch.mkdir(parents=True, exist_ok=True)
        self._take_index_lock()
        index = self._copy_of_index(f"index-{os.urandom(4).hex()}")
        yield index
        if index.exists():
            replace(index, self.real_index)
        self.index_lock.release()
        self._clear_scratch()

    def _take_index_lock(self) -> None:
        try:
            if self.index_lock.take(self.scratch, _LOCK_PATIENCE):
                return
        except OSError as error:
            why = f"Cannot write in the Git directory: {error.strerror}."
            raise CannotCommit("git_read_only", why, "Free some space, or run this where .git is writable.") from None
        why = f"Another Git command holds {self.index_lock.file}."
        raise CannotCommit("git_busy", why, "Let it finish. If none is running, remove that file.")


def _refusal(output: Output, free_bytes: int) -> CannotCommit:
    said = (output.errors or output.text).strip()
    if "tell me who you are" in said or "empty ident" in said or "auto-detect" in said:
        fix = 'Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.'
        return CannotCommit("no_identity", "Git does not know who you are, so it cannot commit.", fix)
    is_full = free_bytes < 1 << 20  # Git does not always say so.
    fix = "The disk is full. Free some space, and try again." if is_full else "Correct that, and try again."
    return CannotCommit("commit_refused", f"Git refused the commit:\n{said}", fix)
