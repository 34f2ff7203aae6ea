"""What the hook remembers of conversations with agents. It is private to the clone, and never committed."""

import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from forge_tui.core.format.text import encodable, one_line
from forge_tui.core.layout import Location

Channel = Literal["hooks", "server"]
Milestone = Literal["started", "edited", "asked", "deposited", "opened", "helped"]
_KEPT_SECONDS = 30 * 24 * 3600
_FORGOT = "forgot"


def _folder(location: Location, name: str) -> Path:
    """All worktrees share it, since a conversation may move between them."""
    return Location(location.root, location.common_dir).state_dir / name


class Conversation:
    """One listener's part in a conversation: the main agent's, or a subagent's.

    Each line is appended, so two hooks at once lose nothing. A subagent's lines start with its id and a tab.
    """

    def __init__(self, location: Location, session: str, listener: str = "") -> None:
        self._file = _folder(location, "conversations") / f"{zlib.crc32(session.encode('utf-8', 'replace')):08x}"
        self._prefix = f"{one_line(listener, 80)}\t" if listener else ""
        lines = _lines_of(self._file)
        self._shared = set(lines)
        self._own = [line.rpartition("\t")[2] for line in lines if line.rpartition("\t")[0] == self._prefix[:-1]]
        since = max((at for at, line in enumerate(self._own) if line == _FORGOT), default=-1)
        self._in_mind = set(self._own[since + 1 :])
        self.was_compacted = since >= 0

    def knows(self, key: str) -> bool:
        """Whether this listener has it in mind still."""
        return one_line(key) in self._in_mind

    def is_news(self, key: str) -> bool:
        """True only the first time, and again after a compaction."""
        if self.knows(key):
            return False
        self._keep(one_line(key))
        return True

    def forget(self) -> None:
        self._keep(_FORGOT)
        self._in_mind, self.was_compacted = set(), True

    def remember(self, kind: str, text: object) -> None:
        self._keep(f"{kind} {one_line(str(text))}")

    def latest(self, kind: str, count: int) -> list[str]:
        found = (line.partition(" ")[2] for line in reversed(self._own) if line.startswith(f"{kind} "))
        return list(dict.fromkeys(found))[:count]

    def count(self, kind: str) -> int:
        return sum(line.startswith(f"{kind} ") for line in self._own)

    def has_reached(self, milestone: Milestone) -> bool:
        return milestone in self._shared

    def reach(self, milestone: Milestone) -> bool:
        """It holds for the whole conversation. True only the first time."""
        if self.has_reached(milestone):
            return False
        self._shared.add(milestone)
        self._append(milestone)
        return True

    def _keep(self, line: str) -> None:
        self._own.append(line)
        self._in_mind.add(line)
        self._append(self._prefix + line)

    def _append(self, line: str) -> None:
        self._file.parent.mkdir(exist_ok=True)
        with self._file.open("a", encoding="utf-8") as stream:
            stream.write(f"{encodable(line)}\n")

    def drop_old_ones(self) -> None:
        for file in self._file.parent.iterdir():
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    file.unlink()


def _lines_of(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8", errors="replace").split("\n")
    except OSError:
        return []


class Outcome(NamedTuple):
    """What came of one conversation."""

    tokens: int
    was_given: bool
    was_held: bool
    opened: bool
    helped: bool


def outcomes(location: Location) -> list[Outcome]:
    found = []
    for file in _folder(location, "conversations").glob("*"):
        lines = [line.rpartition("\t")[2] for line in _lines_of(file)]
        kinds = [line.partition(" ")[::2] for line in lines]
        tokens = sum(int(text) for kind, text in kinds if kind == "tokens" and text.isdecimal())
        given = any(kind == "said" and text != "scopes" for kind, text in kinds)
        held = any(kind == "held" for kind, _ in kinds)
        found.append(Outcome(tokens, given, held, "opened" in lines, "helped" in lines))
    return found


def record_contact(location: Location, agent: str, channel: Channel) -> None:
    with suppress(OSError):
        folder = _folder(location, "heard")
        folder.mkdir(exist_ok=True)
        (folder / f"{agent}-{channel}").touch()


def last_contact(location: Location, agent: str, channel: Channel) -> float | None:
    try:
        return (_folder(location, "heard") / f"{agent}-{channel}").stat().st_mtime
    except OSError:
        return None
