"""Registering the server, the hooks and a short brief in an agent's own files, by merging into them."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import tomlkit

from forge_tui.agents import briefs, jsonc
from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.encoding import decode
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.views.write_views import SetupResult

_NAME, _HOOK = "forge-memory", "forge-memory hook"
_MARKS = f"<!-- {_NAME}:start -->", f"<!-- {_NAME}:end -->"

Edit = Callable[[str, bool], str]
"""A file's new text, given its text and whether to remove."""


class Agent(NamedTuple):
    briefs: tuple[str, ...]
    """The first of these that exists gets the brief, or else the first."""
    files: dict[str, list[Edit]]


def _block(content: str, start: str, end: str) -> Edit:
    def edit(text: str, removing: bool) -> str:
        if (text.count(start), text.count(end)) not in ((0, 0), (1, 1)) or text.find(start) > text.find(end):
            raise ValueError(f"it must have `{start}` and then `{end}`, once each")
        before, found, rest = text.partition(start)
        after, block = rest.partition(end)[2], f"{start}\n{content}\n{end}"
        if found and removing:
            return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")
        if found:
            return before + block + after
        if removing:
            return text
        return text.removesuffix("\n") + f"\n\n{block}\n" if text else f"{block}\n"

    return edit


def _own_file(head: str, content: str) -> Edit:
    """A file of ours. What a person has changed or added around the marked block stays."""

    def edit(text: str, removing: bool) -> str:
        if text.strip() and _MARKS[0] not in text:
            return text  # Somebody's own, under the same name.
        result = _block(content, *_MARKS)(text if text.strip() else head, removing)
        return "" if result.strip() == head.strip() else result

    return edit


def _toml_server(text: str, removing: bool) -> str:
    """Our table stands between marks. Deleted by its key, it would take the comments that follow it along."""
    settings, servers = _toml_settings(text)
    if _NAME in servers and not removing:
        return text
    table = tomlkit.dumps({"mcp_servers": {_NAME: {"command": _NAME, "args": ["mcp"]}}}).strip()
    result = _block(table, f"# {_NAME}:start", f"# {_NAME}:end")(text, removing)
    new_settings, new_servers = _toml_settings(result)
    servers.pop(_NAME, None)
    new_servers.pop(_NAME, None)
    if (new_settings, new_servers) != (settings, servers):
        raise ValueError(f"other settings stand between the {_NAME} markers")
    return result


def _toml_settings(text: str) -> tuple[Json, Json]:
    """The settings other than MCP servers, and the servers."""
    settings = tomllib.loads(text)
    servers = settings.pop("mcp_servers", {})
    if not isinstance(servers, dict):
        raise ValueError("mcp_servers is not a table")
    return settings, servers


def _json(path: list[str], value: object) -> Edit:
    def is_ours(found: object) -> bool:
        """Ours even if its timeout has been edited, and not if a person has set it to run something else."""
        if isinstance(value, dict):
            return isinstance(found, dict) and found.get("command") == _NAME
        hooks = found.get("hooks", [found]) if isinstance(found, dict) else None
        return found == value or (
            isinstance(hooks, list) and [isinstance(h, dict) and h.get("command") for h in hooks] == [_HOOK]
        )

    def edit(text: str, removing: bool) -> str:
        if jsonc.is_blank(text):
            if removing:
                return text
            text = f"{text.rstrip()}\n{{}}\n".lstrip()
        if not isinstance(jsonc.parse(text), dict):
            raise ValueError("it is not a JSON object")
        result = (
            jsonc.remove(text, path, is_ours, isinstance(value, list))
            if removing
            else jsonc.add(text, path, value, is_ours)
        )
        jsonc.parse(result)
        return result

    return edit


def _server(key: str, in_editor: bool = False) -> Edit:
    entry = {"type": "stdio", "command": _NAME, "args": ["-C", "${workspaceFolder}", "mcp"]}
    return _json([key, _NAME], entry if in_editor else {"command": _NAME, "args": ["mcp"]})


def _hooks(timeout: int, **matchers: str) -> list[Edit]:
    run: Json = {"hooks": [{"type": "command", "command": _HOOK, "timeout": timeout}]}
    return [_json(["hooks", event], [({"matcher": tools} if tools else {}) | run]) for event, tools in matchers.items()]


def _usual_hooks(file_tools: str, command_tools: str) -> list[Edit]:
    return _hooks(10, SessionStart="", UserPromptSubmit="", PreToolUse=file_tools, PostToolUse=command_tools, Stop="")


def _cursor_version(text: str, removing: bool) -> str:
    is_needed = not removing or (not jsonc.is_blank(text) and bool(jsonc.parse(text).get("hooks")))
    return _json(["version"], 1)(text, not is_needed)


def _skill(folder: str) -> dict[str, list[Edit]]:
    return {f"{folder}/skills/{_NAME}/SKILL.md": [_own_file(briefs.SKILL_HEAD, briefs.SKILL)]}


_CURSOR_EVENTS: dict[str, Json] = {"sessionStart": {}, "postToolUse": {}, "stop": {"loop_limit": 1}}
AGENTS = {
    "claude": Agent(
        ("CLAUDE.md", ".claude/CLAUDE.md"),
        {
            ".mcp.json": [_server("mcpServers")],
            ".claude/settings.json": _usual_hooks("Read|Edit|Write", "Bash"),
            f".claude/agents/{_NAME}.md": [_own_file(briefs.SUBAGENT_HEAD, briefs.SUBAGENT)],
            **_skill(".claude"),
        },
    ),
    "codex": Agent(
        ("AGENTS.md",),
        {
            ".codex/config.toml": [_toml_server],
            ".codex/hooks.json": _usual_hooks("apply_patch", "Bash"),
            **_skill(".agents"),
        },
    ),
    "cursor": Agent(
        ("AGENTS.md",),
        {
            ".cursor/mcp.json": [_server("mcpServers", in_editor=True)],
            ".cursor/hooks.json": [
                *(_json(["hooks", event], [{"command": _HOOK} | more]) for event, more in _CURSOR_EVENTS.items()),
                _cursor_version,
            ],
            **_skill(".cursor"),
        },
    ),
    "copilot": Agent(
        ("AGENTS.md", ".github/copilot-instructions.md"),
        {
            ".vscode/mcp.json": [_server("servers", in_editor=True)],
            f".github/hooks/{_NAME}.json": _usual_hooks("", ""),
            **_skill(".github"),
        },
    ),
    "gemini": Agent(
        ("GEMINI.md",),
        {
            ".gemini/settings.json": [
                _server("mcpServers"),
                *_hooks(10_000, SessionStart="", BeforeAgent="", AfterTool="", AfterAgent=""),
            ],
            **_skill(".gemini"),
        },
    ),
}


def setup(location: Location, name: str, removing: bool = False, dry_run: bool = False) -> SetupResult:
    agent, root = AGENTS[name], location.root
    brief_file = next((path for path in agent.briefs if (root / path).exists()), agent.briefs[0])
    # Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one must bring it in.
    includes = name == "claude" and (root / "AGENTS.md").exists() and not _others_text(location, brief_file).strip()
    brief = _block(f"@AGENTS.md\n\n{briefs.BRIEF}" if includes else briefs.BRIEF, *_MARKS)
    planned = {
        path: _planned(location, path, edits, removing) for path, edits in (agent.files | {brief_file: [brief]}).items()
    }
    changes = {path: data for path, data in planned.items() if data is not None}
    if not dry_run:  # Nothing is written until every file could be read.
        for path, data in changes.items():
            _write(root / path, data)
    return {"agent": name, "changed": sorted(changes), "dry_run": dry_run}


def _write(path: Path, data: bytes) -> None:
    file = path.resolve()
    if data or path.is_symlink():
        write_atomically(file, data)
        return
    file.unlink()
    if file.parent.name == _NAME and not any(file.parent.iterdir()):
        file.parent.rmdir()


def _read(location: Location, path: str) -> tuple[str, str]:
    file = location.inside(path)
    if file is None:
        raise BadFile(path, 1, "It is a link to a place outside the repository.", "Set this agent up by hand.")
    return decode(read_limited(file, path), path) if file.exists() else ("", "utf-8")


def _others_text(location: Location, path: str) -> str:
    return re.sub(rf"(?s)<!-- {_NAME}:start.*?{_NAME}:end -->", "", _read(location, path)[0])


def _planned(location: Location, path: str, edits: list[Edit], removing: bool) -> bytes | None:
    """A file's new content: empty if it is to go, and None if it stays as it is."""
    raw, encoding = _read(location, path)
    if removing and not raw:
        return None
    text = before = raw.replace("\r\n", "\n")
    try:
        for edit in edits:
            text = edit(text, removing)
    except ValueError as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        raise BadFile(path, line, f"It cannot be merged into: {error}.", "Correct it. Nothing was changed.") from None
    if text == before:
        return None
    if not text.strip("{} \n"):
        return b""
    return text.replace("\n", "\r\n" if "\r\n" in raw else "\n").encode(encoding)
