"""Which files changed together, and what became of each path, with renames followed."""

from collections import Counter, defaultdict
from itertools import takewhile
from typing import NamedTuple

from forge_tui.core.git.ancestry import is_ancestor
from forge_tui.core.git.history import log
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE
from forge_tui.index.memo import Memo

MAX_COMMITS = 20_000
_PAIRS_TRIED = 400
_NAMES_OF_ANY_FOLDER = {"__init__", "index", "mod", "lib", "main", "util", "utils", "types", "errors", "doc", "readme"}


class Step(NamedTuple):
    """One commit."""

    commit: str
    at: int
    subject: str
    added: list[str]
    edited: list[str]
    deleted: list[str]


class FileHistory:
    """A file goes by the last path that it had."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
        """The newest first."""
        self.changed: list[list[str]] = []
        """For each step, the files that it added or edited. A move is no edit."""
        self.steps_of: dict[str, list[int]] = defaultdict(list)
        self.moved_to: dict[str, str] = {}
        self.removed_in: dict[str, Step] = {}
        for number, step in enumerate(steps):
            moves = _moves(step)
            arrived = set(moves.values())
            self.changed.append([self.latest(path) for path in (*step.added, *step.edited) if path not in arrived])
            for path in self.changed[-1]:
                self.steps_of[path].append(number)
            self.moved_to |= {old: self.latest(new) for old, new in moves.items()}
            for path in step.deleted:
                if path not in moves:
                    self.removed_in.setdefault(path, step)

    def latest(self, path: str) -> str:
        return self.moved_to.get(path, path)

    def recent_changes(self, commits: int) -> Counter[str]:
        return Counter(path for paths in self.changed[:commits] for path in paths)


def history_at(git: Git, memo: Memo, head: str) -> FileHistory:
    """Only the commits that are new since the last time are asked for."""
    depth = git.location.depth_mark()
    reached, known = memo.get("history", depth) or ("", [])
    if reached != head:
        goes_on = bool(reached) and is_ancestor(git, reached, head)
        commits = log(git, f"{reached}..{head}" if goes_on else head, limit=MAX_COMMITS, changes="files", merges=False)
        new = []
        for commit in commits:
            changes = [change for change in commit.changes if not change.path.startswith(f"{STORE}/")]
            by_status = ([c.path for c in changes if c.status in letters] for letters in ("A", "MT", "D"))
            if changes:
                new.append((commit.short, commit.committed_at, commit.subject, *by_status))
        known = [*new, *known][:MAX_COMMITS] if goes_on else new
        memo.put("history", {depth: (head, known)}, alone=True)
    return FileHistory([*map(Step._make, known)])


def _moves(step: Step) -> dict[str, str]:
    """Files that left one folder and came to another under their name.

    Git would compare their contents, which a partial clone would have to fetch for its whole history.
    """
    if not (step.deleted and step.added):
        return {}
    arrived = defaultdict(list)
    for path in step.added:
        arrived[path.rpartition("/")[2]].append(path)
    left = Counter(path.rpartition("/")[2] for path in step.deleted)
    pairs = [
        (_shared_ends(old, new), old, new)
        for old in step.deleted
        if len(arrived[name := old.rpartition("/")[2]]) * left[name] <= _PAIRS_TRIED
        for new in arrived[name]
    ]
    ways = {way for way, count in Counter(_folders(old, new) for _, old, new in pairs).items() if count > 1}
    moves, taken = dict[str, str](), set[str]()
    for shared, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        is_any_folders = old.rpartition("/")[2].partition(".")[0].lower() in _NAMES_OF_ANY_FOLDER
        # Such a name shows a move only in a folder of the same name, or among others that go the same way.
        is_likely = not is_any_folders or _parent(old) == _parent(new) or _folders(old, new) in ways
        if shared and is_likely and old not in moves and new not in taken:
            moves[old] = new
            taken.add(new)
    return moves


def _folders(old: str, new: str) -> tuple[str, str]:
    return old.rpartition("/")[0], new.rpartition("/")[0]


def _parent(path: str) -> str:
    return path.rpartition("/")[0].rpartition("/")[2]


def _shared_ends(old: str, new: str) -> int:
    """How many names two paths have in common at their start and at their end."""
    first, second = old.split("/"), new.split("/")
    ends = zip(first, second, strict=False), zip(reversed(first), reversed(second), strict=False)
    return sum(len([*takewhile(lambda pair: pair[0] == pair[1], end)]) for end in ends)
