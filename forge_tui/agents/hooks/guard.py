"""The guard: an edit waits once for the rules that its agent has not heard, and is refused if it breaks a check."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from forge_tui.agents.hooks.edits import Edit
from forge_tui.agents.hooks.scene import Scene
from forge_tui.agents.hooks.wording import LEAD, key_of, line_of
from forge_tui.api.listening import Listening
from forge_tui.core.errors import BadFile
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, unix_lines
from forge_tui.core.layout import read_limited
from forge_tui.core.model.views.hook_views import Told

_HELD = (
    "Not done yet: confirmed rules of this project cover {files}. They are shown only this once. "
    "If the change keeps to them, make the same call again, and it will go through."
)
_REFUSED = "Not done: the change breaks a check of this project, and is refused for as long as it does."
_SAME_TURN_SECONDS = 1.0
"""Calls that follow each other faster than this were made together, before the model could read the first answer."""
_BREACHES = 5


def objection(scene: Scene, edits: list[Edit]) -> str | None:
    """Why the edits must not be made now, if so."""
    governed = [
        (forge, names, rules)
        for forge, names in scene.by_store(edit.file for edit in edits).items()
        if forge.config.agents_guard and (rules := forge.knowledge_on([*names.values()])["rules"])
    ]
    breaches = [line for forge, names, _ in governed for line in _breaches(scene, forge, names, edits)]
    if breaches:
        scene.talk.remember("held", "{}")
        return "\n".join([_REFUSED, *list(dict.fromkeys(breaches))[: 2 * _BREACHES]])
    files = sorted({name for _, names, _ in governed for name in names.values()})
    rules = [rule for forge, _, found in governed for rule in scene.not_loaded(forge, found)]
    return _hold(scene, files, rules) if rules else None


def _hold(scene: Scene, files: list[str], rules: list[Told]) -> str | None:
    talk, now = scene.talk, time.time()
    last = json.loads(next(iter(talk.latest("held", 1)), "{}"))
    is_same_turn = now - last.get("at", 0) < _SAME_TURN_SECONDS and set(files).isdisjoint(last["files"])
    unheard = [
        rule
        for rule in rules
        if not (talk.knows(f"heard {key_of(rule)}") or talk.knows(f"recalled {rule['id']}") or scene.has_loaded(rule))
        or (is_same_turn and rule["id"] in last["rules"])
    ]
    if not unheard:
        if last:
            talk.remember("held", "{}")
        return None
    held = [*last["files"], *files] if is_same_turn else files
    talk.remember("held", json.dumps({"at": now, "files": held, "rules": [rule["id"] for rule in unheard]}))
    for rule in unheard:
        passage = one_line(rule["passage"], 300)
        is_more = passage.rstrip(".") not in rule["summary"]
        scene.telling.item(rule, f'\n  "{passage}"' if is_more else "")
        talk.is_news(f"heard {key_of(rule)}")  # Also one that found no room, so that the retry passes.
    return "\n".join([_HELD.format(files=one_line(", ".join(files), 300)), LEAD, *scene.telling.lines])


def _breaches(scene: Scene, forge: Listening, names: dict[Path, str], edits: list[Edit]) -> Iterator[str]:
    for file, name in names.items():
        known = [edit for edit in edits if edit.file == file and edit.is_known]
        is_whole = all(edit.is_known and not edit.is_sketch for edit in edits if edit.file == file)
        checks = [rule for rule in forge.knowledge_on([name])["rules"] if rule["enforce"]] if known else []
        if not checks:
            continue
        with suppress(BadFile):  # `check` passes over such a file too.
            before = unix_lines(read_limited(file, name).decode("utf-8", "replace")) if file.exists() else None
            after = before or ""
            for edit in known:
                after = edit.result(after)
            for rule in checks:
                # What is required may stand in the part that cannot be seen.
                found = [breach for breach in forge.new_breaches(rule, before, after) if breach["line"] or is_whole]
                for breach in found[:_BREACHES]:
                    text = one_line(mask_secrets(breach["text"][:2000]), 200)
                    scene.telling.take_as_heard(rule)
                    yield line_of(rule)
                    yield f"  {name}:{breach['line']}: {text}" if breach["line"] else f"  {name} must match /{text}/"
