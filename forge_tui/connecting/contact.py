"""Whether each agent that is set up has really been heard from, in this clone."""

from datetime import UTC, datetime

from forge_tui.connecting.agent_files import planned, read_text
from forge_tui.connecting.file_edits import BARE_HOOK
from forge_tui.connecting.roster import AGENTS
from forge_tui.core.errors import BadFile
from forge_tui.core.layout import Location
from forge_tui.core.model.views.upkeep_views import AgentState
from forge_tui.upkeep.conversations import Channel, last_contact


def agent_states(location: Location) -> list[AgentState]:
    """One that is connected through its plugin has no files here, and is listed once it has been heard from."""
    states = (_state(location, name) for name in AGENTS)
    return [state for state in states if state["set_up"] or state["hooks_heard"] or state["server_heard"]]


def _state(location: Location, name: str) -> AgentState:
    agent = AGENTS[name]
    try:
        text = read_text(location, agent.hook_file)
        # What a person has changed in the settings is their business. Only a bare hook is a danger.
        is_set_up, may_be_old = BARE_HOOK in text, f'"{BARE_HOOK}"' in text or text.startswith("// Written by")
        outdated = (
            sorted(planned(location, {agent.hook_file: agent.files[agent.hook_file]}, False)) if may_be_old else []
        )
    except BadFile:  # `setup` says what is wrong with it.
        is_set_up, outdated = True, [agent.hook_file]

    def heard(channel: Channel) -> str | None:
        at = last_contact(location, name, channel)
        return datetime.fromtimestamp(at, UTC).isoformat(timespec="minutes") if at else None

    hooks, server = heard("hooks"), heard("server")
    steps = [] if hooks and server else [*agent.trust, "`forge-memory` must be on the PATH that it starts with."]
    return {
        "agent": name,
        "set_up": is_set_up,
        "outdated": outdated,
        "hooks_heard": hooks,
        "server_heard": server,
        "steps": [f"Run `forge-memory setup {name}`, and commit what it changes."] if outdated else steps,
    }
