"""Making one commit of some paths, and leaving the rest of the user's index as it was.

Git works on a private copy of the index, which then replaces the real one. Meanwhile `index.lock` is held, as Git
itself would hold it, so that no commit of the user's falls in between. That lock is signed: after a crash it can be
proved to be ours, and removed. The slow hooks run before it is taken.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from forge_tui.core.errors import ForgeError
from forge_tui.core.git import Git, Output, nul_separated

_SIGNATURE = b"Held by Forge Memory. If it was killed, run any forge-memory command to release this lock.\n"
_LOCK_PATIENCE = 3.0
_RACES = 8


class CannotCommit(ForgeError):
    """Git would not make the commit."""


class Committer:
    def __init__(self, git: Git, write_lock: IO[bytes], hooks: bool = True) -> None:
        self.git, self.hooks = git, hooks
        # Git is given our write lock as its stdin. If we are killed, recovery then waits until Git has ended too.
        self.write_lock = write_lock
        self.scratch = git.location.state_dir / "scratch"
        self.real_index = git.location.git_dir / "index"
        self.index_lock = git.location.git_dir / "index.lock"

    def commit(self, paths: list[str], message: str) -> str | None:
        """Commit these paths as the worktree has them. None if HEAD has them so already."""
        if action := self.git.location.under_way:
            raise CannotCommit("git_busy", f"A {action} is under way.", f"Finish or abort the {action}, and try again.")
        self.clear_scratch()
        self.scratch.mkdir()
        try:
            (self.scratch / "message").write_bytes(message.encode())
            hooks_have_run = self.hooks and self._run_slow_hooks(paths)
            with self._private_index() as index:
                return self._commit(paths, index, hooks_have_run)
        finally:
            self.clear_scratch()

    def sync_index(self, paths: list[str]) -> None:
        """Bring the user's index up to a commit of these paths that was made just before a crash."""
        self.scratch.mkdir(exist_ok=True)
        with self._private_index() as index:
            self.git.run("reset", "--quiet", "HEAD", *self._pathspec(paths), index=index)
        self.clear_scratch()

    def release_after_crash(self, change_id: str) -> None:
        """Remove the locks that are provably ours."""
        git_dir = self.git.location.git_dir
        with suppress(OSError):
            if self.index_lock.read_bytes() == _SIGNATURE:
                self._release_refs(git_dir, change_id)
                self.index_lock.unlink()
        self.clear_scratch()

    def _release_refs(self, git_dir: Path, change_id: str) -> None:
        """A ref's lock holds the commit that it was to get, and that commit names our change."""
        branch = self.git.attempt("symbolic-ref", "--quiet", "HEAD").text
        head_lock = git_dir / "HEAD.lock"
        ref_lock = self.git.location.common_dir / f"{branch}.lock" if branch else head_lock
        with suppress(OSError):
            commit = ref_lock.read_text().strip()
            if commit.isalnum() and change_id.encode() in self.git.blobs([commit])[0]:
                ref_lock.unlink()
                head_lock.unlink(missing_ok=True)

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _commit(self, paths: list[str], index: Path, hooks_have_run: bool) -> str | None:
        self._stage(paths, index)
        options = [] if self.hooks else ["-c", f"core.hooksPath={os.devnull}"]
        flags = ["--only", "--cleanup=whitespace", f"--file={self.scratch / 'message'}"]
        for attempt in range(_RACES):
            staged = self.git.paths("diff", "--cached", "--name-only", "--no-renames", "-z", index=index)
            changed = sorted(set(paths) & set(staged))
            if not changed:
                return None
            command = [*options, "commit", *flags, *(["--no-verify"] * hooks_have_run), *self._pathspec(changed)]
            output = self.git.attempt(*command, stdin=self.write_lock, index=index)
            if output.code == 0:
                return self.git.commit_of("HEAD")
            if "cannot lock ref" not in output.errors:  # Else a commit of the user's has just moved the branch.
                break
            time.sleep(0.02 * attempt)
        raise _refusal(output)

    def _stage(self, paths: list[str], index: Path) -> None:
        self.git.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=nul_separated(paths), index=index)

    def _pathspec(self, paths: list[str]) -> list[str]:
        file = self.scratch / "paths"
        file.write_bytes(nul_separated(f":(literal){path}" for path in paths))
        return [f"--pathspec-from-file={file}", "--pathspec-file-nul"]

    def _run_slow_hooks(self, paths: list[str]) -> bool:
        """Run pre-commit and commit-msg on what will be committed. False leaves them to `git commit`."""
        folder = self.git.location.root / self.git.run("rev-parse", "--git-path", "hooks").text
        hooks = {"pre-commit": [], "commit-msg": ["--", str(self.scratch / "message")]}
        if not any((folder / name).exists() for name in hooks):
            return False
        if self.git.attempt("hook", "run", "--ignore-missing", "no-such-hook").code:  # Git is older than 2.36.
            return False
        index = self._copy_of_index("hook-index")
        self.git.run("read-tree", *(["--reset", "HEAD"] if self.git.commit_of("HEAD") else ["--empty"]), index=index)
        self._stage(paths, index)
        for name, args in hooks.items():
            output = self.git.attempt("hook", "run", "--ignore-missing", name, *args, index=index)
            if output.code:
                said = f"{output.text}\n{output.errors}".strip()
                fix = "Do as it asks, or set `hooks = false` under [git] in .forge/config.toml."
                raise CannotCommit("hook_refused", f"Your {name} hook refused the commit:\n{said}".strip(), fix)
        return True

    def _copy_of_index(self, name: str) -> Path:
        copy = self.scratch / name
        if self.real_index.exists():
            shutil.copy2(self.real_index, copy)  # Git reads the file's time to tell which entries it can trust.
        return copy

    @contextmanager
    def _private_index(self) -> Iterator[Path]:
        self._take_index_lock()
        try:
            index = self._copy_of_index("index")
            yield index
            if index.exists():
                os.replace(index, self.real_index)
        finally:
            self.index_lock.unlink(missing_ok=True)

    def _take_index_lock(self) -> None:
        signed = self.scratch / "signature"
        signed.write_bytes(_SIGNATURE)
        deadline = time.monotonic() + _LOCK_PATIENCE
        while time.monotonic() < deadline:
            try:
                return _create_as(signed, self.index_lock)
            except FileExistsError:
                time.sleep(0.005)
            except OSError as error:
                why = f"Cannot write in the Git directory: {error.strerror}."
                raise CannotCommit("git_read_only", why, "Run this where .git is writable.") from None
        raise CannotCommit(
            "git_busy",
            f"Another Git command holds {self.index_lock}.",
            "Let it finish. If none is running, remove that file.",
        )


def _create_as(source: Path, target: Path) -> None:
    try:
        os.link(source, target)  # It appears with its content, in one step.
    except FileExistsError:
        raise
    except OSError:
        with target.open("xb") as stream:
            stream.write(source.read_bytes())


def _refusal(output: Output) -> CannotCommit:
    said = (output.errors or output.text).strip()
    if "tell me who you are" in said or "empty ident" in said or "auto-detect" in said:
        fix = 'Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.'
        return CannotCommit("no_identity", "Git does not know who you are, so it cannot commit.", fix)
    return CannotCommit("commit_refused", f"Git refused the commit:\n{said}", "Correct that, and try again.")
