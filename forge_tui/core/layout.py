"""Where a repository's store and its private state are, and which paths are safe to touch."""

import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from forge_tui.core.errors import BadFile, ForgeError

STORE = ".forge"
CONFIG = f"{STORE}/config.toml"
KNOWLEDGE, INBOX, REJECTED, CONFLICTS = "knowledge", "inbox", "rejected", "conflicts"
RULES, TASKS, LOG, GOLDEN = "rules", "tasks", "log", "golden"
ITEM_AREAS = (KNOWLEDGE, INBOX, REJECTED)
AREAS = (*ITEM_AREAS, GOLDEN, CONFLICTS, RULES, LOG, TASKS)
SKILLS, PACKS, HISTORY, DECIDED = "skills", "packs", "history", "decided"
PACK_ITEMS = f"{STORE}/{KNOWLEDGE}/@"
"""A pack's items go by paths that start so, though their files are in the cache."""
HELD_BY_CALLER = "FORGE_LOCK_HELD"
"""In the environment of the Git hooks that a change runs: the state folder whose lock it holds."""
DEFAULT_BRANCHES = ("main", "master")
MAX_FILE_BYTES = 2 * 1024 * 1024
LONGEST_PATH = 4096
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def area_of(path: str) -> str:
    parts = path.split("/")
    return parts[1] if len(parts) > 2 and parts[0] == STORE else ""


def pack_of(path: str) -> str:
    return path[len(PACK_ITEMS) :].partition("/")[0] if path.startswith(PACK_ITEMS) else ""


def is_record(name: str) -> bool:
    """Whether a file in the store is one of its records, and not an editor's leftover or a folder's README."""
    lowered = name.lower()
    return lowered.endswith(".md") and name[0] != "." and lowered != "readme.md"


def require_portable(path: str) -> None:
    """One file that Windows cannot name would stop every checkout there."""
    for name in path.split("/"):
        stem = name.partition(".")[0].rstrip().upper()
        is_device = stem in ("CON", "PRN", "AUX", "NUL") or (stem[:-1] in ("COM", "LPT") and stem[-1].isdigit())
        if is_device or name.endswith((".", " ")) or any(c in '<>:"\\|?*' or c < " " for c in name):
            fix = "Choose an id of letters, digits and dashes that is not a device's name, such as D001."
            raise BadFile(path, 1, f'Windows cannot have a file named "{name}".', fix)


def read_limited(file: Path, name: str) -> bytes:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(name, 1, "This is not a regular file.", "Name a text file.")
        with file.open("rb") as stream:
            data = stream.read(min(status.st_size, MAX_FILE_BYTES) + 1)  # A buffer for the limit is slow to make.
            if len(data) > status.st_size:
                data += stream.read(MAX_FILE_BYTES)
    except OSError as error:
        raise BadFile(name, 1, f"Cannot read it: {error.strerror}.", "Check the path and its permissions.") from None
    require_size(data, name)
    return data


def require_size(data: bytes, name: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise BadFile(name, 1, "It is larger than 2 MiB.", "Split it, or link to the bulk.")


def _text_of(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except (OSError, ValueError):
        return ""


class Location:
    """One worktree. Finding it runs no Git, and ignores an inherited GIT_DIR."""

    def __init__(self, root: Path, git_dir: Path) -> None:
        self.root, self.git_dir = root, git_dir

    @classmethod
    def find(cls, start: Path) -> "Location":
        if not start.is_dir():
            raise ForgeError("no_folder", f"{start} is not a folder.", "Check the path.")
        for folder in (start, *start.parents):
            marker = folder / ".git"
            if (marker / "HEAD").exists():
                return cls(folder, marker)
            if marker.is_file():  # A linked worktree, or a submodule.
                pointer = os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
                return cls(folder, (folder / pointer).resolve())
        raise ForgeError(
            "no_repository",
            f"{start} is not in a Git repository.",
            "Run `git init` there first, or `forge-memory init --git-init`.",
        )

    @property
    def has_store(self) -> bool:
        return (self.root / CONFIG).exists() or (self.root / STORE / KNOWLEDGE).is_dir()

    def require_store(self) -> None:
        if not self.has_store:
            if (self.git_dir / "info/sparse-checkout").exists():
                fix = f"If the checkout leaves it out, run `git sparse-checkout add {STORE}`. Else `forge-memory init`."
                raise ForgeError("no_store", f"{self.root} has no knowledge store checked out.", fix)
            fix = "Run `forge-memory init`, or `forge-memory` for a guided start."
            raise ForgeError("no_store", f"{self.root} has no knowledge store yet.", fix)

    @property
    def branch(self) -> str:
        """The branch's name, or the commit's when HEAD is detached."""
        head = (self.git_dir / "HEAD").read_bytes().decode("utf-8", "replace").strip()
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else head[:7]

    @property
    def is_on_default_branch(self) -> bool:
        origin = _text_of(self.common_dir / "refs/remotes/origin/HEAD").removeprefix("ref: refs/remotes/origin/")
        return self.branch in (*DEFAULT_BRANCHES, origin)

    def refs_mark(self) -> str:
        """A text that differs once HEAD or the default branch has moved. It takes no Git."""
        head, mark = _text_of(self.git_dir / "HEAD"), []
        origin = _text_of(self.common_dir / "refs/remotes/origin/HEAD")
        usual = (f"refs/{kind}/{name}" for kind in ("heads", "remotes/origin") for name in DEFAULT_BRANCHES)
        for ref in (head.removeprefix("ref: "), origin.removeprefix("ref: "), *usual, "reftable/tables.list"):
            mark.append(_text_of(self.common_dir / ref))
        with suppress(OSError):
            mark.append(str((self.common_dir / "packed-refs").stat().st_mtime_ns))
        return "\n".join([head, origin, *mark, _text_of(self.git_dir / "reftable/tables.list")])

    def mark_of(self, ref: str) -> str:
        """The same for one ref. It is empty if there is no such ref."""
        if loose := _text_of(self.common_dir / ref):
            return loose
        packed = _text_of(self.common_dir / "packed-refs").partition(f" {ref}")
        return packed[0].rpartition("\n")[2] if packed[1] else _text_of(self.common_dir / "reftable/tables.list")

    def other_branches_mark(self) -> str:
        """The same for all the branches but this one, local and fetched. It is empty if there are none."""
        own, marks = os.path.join(self.common_dir, "refs", "heads", *self.branch.split("/")), []
        for kind in ("heads", "remotes"):
            for folder, _, names in os.walk(self.common_dir / "refs" / kind):
                marks += [
                    f"{file} {_text_of(Path(file))}" for name in names if (file := os.path.join(folder, name)) != own
                ]
        for name in ("packed-refs", "reftable/tables.list"):
            with suppress(OSError):
                marks.append(str((self.common_dir / name).stat().st_mtime_ns))
        return f"{self.branch} {zlib.crc32(ascii(sorted(marks)).encode())}" if marks else ""

    def names_in(self, folder: str) -> list[str]:
        """Of a folder of the store."""
        try:
            return os.listdir(self.root / STORE / folder)
        except (OSError, ValueError):
            return []

    @property
    def under_way(self) -> str | None:
        """The merge, rebase or the like that Git is in the middle of."""
        return next((name for marker, name in _UNDER_WAY.items() if (self.git_dir / marker).exists()), None)

    @cached_property
    def common_dir(self) -> Path:
        """The Git directory that all worktrees of the repository share."""
        pointer = self.git_dir / "commondir"
        return (self.git_dir / (os.fsdecode(pointer.read_bytes()).strip() if pointer.exists() else "")).resolve()

    @cached_property
    def state_dir(self) -> Path:
        """Caches, the lock and the operation log: in the Git directory, or a temporary one if that is read-only."""
        folder = self.git_dir / "forge"
        try:
            folder.mkdir(exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
        except OSError:
            pass
        return self._temporary_state_dir()

    def _temporary_state_dir(self) -> Path:
        import tempfile

        from forge_tui.core.format.text import digest

        user = os.getuid() if hasattr(os, "getuid") else 0
        try:
            folder = Path(tempfile.gettempdir()) / f"forge-memory-{user}-{digest(str(self.git_dir))}"
            folder.mkdir(mode=0o700, exist_ok=True)
            if not folder.is_symlink() and folder.stat().st_uid == user:
                return folder
            return Path(tempfile.mkdtemp(prefix="forge-memory-"))
        except OSError:
            return self.git_dir / "forge"  # Nothing is writable. Reads go on without a cache.

    def stored(self, path: str) -> Path:
        """A file of the store. Links are refused, so that none leads a read or a write elsewhere."""
        if not path.startswith(f"{STORE}/"):
            raise BadFile(path, 1, "This path is outside the store.", f"Use a path under {STORE}/.")
        return self.written(path)

    def written(self, path: str) -> Path:
        """A file that a change writes, which may be a record outside the store."""
        file, names = os.path.join(self.root, *path.split("/")), path.lower().split("/")
        if ".." in names or "" in names or "\0" in path or names[0] == ".git":
            raise BadFile(path, 1, "This path is outside the store.", f"Use a path under {STORE}/.")
        try:
            real = os.path.realpath(file)
        except UnicodeEncodeError:
            raise BadFile(path, 1, "This locale cannot spell the file's name.", "Set PYTHONUTF8=1.") from None
        if os.path.normcase(real) != os.path.normcase(file):
            raise BadFile(path, 1, "The store follows no symbolic link.", "Replace the link with the file itself.")
        return Path(file)

    def read_stored(self, path: str) -> bytes | None:
        file = self.stored(path)
        return read_limited(file, path) if os.path.lexists(file) else None

    def read_written(self, path: str) -> bytes | None:
        file = self.written(path)
        return read_limited(file, path) if os.path.lexists(file) else None

    def inside(self, path: str) -> Path | None:
        """A path of the worktree, or None if it leads out of it or into Git's own files."""
        if len(path) > LONGEST_PATH:
            return None
        try:
            file = Path(os.path.realpath(self.root / path))
            parts = file.relative_to(self.root).parts
        except ValueError:  # Also for a name that this system cannot spell.
            return None
        return None if ".git" in map(str.lower, parts) else file  # Windows and macOS ignore case.

    def depth_mark(self) -> str:
        """Empty for a whole history. It changes when a shallow clone is deepened."""
        try:
            return str((self.common_dir / "shallow").stat().st_mtime_ns)
        except OSError:
            return ""

    def relative(self, path: str, cwd: Path) -> str:
        """A path as a caller gave it (absolute, from `cwd`, or from the root), spelled from the root."""
        path = path.replace("\\", "/").replace("\0", "")[:LONGEST_PATH]
        try:
            os.fsencode(path)
        except UnicodeEncodeError:  # No file here can have that name.
            return path.encode("utf-8", "replace").decode()
        from_cwd = os.path.lexists(cwd / path) or path.startswith(".") or not os.path.lexists(self.root / path)
        joined = os.path.normpath((cwd if from_cwd else self.root) / path)
        for file in (Path(joined), Path(os.path.realpath(joined))):
            if file.is_relative_to(self.root):
                return file.relative_to(self.root).as_posix()
        return path

    def walk(self, area: str) -> Iterator[tuple[str, "os.DirEntry[str]"]]:
        """Each record of an area, and each link, which reading will then report."""
        return ((f"{folder}/{entry.name}", entry) for folder, entries in self.folders_of(area) for entry in entries)

    def folders_of(self, area: str) -> Iterator[tuple[str, "list[os.DirEntry[str]]"]]:
        """The same by folder. An entry can be asked for its status until the next folder is reached."""
        folders = [f"{STORE}/{area}"]
        self.stored(folders[0])
        while folders:
            folder = folders.pop()
            with ExitStack() as opened:
                try:
                    place: str | int = os.path.join(self.root, folder)
                    if os.scandir in os.supports_fd:  # Then the system need not follow the whole path for each file.
                        place = os.open(str(place), os.O_RDONLY | os.O_DIRECTORY)
                        opened.callback(os.close, place)
                    entries = list(os.scandir(place))
                except (FileNotFoundError, NotADirectoryError):
                    continue
                except OSError as error:
                    raise BadFile(folder, 1, f"Cannot list it: {error.strerror}.", "Check its permissions.") from None
                records = []
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}/{entry.name}")
                    elif is_record(entry.name) or (entry.is_symlink() and entry.name[0] != "."):
                        records.append(entry)
                yield folder, records
