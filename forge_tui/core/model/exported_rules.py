"""Where `export --rules` puts the confirmed constraints."""

import re

RULE_FOLDERS = {
    "claude": (".claude/rules/forge-memory", ".md"),
    "copilot": (".github/instructions/forge-memory", ".instructions.md"),
    "cursor": (".cursor/rules/forge-memory", ".mdc"),
}
"""For the agents that load rules by path: the folder, and the ending of its files."""
SHARED_FILES = {"codex": "AGENTS.md", "opencode": "AGENTS.md", "gemini": "GEMINI.md"}
"""The other agents get a list, between these marks in the one file that they load."""
RULES_MARKS = "<!-- forge-memory:rules:start -->", "<!-- forge-memory:rules:end -->"


def rule_path(agent: str, item_id: str) -> str:
    folder, ending = RULE_FOLDERS[agent]
    return f"{folder}/{re.sub(r'[^A-Za-z0-9_-]', '-', item_id)}{ending}"


def is_exported_rule(path: str) -> bool:
    return any(path.startswith(f"{folder}/") for folder, _ in RULE_FOLDERS.values())
