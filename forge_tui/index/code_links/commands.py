"""A project's own commands, such as `make lint`: those that a text names, and those that a file defines."""

import json
import re
from collections.abc import Iterator

_NAME = r"[A-Za-z][\w:.-]{1,60}"
_CALL = re.compile(rf"(?:^|[$;&|] *)(?:(make|just)|(?:npm|pnpm|yarn|bun)(?: run)?) +({_NAME})(?![\w=/])")
_FILE = re.compile(
    r"(?:^|/)(?:(?P<make>(?:GNU)?[Mm]akefile|[^/]+\.mk)|(?P<just>\.?[Jj]ustfile)|(?P<run>package\.json))$"
)
_RULES = {
    "make": re.compile(r"(?m)^(\w[\w. -]*):(?!=)(.*(?:\n\t.*)*)"),
    "just": re.compile(r"(?m)^@?(\w[\w-]*)(?: [^:\n]*)?:(?!=)(.*(?:\n[ \t].*)*)"),
}


def commands_named(code: str) -> Iterator[str]:
    """A script of `package.json` goes by `run NAME`, whichever tool runs it."""
    return (f"{tool or 'run'} {name}" for tool, name in _CALL.findall(code.strip()))


def defines_commands(path: str) -> bool:
    return bool(_FILE.search(path)) and "node_modules/" not in path


def commands_defined(path: str, text: str) -> dict[str, str]:
    """With what each does."""
    tool = found.lastgroup if (found := _FILE.search(path)) else None
    if tool in _RULES:
        return {f"{tool} {name}": body for names, body in _RULES[tool].findall(text) for name in names.split()}
    try:
        return {f"run {name}": str(body) for name, body in json.loads(text)["scripts"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}
