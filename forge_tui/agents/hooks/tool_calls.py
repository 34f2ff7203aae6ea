"""One tool call, under whichever names an agent gives its tools and their arguments."""

import os
import re
import shlex
from functools import cached_property
from pathlib import Path

from forge_tui.agents.hooks.edits import Edit, Replacement, Touches, edits_in_patch
from forge_tui.agents.hooks.events import Event
from forge_tui.core.errors import Json
from forge_tui.core.format.text import texts_in

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "files", "paths")
_CONTENT_KEYS = ("content", "contents", "file_text")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_NEW_KEYS = ("new_string", "newString", "new_str", "new_source", "code")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")
_COMMAND_TOOL = re.compile(r"(?i)bash|shell|terminal|exec")
_EDIT_TOOL = re.compile(r"(?i)edit|write|patch|replace|create|delete")
_ABOUT_A_FILE = re.compile(r"(?i)comment|issue|review|todo")
"""Tools that may name a file, and neither read nor change it."""
_OWN_TOOL = re.compile(r"forge[-_]memory[-_]+([a-z]+)$")
_OWN_COMMAND = re.compile(r"\bforge-memory ([a-z]+)")


class ToolCall:
    def __init__(self, event: Event) -> None:
        given = event.payload.get("tool_input")
        self.name, self.folder = str(event.payload.get("tool_name")), event.folder
        self.given: Json = given if isinstance(given, dict) else {"input": given}

    @property
    def is_command(self) -> bool:
        return bool(_COMMAND_TOOL.search(self.name))

    @property
    def command(self) -> str:
        line = self.given.get("command") or self.given.get("cmd") if self.is_command else None
        return shlex.join(map(str, line)) if isinstance(line, list) else str(line or "")

    @property
    def own_operations(self) -> list[str]:
        """What it asks of Forge Memory, as a tool or as a command."""
        return _OWN_TOOL.findall(self.name) or _OWN_COMMAND.findall(self.command)

    @cached_property
    def touches(self) -> Touches:
        if self.is_command:
            from forge_tui.agents.hooks.shell_commands import touches_of_command

            return touches_of_command(self.command, self.folder / (_text(self.given, _FOLDER_KEYS) or ""))
        if _OWN_TOOL.search(self.name) or _ABOUT_A_FILE.search(self.name):
            return Touches([], [])
        if "patch" in self.name.lower():
            patches = texts_in(list(self.given.values()))
            return Touches([], [edit for patch in patches for edit in edits_in_patch(patch, self.folder)])
        if not _EDIT_TOOL.search(self.name) or self.given.get("command") == "view":
            return Touches([file for file in self._files(self.given) if not os.path.isdir(file)], [])
        listed = self.given.get("edits") or self.given.get("replacements")
        steps = [step for step in listed if isinstance(step, dict)] if isinstance(listed, list) else [self.given]
        edits: dict[Path, Edit] = {}
        for step in steps:
            for file in self._files(step) or self._files(self.given):
                edit = edits.get(file) or Edit(file, _text(step, _CONTENT_KEYS))
                edits[file] = edit._replace(replacements=(*edit.replacements, *_replacement(step)))
        return Touches([], list(edits.values()))

    def _files(self, given: Json) -> list[Path]:
        values = [given.get(key) for key in _PATH_KEYS]
        names = (name for value in values for name in (value if isinstance(value, list) else [value]))
        return [self.folder / name.replace("\\", "/") for name in names if name and isinstance(name, str)]


def _text(given: Json, keys: tuple[str, ...]) -> str | None:
    return next((given[key] for key in keys if isinstance(given.get(key), str)), None)


def _replacement(step: Json) -> list[Replacement]:
    new, everywhere = _text(step, _NEW_KEYS), any(map(step.get, ("replace_all", "replaceAll", "allow_multiple")))
    return [] if new is None else [Replacement(_text(step, _OLD_KEYS) or "", new, everywhere)]
