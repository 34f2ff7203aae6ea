"""The same server, hooks and skill as a Claude Code plugin and a Gemini extension, for all of a person's projects."""

import json

from forge_tui import __version__
from forge_tui.connecting import briefs
from forge_tui.connecting.file_edits import NAME
from forge_tui.connecting.roster import GEMINIS_SERVER, HOOKS, SERVER
from forge_tui.core.errors import Json

_ABOUT = "Tells the agent a project's confirmed rules and decisions. It needs the forge-memory program on PATH."


def package_files() -> dict[str, str]:
    """By their paths in this project's repository."""
    head = {"name": NAME, "version": __version__, "description": _ABOUT}
    listed = {"name": NAME, "source": "./integrations/claude", "description": _ABOUT}
    maker = {"name": "Forge Memory"}
    manifests: dict[str, Json] = {
        ".claude-plugin/marketplace.json": {"name": NAME, "owner": maker, "description": _ABOUT, "plugins": [listed]},
        "integrations/claude/.claude-plugin/plugin.json": {**head, "author": maker, "mcpServers": {NAME: SERVER}},
        "integrations/gemini/gemini-extension.json": {**head, "mcpServers": {NAME: GEMINIS_SERVER}},
    }
    texts = {}
    for agent in ("claude", "gemini"):
        hooks = {event: [entry] for event, entry in HOOKS[agent].items()}
        manifests[f"integrations/{agent}/hooks/hooks.json"] = {"hooks": hooks}
        texts[f"integrations/{agent}/skills/{NAME}/SKILL.md"] = f"{briefs.SKILL_HEAD}\n{briefs.SKILL}\n"
    return texts | {path: json.dumps(manifest, indent=2) + "\n" for path, manifest in manifests.items()}
