"""Timing whole processes against each other."""

import os
import subprocess
import sysconfig
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.questions import Question

PROGRAM = str(Path(sysconfig.get_path("scripts")) / "forge-memory")
_PATIENCE_SECONDS = 1800


class Failed(Exception):
    """A command did not do what was to be timed."""


class Sandbox(NamedTuple):
    """A folder to work in, with a home of its own, so that no tool reads or changes the user's settings."""

    folder: Path
    settings: Mapping[str, str] = {}

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def environment(self) -> dict[str, str]:
        home = self.folder / "home"
        for folder in (home, self.work):
            folder.mkdir(parents=True, exist_ok=True)
        # PYTHONDONTWRITEBYTECODE is not passed on: a first run must leave compiled modules, as an install does.
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LANG", "SYSTEMROOT") if name in os.environ}
        return {**kept, "HOME": str(home), "USERPROFILE": str(home), "DO_NOT_TRACK": "1", **self.settings}

    def run(self, *command: str, stdin: str = "") -> str:
        env = self.environment
        try:
            done = subprocess.run(
                command, cwd=self.work, env=env, input=stdin, capture_output=True, text=True, timeout=_PATIENCE_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failed(str(error)) from error
        if done.returncode:
            raise Failed(f"`{' '.join(command)}` exited with {done.returncode}: {(done.stderr or done.stdout)[-300:]}")
        return done.stdout


class Timing(NamedTuple):
    seconds: float
    found: int
    asked: int


Search = Callable[[Question], str]
"""Runs one process, and gives what it printed."""


def race(searches: Mapping[str, Search], questions: Sequence[Question]) -> dict[str, Timing]:
    """The median of each. They take turns, so that a busy moment slows them all."""
    for search in searches.values():
        search(questions[0])
    seconds: dict[str, list[float]] = {name: [] for name in searches}
    found = dict.fromkeys(searches, 0)
    for question in questions:
        for name, search in searches.items():
            start = time.perf_counter()
            printed = search(question)
            seconds[name].append(time.perf_counter() - start)
            # A tool may echo the question, which is the title in lower case. A hook lists ids.
            found[name] += question.item.title in printed or f"- {question.item.id} (" in printed
    return {name: Timing(median(seconds[name]), found[name], len(questions)) for name in searches}
