"""Each agent's hook payloads as one kind of event, and an answer in that agent's own form."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.text import texts_in

Moment = Literal["start", "subagent", "prompt", "before", "after", "compaction", "stop"]
_MOMENTS: dict[str, Moment] = {
    "sessionstart": "start",
    "subagentstart": "subagent",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "pretooluse": "before",
    "beforetool": "before",
    "posttooluse": "after",
    "posttoolusefailure": "after",
    "aftertool": "after",
    "precompact": "compaction",
    "stop": "stop",
    "afteragent": "stop",
}
_GEMINIS = ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
_OUTPUT_KEYS = ("tool_response", "tool_result", "tool_output", "error", "error_message")


class Event(NamedTuple):
    name: str
    moment: Moment
    agent: str
    """Who really sent it, which need not be whose settings named the hook. Empty if nothing says."""
    is_named: bool
    """False for a bare `hook`, which holds no edit back, leaves nothing out, and asks its questions at the stop."""
    session: str
    listener: str
    """A subagent's id. Empty for the main agent."""
    folder: Path
    payload: Json

    @property
    def takes_context(self) -> bool:
        if self.moment == "before":
            return self.agent not in ("gemini", "cursor", "opencode")
        return self.moment != "compaction" and (self.moment, self.agent) != ("subagent", "cursor")

    @property
    def output(self) -> str:
        """All the text that a tool gave back."""
        outputs = [self.payload.get(key) for key in _OUTPUT_KEYS]
        if self.agent == "cursor":  # It sends JSON as text.
            with suppress(ValueError, TypeError):
                outputs = [json.loads(self.payload.get("tool_output", ""))]
        return "\n".join(texts_in(outputs))


def read_event(data: bytes, folder: Path, named: str, env: Mapping[str, str]) -> Event | None:
    """None for an event that there is nothing to do at."""
    payload = json.loads(data)

    def first(*keys: str) -> str:
        return next((str(payload[key]) for key in keys if payload.get(key)), "")

    # Copilot's command line leaves the name of this one event out.
    name = first("hook_event_name", "hookEventName") or ("SubagentStart" if "agentName" in payload else "")
    if name.lower() not in _MOMENTS:
        return None
    # Copilot gives a subagent a session of its own, and Claude Code gives it its parent's.
    session = first("parent_agent_id", "session_id", "sessionId", "conversation_id")
    where = Path(folder, first("cwd") or (payload.get("workspace_roots") or ["."])[0])
    agent = _sender(name, payload, env) or named
    return Event(name, _MOMENTS[name.lower()], agent, bool(named), session, first("agent_id"), where, payload)


def _sender(name: str, payload: Json, env: Mapping[str, str]) -> str:
    """Cursor and Copilot also run the hooks in Claude Code's settings."""
    if name[0].islower() or "cursor_version" in payload:
        return "cursor"
    if "hookEventName" in payload or "COPILOT_PROJECT_DIR" in env:
        return "copilot"
    return "gemini" if name in _GEMINIS else ""


def context(event: Event, text: str) -> Json:
    if event.agent == "cursor":
        return {"additional_context": text}
    return _specific(event, {"additionalContext": text})


def denial(event: Event, reason: str) -> Json:
    if event.agent == "cursor":
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    if event.agent == "gemini":
        return {"decision": "deny", "reason": reason}
    return _specific(event, {"permissionDecision": "deny", "permissionDecisionReason": reason})


def one_more_turn(event: Event, reason: str) -> Json:
    if event.agent == "cursor":
        return {"followup_message": reason}
    answer: Json = {"decision": "deny" if event.agent == "gemini" else "block", "reason": reason}
    return _specific(event, answer) if event.agent == "copilot" else answer


def _specific(event: Event, fields: Json) -> Json:
    """Copilot's command line reads these at the top, and VS Code, from the same hook file, inside."""
    answer: Json = {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
    return answer | fields if event.agent == "copilot" else answer
