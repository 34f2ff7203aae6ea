"""What the hook remembers of one conversation with an agent."""

import time
import zlib
from contextlib import suppress

from forge_tui.core.format.text import encodable, one_line
from forge_tui.forge import Forge

_KEPT_SECONDS = 30 * 24 * 3600


class Conversation:
    """What one conversation has been told. Each line is appended, so two hooks at once lose nothing."""

    def __init__(self, forge: Forge, session: str) -> None:
        self.file = forge.location.state_dir / "conversations" / f"{zlib.crc32(session.encode('utf-8', 'replace')):08x}"
        self._lines: list[str] = []
        with suppress(OSError):
            self._lines = self.file.read_text(encoding="utf-8").split("\n")
        self.known = set(self._lines)

    def is_news(self, key: str) -> bool:
        """True only the first time."""
        if key in self.known:
            return False
        self._append(key)
        return True

    def remember(self, kind: str, text: str) -> None:
        self._append(f"{kind} {encodable(one_line(text))}")

    def latest(self, kind: str, count: int) -> list[str]:
        found = (line.partition(" ")[2] for line in reversed(self._lines) if line.startswith(f"{kind} "))
        return list(dict.fromkeys(found))[:count]

    def _append(self, line: str) -> None:
        self.known.add(line)
        self._lines.append(line)
        self.file.parent.mkdir(exist_ok=True)
        with self.file.open("a", encoding="utf-8") as stream:
            stream.write(f"{line}\n")

    def drop_old_ones(self) -> None:
        for file in self.file.parent.iterdir():
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    file.unlink()

    def forget_what_was_said(self) -> None:
        """After a compaction, the agent no longer has it."""
        self._lines = [line for line in self._lines if not line.startswith("said ")]
        self.known = set(self._lines)
        if self.file.exists():
            self.file.write_text("".join(f"{key}\n" for key in self._lines), encoding="utf-8")
