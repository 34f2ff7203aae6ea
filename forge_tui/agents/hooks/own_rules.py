"""The rules that an agent loads by itself, from its own rule files, and so need not be told."""

import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from forge_tui.agents.hooks.events import Event
from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import MAX_FILE_BYTES, Location, read_limited
from forge_tui.core.model.exported_rules import RULE_FOLDERS, rule_path
from forge_tui.core.model.views.hook_views import Told


class _Habits(NamedTuple):
    at_start: tuple[tuple[str, ...], ...]
    """Of each group, it loads the first file that exists."""
    with_files: str = "(?!)"
    """Rule files that it loads at the start if they are for no particular files, and else on reading one of those."""
    most_bytes: int = MAX_FILE_BYTES
    """How much of a file it loads."""


_HABITS = {
    "claude": _Habits(
        (("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"), (".claude/CLAUDE.md",)), r"\.claude/rules/.+|.+/CLAUDE\.md"
    ),
    "codex": _Habits((("AGENTS.override.md", "AGENTS.md"),), most_bytes=32 * 1024),
    "copilot": _Habits((("AGENTS.md",), ("CLAUDE.md",), (".github/copilot-instructions.md",))),
    "cursor": _Habits((("AGENTS.md",), (".cursorrules",)), r"\.cursor/rules/.+\.mdc"),
    "gemini": _Habits((("GEMINI.md",),)),
    "opencode": _Habits((("AGENTS.md", "CLAUDE.md"),)),
}


class OwnRules:
    def __init__(self, event: Event, location: Location, began: float) -> None:
        # Some subagents start without the project's files.
        is_known = event.is_named and not event.listener and event.agent in _HABITS
        self._agent, self._habits = event.agent, _HABITS[event.agent] if is_known else _Habits(())
        self._location, self._began = location, began

    def has_loaded(self, rule: Told, is_reading: bool = False) -> bool:
        """A stale rule is never left out, since its file does not say so."""
        if rule["stale_because"]:
            return False
        summary = one_line(rule["summary"])
        for path, text in self._at_start.items():
            if summary in text or any(path == source or f"@{source}" in text for source in rule["sources"]):
                return True
        if rule["related_files"] and not is_reading:
            return False
        exported = rule_path(self._agent, rule["id"]) if self._agent in RULE_FOLDERS else ""
        sources = [*rule["sources"], *([exported] if exported and summary in self._text(exported) else [])]
        loadable = (source for source in sources if re.fullmatch(self._habits.with_files, source))
        return any(is_reading or self._was_loaded(source) for source in loadable)

    def _was_loaded(self, path: str) -> bool:
        """Whole, and as it reads now."""
        with suppress(OSError):
            status = (self._location.root / path).stat()
            return status.st_mtime <= self._began and status.st_size <= self._habits.most_bytes
        return False

    @cached_property
    def _at_start(self) -> dict[str, str]:
        """By the file's real path, since one is often a link to another."""
        root, texts = self._location.root, {}
        for group in self._habits.at_start:
            name = next((name for name in group if (root / name).is_file()), "")
            if name and self._was_loaded(name) and (file := self._location.inside(name)):
                texts[name] = texts[file.relative_to(root).as_posix()] = self._text(name)
        return texts

    def _text(self, path: str) -> str:
        with suppress(BadFile):
            return one_line(read_limited(self._location.root / path, path).decode("utf-8", "replace"))
        return ""
