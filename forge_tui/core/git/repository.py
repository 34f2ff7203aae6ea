"""Running Git for one worktree."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import HELD_BY_CALLER, Location

try:
    import git as gitpython
except ImportError:  # GitPython looks for the program when it is imported.
    raise ForgeError("no_git", "Git is not installed, or not on PATH.", "Install Git 2.25 or newer.") from None


class Output(NamedTuple):
    code: int
    data: bytes
    errors: str

    @property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace").strip()


def nul_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


class Git:
    def __init__(self, location: Location) -> None:
        self.location = location

    @classmethod
    def init(cls, folder: Path) -> None:
        cls(Location(folder, folder / ".git")).run("init", "--quiet")

    def attempt(
        self, *args: str, stdin: bytes | IO[bytes] = b"", index: Path | None = None, env: dict[str, str] | None = None
    ) -> Output:
        env = self._environment | (env or {}) | ({"GIT_INDEX_FILE": str(index)} if index else {})
        with ExitStack() as stack:
            if isinstance(stdin, bytes):  # Never the caller's own stdin, which may be a protocol stream.
                stream = stack.enter_context(tempfile.TemporaryFile() if stdin else open(os.devnull, "r+b"))  # noqa: SIM115
                stream.write(stdin)
                stream.seek(0)
            code, data, errors = gitpython.Git(self.location.root).execute(  # type: ignore[call-overload]
                ["git", *args],
                istream=stream if isinstance(stdin, bytes) else stdin,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                env=env,
            )
        return Output(code, data, errors)

    def attempt_with_hooks(self, *args: str, write_lock: IO[bytes], index: Path) -> Output:
        """The output goes to files: a pipe would stay open for as long as a hook's background job runs."""
        env = os.environ | self._environment | {"LANGUAGE": "C", "LC_ALL": "C", "GIT_INDEX_FILE": str(index)}
        env[HELD_BY_CALLER] = str(self.location.state_dir.resolve())
        with tempfile.TemporaryFile() as data, tempfile.TemporaryFile() as errors:
            process: subprocess.Popen[bytes] = gitpython.cmd.safer_popen(
                ["git", *args], cwd=self.location.root, env=env, stdin=write_lock, stdout=data, stderr=errors
            )
            try:
                process.wait()
            finally:  # If we are interrupted, Git must have ended before anything is rolled back.
                process.terminate()
                process.wait()
            data.seek(0)
            errors.seek(0)
            return Output(process.returncode, data.read(), errors.read().decode("utf-8", "replace").rstrip())

    def run(self, *args: str, stdin: bytes | IO[bytes] = b"", index: Path | None = None) -> Output:
        output = self.attempt(*args, stdin=stdin, index=index)
        if output.code:
            raise ForgeError("git", f"git {args[0]} failed: {output.errors}", "Correct that, and try again.")
        return output

    def paths(self, *args: str, stdin: bytes = b"", index: Path | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return [os.fsdecode(path) for path in self.run(*args, stdin=stdin, index=index).data.split(b"\0") if path]

    @cached_property
    def _environment(self) -> dict[str, str]:
        """Inside a Git hook, inherited variables would beat the working directory. Point them at this worktree."""
        git_dir = self.location.git_dir
        right = {
            "GIT_DIR": git_dir,
            "GIT_WORK_TREE": self.location.root,
            "GIT_INDEX_FILE": git_dir / "index",
            "GIT_COMMON_DIR": self.location.common_dir,
            "GIT_OBJECT_DIRECTORY": self.location.common_dir / "objects",
        }
        return {name: str(path) for name, path in right.items() if name in os.environ}

    def commit_of(self, ref: str) -> str | None:
        if ref.startswith("-") or "\0" in ref:
            return None
        output = self.attempt("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        if output.code > 1 and "@{" not in ref:  # Git has failed, which does not say that there is no such commit.
            raise ForgeError("git", f"git rev-parse failed: {output.errors}", "Correct that, and try again.")
        return None if output.code else output.text

    def require_commit(self, ref: str) -> str:
        commit = self.commit_of(ref)
        if commit is None:
            raise ForgeError("bad_ref", f'"{ref}" is not a commit here.', "Name a branch, tag or commit, or fetch it.")
        return commit

    def hooks(self) -> set[str]:
        """Those that are installed, of the ones that a commit runs."""
        folder = self.location.root / self.run("rev-parse", "--git-path", "hooks").text
        return {
            name
            for name in ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
            if (folder / name).exists()
        }

    def user_name(self) -> str:
        identity = self.attempt("var", "GIT_AUTHOR_IDENT").text
        return identity.partition(" <")[0] or "unknown"

    def files(self) -> list[str]:
        """Every file that Git tracks or would offer to."""
        return sorted(set(self.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        listed = self.attempt("check-ignore", "-z", "--stdin", stdin=nul_separated(paths)).data
        return {os.fsdecode(path) for path in listed.split(b"\0") if path}

    def status(self, *paths: str) -> dict[str, str]:
        """Git's two status letters for each path that differs from HEAD."""
        flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return {line[3:]: line[:2] for line in self.paths("--no-optional-locks", "status", *flags, "--", *paths)}

    def unmerged(self, *paths: str) -> dict[str, dict[int, str]]:
        """For each file at which a merge has stopped, the blob of its base (1), of ours (2) and of theirs (3)."""
        found: dict[str, dict[int, str]] = {}
        for entry in self.paths("ls-files", "--unmerged", "-z", "--", *paths):
            (_, blob, stage), path = entry.partition("\t")[0].split(), entry.partition("\t")[2]
            found.setdefault(path, {})[int(stage)] = blob
        return found

    def blobs_at(self, commit: str, *paths: str) -> dict[str, str]:
        """The object of each regular file that a commit has, under some paths or anywhere."""
        listing = self.paths("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *paths)
        return {entry.partition("\t")[2]: entry.split()[2] for entry in listing if entry.startswith("100")}

    def files_at(self, commit: str, *paths: str) -> dict[str, bytes]:
        blobs = self.blobs_at(commit, *paths)
        return dict(zip(blobs, self.blobs(blobs.values()), strict=True))

    def blobs(self, names: Iterable[str]) -> list[bytes]:
        """The content of each object. One that is not there is empty."""
        wanted = list(names)
        stream = self.run("cat-file", "--batch", stdin=os.fsencode("".join(f"{name}\n" for name in wanted))).data
        contents, at = [], 0
        for _ in wanted:
            header_end = stream.index(b"\n", at)
            last = stream[at:header_end].rpartition(b" ")[2]
            size = int(last) if last.isdigit() else -1
            contents.append(stream[header_end + 1 : header_end + 1 + max(size, 0)])
            at = header_end + size + 2
        return contents

    def merge_text(
        self, base: str, ours: str, theirs: str, favour: str = "", names: tuple[str, str] = ("now", "proposed")
    ) -> tuple[str, bool]:
        """Merge three ways: the text, with markers where both changed the same lines, and whether it is clean."""
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in (names[0], "base", names[1])]
            for file, text in zip(files, (ours, base, theirs), strict=True):
                file.write_bytes(text.encode())
            labels = [part for file in files for part in ("-L", file.name)]
            output = self.attempt("merge-file", "--stdout", *labels, *map(str, files))
            is_clean = output.code == 0
            if favour and not is_clean:
                output = self.attempt("merge-file", "--stdout", f"--{favour}", *map(str, files))
        return output.data.decode(), is_clean
