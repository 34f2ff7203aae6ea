"""The coding agents that can be connected. Each is a row: its files, and what a person must do to trust them."""

from importlib.resources import files
from typing import NamedTuple

from forge_tui.connecting import briefs, jsonc
from forge_tui.connecting.file_edits import (
    BARE_HOOK,
    NAME,
    Edit,
    hook_entry,
    json_entry,
    own_file,
    server_entry,
    toml_server,
    whole_file,
    without_bare_hooks,
)
from forge_tui.core.errors import Json

SERVER: Json = {"command": NAME, "args": ["mcp"]}
GEMINIS_SERVER: Json = {**SERVER, "timeout": 60_000}
"""Headless, it waits ten minutes for a server that does not start."""
_EDITORS_SERVER: Json = {"type": "stdio", "command": NAME, "args": ["-C", "${workspaceFolder}", "mcp"]}
_SECONDS = 10


class Agent(NamedTuple):
    briefs: tuple[str, ...]
    """The first of these that exists gets the brief, or else the first."""
    hook_file: str
    files: dict[str, list[Edit]]
    trust: tuple[str, ...]
    clients: tuple[str, ...]
    """Parts of the names that its MCP clients give themselves."""


def _command(agent: str) -> str:
    """If the program is missing or fails, the agent gets an empty answer and a success, in any shell."""
    return f"{BARE_HOOK} --agent {agent} || echo {{}}"


def _entries(agent: str, timeout: int, **matchers: str) -> dict[str, Json]:
    run: Json = {"hooks": [{"type": "command", "command": _command(agent), "timeout": timeout}]}
    return {event: ({"matcher": tools} if tools else {}) | run for event, tools in matchers.items()}


HOOKS: dict[str, dict[str, Json]] = {
    "claude": _entries(
        "claude", _SECONDS, SessionStart="", SubagentStart="", UserPromptSubmit="",
        PreToolUse="Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
        PostToolUse="Bash|mcp__.*forge-memory__.*", PostToolUseFailure="Bash",
    ),
    "codex": _entries(
        "codex", _SECONDS, SessionStart="", SubagentStart="", UserPromptSubmit="",
        PreToolUse="apply_patch|Bash", PostToolUse="Bash|mcp__forge.memory__.*",
    ),
    "copilot": _entries(
        "copilot", _SECONDS, SessionStart="", SubagentStart="", UserPromptSubmit="", PreToolUse="",
        PostToolUse="", PostToolUseFailure="", PreCompact="",
    ),
    "gemini": _entries(
        "gemini", _SECONDS * 1000, SessionStart="", BeforeAgent="",
        BeforeTool="replace|write_file|run_shell_command", AfterTool="",
    ),
    "cursor": {
        event: {"command": _command("cursor"), "timeout": _SECONDS}
        for event in ("sessionStart", "preToolUse", "postToolUse", "postToolUseFailure", "preCompact")
    },
}  # fmt: skip


def _hooks(agent: str, stop: str) -> list[Edit]:
    """`stop` is the one event that only a bare hook was registered for."""
    return [*(hook_entry(*pair) for pair in HOOKS[agent].items()), without_bare_hooks(*HOOKS[agent], stop)]


def _cursor_version(text: str, removing: bool) -> str:
    is_needed = not removing or (not jsonc.is_blank(text) and bool(jsonc.parse(text).get("hooks")))
    return json_entry(["version"], 1)(text, not is_needed)


def _geminis_patience(text: str, removing: bool) -> str:
    """For the entry that the first release wrote. One that a person has changed stays as it is."""
    if removing or jsonc.parse(text)["mcpServers"][NAME] != SERVER:
        return text
    return json_entry(["mcpServers", NAME, "timeout"], GEMINIS_SERVER["timeout"])(text, False)


def _skill(folder: str) -> dict[str, list[Edit]]:
    return {f"{folder}/skills/{NAME}/SKILL.md": [own_file(briefs.SKILL_HEAD, briefs.SKILL)]}


AGENTS = {
    "claude": Agent(
        ("CLAUDE.md", ".claude/CLAUDE.md"),
        ".claude/settings.json",
        {
            ".mcp.json": [server_entry("mcpServers", SERVER)],
            ".claude/settings.json": _hooks("claude", "Stop"),
            f".claude/agents/{NAME}.md": [own_file(briefs.SUBAGENT_HEAD, briefs.SUBAGENT)],
            **_skill(".claude"),
        },
        (
            "Start `claude` at the repository's root, trust the folder, and approve the forge-memory server.",
            "With `claude -p`, add `--allowedTools mcp__forge-memory`.",
        ),
        ("claude",),
    ),
    "codex": Agent(
        ("AGENTS.md",),
        ".codex/hooks.json",
        {".codex/config.toml": [toml_server], ".codex/hooks.json": _hooks("codex", "Stop"), **_skill(".agents")},
        (
            "Start `codex` here, and trust the project.",
            "Open /hooks and trust each forge-memory hook, again after any change. Until then Codex skips them unsaid.",
        ),
        ("codex",),
    ),
    "cursor": Agent(
        ("AGENTS.md",),
        ".cursor/hooks.json",
        {
            ".cursor/mcp.json": [server_entry("mcpServers", _EDITORS_SERVER)],
            ".cursor/hooks.json": [*_hooks("cursor", "stop"), _cursor_version],
            **_skill(".cursor"),
        },
        ("Open the folder in Cursor, trust the workspace, and turn forge-memory on in its MCP settings.",),
        ("cursor",),
    ),
    "copilot": Agent(
        ("AGENTS.md", ".github/copilot-instructions.md"),
        f".github/hooks/{NAME}.json",
        {
            ".github/mcp.json": [server_entry("mcpServers", SERVER)],
            ".vscode/mcp.json": [server_entry("servers", _EDITORS_SERVER)],
            f".github/hooks/{NAME}.json": _hooks("copilot", "Stop"),
            **_skill(".github"),
        },
        (
            "Start `copilot` here, and trust the folder.",
            "In VS Code, trust the workspace, and start forge-memory from .vscode/mcp.json.",
        ),
        ("copilot", "visual studio code"),
    ),
    "gemini": Agent(
        ("GEMINI.md",),
        ".gemini/settings.json",
        {
            ".gemini/settings.json": [
                server_entry("mcpServers", GEMINIS_SERVER),
                _geminis_patience,
                *_hooks("gemini", "AfterAgent"),
            ],
            **_skill(".gemini"),
        },
        ("Start `gemini` here, and trust the folder. In one that is not trusted, `gemini -p` exits with 55.",),
        ("gemini",),
    ),
    "opencode": Agent(
        ("AGENTS.md",),
        f".opencode/plugins/{NAME}.js",
        {
            f".opencode/plugins/{NAME}.js": [whole_file(files(__package__).joinpath("opencode.js").read_text("utf-8"))],
            **_skill(".opencode"),
        },
        ("Start `opencode` here. It loads the plugin without asking.",),
        ("opencode",),
    ),
}


def agent_of_client(client: str) -> str | None:
    return next((name for name, agent in AGENTS.items() if any(part in client.lower() for part in agent.clients)), None)
