"""All the figures for one size of store."""

import json
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import probe
from benchmarks.peers import PEERS
from benchmarks.processes import PROGRAM, Failed, Sandbox, Search, Timing, race
from benchmarks.questions import as_agents_ask, by_title
from benchmarks.store import generate, write_store
from benchmarks.upkeep import ITEMS, Upkeep, measure_upkeep
from forge_tui.core.errors import Json
from forge_tui.core.layout import Location

BARE, RECALL, HOOK, QUIET_HOOK = "python -c pass", "recall", "hook", "quiet hook"
WATCHED_QUESTIONS = 300
_BUILDS = 3
_READ_EVENT = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": "free.py"}})


class Figures(NamedTuple):
    size: int
    timings: dict[str, Timing]
    peers: dict[str, str]
    """Each peer's version, or why it has no timing."""
    build_seconds: float
    build_megabytes: float
    watched: Json
    parses: int
    upkeep: Upkeep | None


def measure(folder: Path, size: int, seed: int, rounds: int, peers: Sequence[str]) -> Figures:
    _tell(size, "generating")
    items, ours = generate(size, seed), Sandbox(folder / "forge")
    write_store(ours.work, items)
    (ours.work / "free.py").write_text("import json\n", encoding="utf-8")
    ours.run(PROGRAM, "recall", "compile the modules")

    _tell(size, "building the index")
    builds = [_build(ours, size) for _ in range(_BUILDS)]

    searches: dict[str, Search] = {
        BARE: lambda _: ours.run(sys.executable, "-c", "pass"),
        RECALL: lambda question: ours.run(PROGRAM, "recall", question.text),
        HOOK: lambda question: ours.run(PROGRAM, "hook", stdin=_prompt_event(question.text)),
        QUIET_HOOK: lambda _: ours.run(PROGRAM, "hook", "--agent", "claude", stdin=_READ_EVENT),
    }
    questions, notes = by_title(items, rounds, seed), {}
    for name in peers:
        _tell(size, f"loading {name}")
        try:
            notes[name], search = PEERS[name].prepare(folder / name, items)
            search(questions[0])
            searches[name] = search
        except Failed as error:
            notes[name] = " ".join(str(error).split())

    _tell(size, "timing")
    timings = race(searches, questions)
    asked = [(q.item.id, q.text, q.files, q.symbols) for q in as_agents_ask(items, WATCHED_QUESTIONS, seed)]
    (folder / "questions.json").write_text(json.dumps(asked), encoding="utf-8")
    watched = _probe(ours, "watch", str(folder / "questions.json"))
    changed = _probe(ours, "change", questions[0].item.path)
    if not changed["seen"]:
        raise Failed("The index missed a changed file.")
    upkeep = None
    if size == ITEMS:
        _tell(size, "timing due and check")
        upkeep = measure_upkeep(folder / "upkeep", seed, rounds)
    seconds, megabytes = zip(*builds, strict=True)
    return Figures(size, timings, notes, median(seconds), max(megabytes), watched, changed["parsed"], upkeep)


def _prompt_event(text: str) -> str:
    """Of a new conversation each time, since nothing is said twice in one."""
    return json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": str(time.time_ns()), "prompt": text})


def _build(ours: Sandbox, size: int) -> tuple[float, float]:
    shutil.rmtree(Location.find(ours.work).state_dir)
    start = time.perf_counter()
    built = _probe(ours, "build")
    seconds = time.perf_counter() - start
    if built["parsed"] != size or built["unreadable"]:
        raise Failed(f"The build of {size} items gave {built}.")
    return seconds, built["megabytes"]


def _probe(ours: Sandbox, *arguments: str) -> Json:
    result: Json = json.loads(ours.run(sys.executable, "-P", probe.__file__, *arguments))
    return result


def _tell(size: int, step: str) -> None:
    print(f"{size:,} items: {step}", file=sys.stderr)
