"""What an agent is told at each moment of its conversation. Silence is the default."""

import json
import re
import zlib
from contextlib import suppress
from pathlib import Path

from forge_tui.agents.hooks.scene import Scene
from forge_tui.agents.hooks.tool_calls import ToolCall
from forge_tui.core.format.text import one_line
from forge_tui.core.model.views.record_views import TaskView
from forge_tui.index.terms import terms

QUESTIONS = (
    "Did it teach something that will recur, has evidence, stands alone, and cannot be read from the code? If so, "
    "offer it with the forge-memory deposit tool. Usually the answer is no"
)
_TASKS = 4
_FOLLOW_UP_TERMS, _FILES_IN_MIND, _KEPT_OF_PROMPT = 6, 5, 300
_REAL_WORK = 3
"""In edits."""
_RULE_IN_ANSWER = re.compile(r'(?m)"id\\*": ?\\*"([^"\\]+)\\*", ?\\*"role|^(\S+) .*  constraint · ')
_GEMINIS_SUMMARY = b"<state_snapshot>"


def at_start(scene: Scene) -> None:
    talk = scene.talk
    if scene.event.payload.get("source") in ("compact", "clear"):
        talk.forget()
    if talk.reach("started"):
        if not scene.event.is_named:
            talk.remember("worktree", scene.forge.worktree_mark())
        talk.drop_old_ones()
    brief(scene)


def brief(scene: Scene) -> None:
    """A subagent has one job, so it gets only the rules."""
    scene.talk.is_news("briefed")
    forge, telling = scene.forge, scene.telling
    briefing = forge.briefing()
    telling.items(scene.not_loaded(forge, briefing["rules"]))
    telling.warnings(briefing["warnings"])
    if scene.event.listener:
        return
    telling.items(briefing["start_here"])
    if briefing["scopes"]:
        telling.line(f"There is knowledge on: {one_line(', '.join(briefing['scopes']), 600)}.", "scopes")
    branch = forge.location.branch
    for task in sorted(forge.tasks()["items"], key=lambda task: task["branch"] != branch)[:_TASKS]:
        telling.line(_task_line(task), task["id"])


def _task_line(task: TaskView) -> str:
    """Nobody has reviewed what an agent wrote, so its words wait until they are asked for."""
    head = f"{task['id']} (open task on {one_line(task['branch'], 60)}; `forge-memory task resume {task['id']}`)"
    if task["unreviewed"]:
        return f"{head}: an agent's notes of {task['at'][:10]}."
    pending = {"Next": task["next"], "Blockers": task["blockers"]}
    steps = "".join(f" {label}: {one_line(texts[0], 150)}" for label, texts in pending.items() if texts)
    return f"{head}: {one_line(task['goal'], 200).rstrip('.')}.{steps}"


def notice_geminis_compression(scene: Scene) -> None:
    """Its PreCompress event comes before every turn, and only the transcript shows whether anything was compressed."""
    with suppress(OSError, ValueError):
        _, found, summary = (
            Path(str(scene.event.payload.get("transcript_path"))).read_bytes().rpartition(_GEMINIS_SUMMARY)
        )
        mark = str(zlib.crc32(summary.partition(b"</state_snapshot>")[0][:2000]))
        if found and scene.talk.latest("summary", 1) != [mark]:
            scene.talk.remember("summary", mark)
            scene.talk.forget()


def on_prompt(scene: Scene) -> None:
    from forge_tui.core.format.secrets import mask_secrets

    forge, talk, prompt = scene.forge, scene.talk, str(scene.event.payload.get("prompt") or "")
    answer, is_follow_up = forge.recall_to_tell(prompt), len(terms(prompt[:2000])) <= _FOLLOW_UP_TERMS
    before, files = talk.latest("prompt", 1) if is_follow_up else [], talk.latest("file", _FILES_IN_MIND)
    if not answer["items"] and (before or files):  # "Now make it five" says nothing by itself.
        wider = forge.recall_to_tell(" ".join([prompt, *before]), files, count_use=False)
        answer = wider if wider["items"] else {**answer, "leads": answer["leads"] or wider["leads"]}
    if not is_follow_up or not before:
        talk.remember("prompt", mask_secrets(prompt[:2000])[:_KEPT_OF_PROMPT])
    scene.telling.items(scene.not_loaded(forge, answer["items"]))
    scene.telling.warnings(answer["warnings"])
    for lead in answer["leads"]:
        scene.telling.lead(lead["id"], lead["title"])


def on_tool(scene: Scene, call: ToolCall) -> None:
    touches = call.touches
    edited = [edit.file for edit in touches.edits]
    for forge, names in scene.by_store([*touches.reads, *edited]).items():
        read = [name for file, name in names.items() if file not in edited]
        found = forge.knowledge_on([*names.values()], in_full=True)
        is_reading = bool(read) and not call.is_command
        scene.telling.items(scene.not_loaded(forge, found["rules"], is_reading))
        scene.telling.items(scene.not_loaded(forge, found["reached"]), " (This is about code that the file imports.)")
        scene.telling.warnings(found["warnings"])
        scene.telling.decisions(", ".join(dict.fromkeys(names.values())), found["decisions"])
        for name in names.values() if forge is scene.forge else ():
            scene.talk.remember("file", name)
    if scene.event.moment == "after":
        _note_own_operations(scene, call)
        if call.is_command and not call.own_operations:
            _diagnose(scene)


def _diagnose(scene: Scene) -> None:
    if output := scene.event.output:
        scene.telling.items(scene.forge.diagnoses_for(output))


def _note_own_operations(scene: Scene, call: ToolCall) -> None:
    asked, talk = call.own_operations, scene.talk
    if "deposit" in asked:
        talk.reach("deposited")
    if "show" in asked:
        talk.reach("opened")
    if "feedback" in asked and (call.given.get("verdict") == "helped" or " helped" in call.command):
        talk.reach("helped")
    if "recall" in asked or "show" in asked:
        answers = f"{json.dumps(scene.event.payload)}\n{scene.event.output}"
        for in_json, in_text in _RULE_IN_ANSWER.findall(answers):
            talk.is_news(f"recalled {in_json or in_text}")


def nudge(scene: Scene) -> str | None:
    """It rides on a tool's result. At the stop it would take a turn, whose reply would replace the agent's answer."""
    talk = scene.talk
    if talk.count("edit") < _REAL_WORK or scene.event.listener or talk.has_reached("deposited"):
        return None
    return f"For when this task is done: {QUESTIONS}." if talk.reach("asked") else None


def asks_at_stop(scene: Scene) -> bool:
    payload, talk = scene.event.payload, scene.talk
    if scene.event.is_named or payload.get("status") in ("aborted", "error"):
        return False
    if payload.get("stop_hook_active") or payload.get("loop_count") or talk.has_reached("asked"):
        return False
    if marks := talk.latest("worktree", 1):
        return marks != [scene.forge.worktree_mark()] and talk.reach("asked")
    return talk.has_reached("edited") and talk.reach("asked")
