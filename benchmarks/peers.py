"""Other tools that search a folder of Markdown. Each is given the same titles and texts, in its own layout."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import Failed, Sandbox, Search
from benchmarks.store import write_files
from forge_tui.core.model.item import Item


class Peer(NamedTuple):
    program: str
    load: Callable[[str, Sandbox, list[Item]], Search]
    settings: Mapping[str, str] = {}

    def prepare(self, folder: Path, items: list[Item]) -> tuple[str, Search]:
        """Its version, and its search of these items."""
        program = shutil.which(self.program)
        if not program:
            raise Failed(f"`{self.program}` is not on PATH")
        sandbox = Sandbox(folder, self.settings)
        return sandbox.run(program, "--version").split()[-1], self.load(program, sandbox, items)


def _basic_memory(program: str, sandbox: Sandbox, items: list[Item]) -> Search:
    write_files(sandbox.work, {f"{item.role}/{item.id}.md": _note(item, "type: note") for item in items})
    sandbox.run(program, "project", "add", "benchmark", str(sandbox.work), "--default")
    sandbox.run(program, "reindex", "--search", "--project", "benchmark")
    return lambda question: sandbox.run(
        program, "tool", "search-notes", question.text, "--project", "benchmark", "--page-size", "5"
    )


def _backlog(program: str, sandbox: Sandbox, items: list[Item]) -> Search:
    # Without Git it fetches no remote and reads no other branch, which is its quickest setting.
    sandbox.run(program, "init", "benchmark", "--defaults", "--no-git", "--integration-mode", "none")
    notes = {
        f"backlog/docs/doc-{number} - {item.id}.md": _note(item, f"id: doc-{number}\ntype: other")
        for number, item in enumerate(items, 1)
    }
    write_files(sandbox.work, notes)
    return lambda question: sandbox.run(program, "search", question.text, "--plain", "--limit", "5")


def _note(item: Item, front: str) -> str:
    return f"---\n{front}\ntitle: {item.title}\n---\n{item.meta.summary}\n\n{item.body}"


# No telemetry, update check, cloud or model: plain text search on this machine.
_BASIC_MEMORY_SETTINGS = {
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "BASIC_MEMORY_SEMANTIC_SEARCH_ENABLED": "false",  # Older releases have this switch too.
    "BASIC_MEMORY_RERANKER_ENABLED": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "HF_HUB_OFFLINE": "1",
}
PEERS = {
    "basic-memory": Peer("basic-memory", _basic_memory, _BASIC_MEMORY_SETTINGS),
    "Backlog.md": Peer("backlog", _backlog),
}
