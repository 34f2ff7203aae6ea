"""Merging our entries into an agent's own files, and taking them out again. All else in a file stays."""

import tomllib
from collections.abc import Callable

import tomlkit

from forge_tui.connecting import jsonc
from forge_tui.core.errors import Json

NAME = "forge-memory"
MARKS = f"<!-- {NAME}:start -->", f"<!-- {NAME}:end -->"
BARE_HOOK = f"{NAME} hook"

Edit = Callable[[str, bool], str]
"""A file's new text, given its text and whether to remove."""


def block(content: str, start: str, end: str) -> Edit:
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


def own_file(head: str, content: str) -> Edit:
    """A file of ours. What a person has changed or added around the marked block stays."""

    def edit(text: str, removing: bool) -> str:
        if text.strip() and MARKS[0] not in text:
            return text  # Somebody's own, under the same name.
        result = block(content, *MARKS)(text if text.strip() else head, removing)
        return "" if result.strip() == head.strip() else result

    return edit


def toml_server(text: str, removing: bool) -> str:
    """Our table stands between marks. Deleted by its key, it would take the comments that follow it along."""
    settings, servers = _toml_settings(text)
    if NAME in servers and not removing:
        return text
    table = tomlkit.dumps({"mcp_servers": {NAME: {"command": NAME, "args": ["mcp"]}}}).strip()
    result = block(table, f"# {NAME}:start", f"# {NAME}:end")(text, removing)
    new_settings, new_servers = _toml_settings(result)
    servers.pop(NAME, None)
    new_servers.pop(NAME, None)
    if (new_settings, new_servers) != (settings, servers):
        raise ValueError(f"other settings stand between the {NAME} markers")
    return result


def _toml_settings(text: str) -> tuple[Json, Json]:
    """The settings other than MCP servers, and the servers."""
    settings = tomllib.loads(text)
    servers = settings.pop("mcp_servers", {})
    if not isinstance(servers, dict):
        raise ValueError("mcp_servers is not a table")
    return settings, servers


def json_entry(path: list[str], value: object, is_ours: Callable[[object], bool] | None = None) -> Edit:
    """An entry that is there stays as it is, so a person may edit it."""
    is_ours = is_ours or (lambda found: found == value)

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


def server_entry(key: str, entry: Json) -> Edit:
    """It is not ours if a person has set it to run something else."""
    return json_entry(
        [key, NAME], entry, lambda found: isinstance(found, dict) and found.get("command") == entry["command"]
    )


def hook_entry(event: str, entry: Json) -> Edit:
    return json_entry(["hooks", event], [entry], lambda found: _command_of(found).startswith(f"{BARE_HOOK} --agent"))


def without_bare_hooks(*events: str) -> Edit:
    """A bare hook fails where the program is missing, which stops some agents altogether."""

    def edit(text: str, removing: bool) -> str:
        def is_doomed(entry: object) -> bool:
            command = _command_of(entry)
            return command == BARE_HOOK or (removing and command.startswith(f"{BARE_HOOK} --agent"))

        for event in events:
            text = json_entry(["hooks", event], [], is_doomed)(text, True)
            # A person may have put a command of their own into our group.
            hooks = None if jsonc.is_blank(text) else jsonc.parse(text).get("hooks")
            groups = hooks.get(event) if isinstance(hooks, dict) else None
            for at in reversed(range(len(groups))) if isinstance(groups, list) else ():
                text = jsonc.remove(text, ["hooks", event, at, "hooks"], is_doomed, entries=True)
        return text

    return edit


def _command_of(entry: object) -> str:
    """Empty unless the entry runs exactly one."""
    hooks = entry.get("hooks", [entry]) if isinstance(entry, dict) else None
    is_single = isinstance(hooks, list) and len(hooks) == 1 and isinstance(hooks[0], dict)
    return str(hooks[0].get("command")) if hooks and is_single else ""


def whole_file(content: str) -> Edit:
    """A file that is ours for as long as it has the same first line."""

    def edit(text: str, removing: bool) -> str:
        if text.strip() and not text.startswith(content.partition("\n")[0]):
            return text
        return "" if removing else content

    return edit
