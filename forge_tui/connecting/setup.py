"""Registering the server, the hooks and a short brief in an agent's own files."""

import re

from forge_tui.connecting import briefs
from forge_tui.connecting.agent_files import planned, read_text, write_all
from forge_tui.connecting.file_edits import MARKS, NAME, block
from forge_tui.connecting.roster import AGENTS
from forge_tui.core.layout import Location
from forge_tui.core.model.views.write_views import SetupResult


def setup(location: Location, name: str, removing: bool = False, dry_run: bool = False) -> SetupResult:
    agent, root = AGENTS[name], location.root
    brief_file = next((path for path in agent.briefs if (root / path).exists()), agent.briefs[0])
    # Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one must bring it in.
    includes = name == "claude" and (root / "AGENTS.md").exists() and not _others_text(location, brief_file).strip()
    brief = block(f"@AGENTS.md\n\n{briefs.BRIEF}" if includes else briefs.BRIEF, *MARKS)
    changes = planned(location, agent.files | {brief_file: [brief]}, removing)
    if not dry_run:
        write_all(location, changes)
    return {"agent": name, "changed": sorted(changes), "dry_run": dry_run, "steps": [] if removing else [*agent.trust]}


def _others_text(location: Location, path: str) -> str:
    return re.sub(rf"(?s)<!-- {NAME}:start.*?{NAME}:end -->", "", read_text(location, path))
