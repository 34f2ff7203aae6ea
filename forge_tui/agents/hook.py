"""Answering one event of an agent's conversation."""

from collections.abc import Mapping
from pathlib import Path

from forge_tui.agents.hooks import events, moments
from forge_tui.agents.hooks.events import Event
from forge_tui.agents.hooks.places import stores_over
from forge_tui.agents.hooks.scene import Scene
from forge_tui.agents.hooks.tool_calls import ToolCall
from forge_tui.agents.hooks.wording import LEAD
from forge_tui.core.errors import Json
from forge_tui.core.format.text import printable
from forge_tui.core.layout import Location
from forge_tui.gates.budget import tokens
from forge_tui.upkeep.conversations import record_contact


def respond(payload: bytes, folder: Path, agent: str = "", env: Mapping[str, str] | None = None) -> Json | None:
    """`agent` is the one that the hook's command names, if any."""
    if not (event := events.read_event(payload, folder, agent, env or {})):
        return None
    call = ToolCall(event) if event.moment in ("before", "after") else None
    if not (stores := _stores(event, call)):
        return None
    scene = Scene(event, stores)
    if event.agent:
        record_contact(scene.home, event.agent, "hooks")
    if event.moment == "stop":
        question = f"Files changed in this task. {moments.QUESTIONS}: then just stop."
        return events.one_more_turn(event, question) if moments.asks_at_stop(scene) else None
    if event.moment == "compaction":
        scene.talk.forget()
    elif event.agent == "gemini" and event.is_named:
        moments.notice_geminis_compression(scene)
    if call and (reason := _objection(scene, call)):
        return events.denial(event, _counted(scene, reason))
    text = _news(scene, call) if event.takes_context else ""
    return events.context(event, _counted(scene, text)) if text else None


def _stores(event: Event, call: ToolCall | None) -> list[Location]:
    """Those over the agent's folder. In a folder of several repositories, those over the first file that has any."""
    files = [*call.touches.reads, *(edit.file for edit in call.touches.edits)] if call else []
    found = ([location for location, _ in stores_over(path)] for path in (event.folder, *files))
    return next(filter(None, found), [])


def _objection(scene: Scene, call: ToolCall) -> str | None:
    edits, event = call.touches.edits, scene.event
    if not edits or not scene.by_store(edit.file for edit in edits):
        return None
    scene.talk.reach("edited")
    if event.moment != "before" or not event.is_named:
        return None
    from forge_tui.agents.hooks.guard import objection

    reason = objection(scene, edits)
    if not reason:
        scene.talk.remember("edit", edits[0].file.name)
    return reason


def _news(scene: Scene, call: ToolCall | None) -> str:
    event, talk = scene.event, scene.talk
    if event.moment == "start":
        moments.at_start(scene)
    elif (event.listener or talk.was_compacted) and not talk.knows("briefed"):
        moments.brief(scene)
    if event.moment == "prompt":
        moments.on_prompt(scene)
    if call:
        moments.on_tool(scene, call)
    lines = [LEAD, *scene.telling.lines] if scene.telling.lines else []
    if call and event.is_named and (nudge := moments.nudge(scene)):
        lines.append(nudge)
    return "\n".join(lines)


def _counted(scene: Scene, text: str) -> str:
    scene.talk.remember("tokens", tokens(text))
    return printable(text)
