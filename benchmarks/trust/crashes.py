"""Kill writes with SIGKILL, and see what the next command makes of it. It needs `fork`.

Half the kills come just before a random one of the write's steps (a file opened, renamed or removed, or a program
started). The others come after a random time, and so fall inside Git too. With --before-commit, nothing is left to
chance: each comes when the files are written and `git commit` is about to start.

The guardian, which would recover by itself a moment later, is not started. So it is when a container is stopped.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.trust import scene
from forge_tui.core.errors import ForgeError
from forge_tui.core.store.write_lock import write_lock

_STEPS = ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link", "os.chmod", "subprocess.Popen")

AtStep = Callable[[int, bool], None]
"""Given a step's number, and whether it starts `git commit`."""


class Rehearsal(NamedTuple):
    steps: int
    seconds: float
    result: dict[str, bytes]


def _in_child(root: Path, kind: str, at_step: AtStep) -> bool:
    """Run a write in a process group of its own, and say whether it was killed. Steps count from its first file."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if code not in (0, -signal.SIGKILL):
            raise scene.Broken(f"{kind} failed by itself")
        return code != 0
    steps = 0

    def watch(event: str, args: tuple[object, ...]) -> None:
        nonlocal steps
        if event == "subprocess.Popen" and args[0] == "sh":
            raise FileNotFoundError("no shell for the guardian")
        if event in _STEPS and (steps or (event == "os.mkdir" and str(args[0]).endswith("pending"))):
            steps += 1
            at_step(steps, event == "subprocess.Popen" and isinstance(args[1], list) and "commit" in args[1])

    try:
        os.setsid()
        sys.addaudithook(watch)
        with scene.forge_at(root) as forge:
            scene.WRITES[kind](forge)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _rehearse(template: Path, root: Path, kind: str, hooks: bool) -> Rehearsal:
    scene.copy(template, root, hooks)
    with tempfile.TemporaryFile(buffering=0) as log:

        def record(step: int, starts_commit: bool) -> None:
            log.write(b"%f\n" % time.monotonic())

        _in_child(root, kind, record)
        log.seek(0)
        moments = [float(line) for line in log.read().split()]
    return Rehearsal(len(moments), moments[-1] - moments[0], scene.stored(root))


def _killer(chance: random.Random, rehearsal: Rehearsal, group: bool, before_commit: bool) -> AtStep:
    by_time, last, delay = chance.random() < 0.5, chance.randint(1, rehearsal.steps), chance.random()

    def kill() -> None:
        (os.killpg if group else os.kill)(os.getpid(), signal.SIGKILL)

    def at_step(step: int, starts_commit: bool) -> None:
        if before_commit:
            if starts_commit or step == rehearsal.steps:  # A note makes no commit.
                kill()
        elif by_time and step == 1:
            threading.Timer(delay * rehearsal.seconds, kill).start()
        elif not by_time and step == last:
            kill()

    return at_step


def _landing(root: Path) -> str:
    state = root / ".git/forge"
    if (root / ".git/index.lock").exists():
        return "committing, with the index locked"
    if (state / "scratch").exists():
        return "in a hook, or around the commit"
    if (state / "pending/entry.json").exists():
        return "writing the files, or finishing"
    return "opening or closing the journal" if (state / "pending").exists() else "just outside the journal"


def run(folder: Path, kills: int, seed: int, before_commit: bool) -> tuple[Counter[str], list[str]]:
    scene.isolate(folder)
    template, root, chance = folder / "template/shop", folder / "shop", random.Random(seed)
    scene.build(template)
    if before_commit:  # Or the first commit would be that of the waiting note, which has nothing to roll back.
        with scene.forge_at(template, 100) as forge:
            forge.commit()
    rehearsals: dict[tuple[str, bool], Rehearsal] = {}
    counts, faults = Counter[str](), list[str]()
    while (number := counts["kills"]) < kills:
        kind = list(scene.WRITES)[number % len(scene.WRITES)]
        hooks, group, then_writes = (chance.random() < 0.5 for _ in range(3))
        if (kind, hooks) not in rehearsals:
            rehearsals[kind, hooks] = _rehearse(template, root, kind, hooks)
        scene.copy(template, root, hooks)
        if not _in_child(root, kind, _killer(chance, rehearsals[kind, hooks], group, before_commit)):
            continue
        case = [f"landed {_landing(root)}", f"with hooks: {hooks}", f"whole group: {group}"]
        counts.update(["kills", *case])
        try:
            if not then_writes:  # A read does not wait for a Git that outlives its parent.
                with write_lock(root / ".git/forge"):
                    pass
            scene.next_command(root, then_writes)
            counts[f"the change is {scene.verdict(root, template, rehearsals[kind, hooks].result)}"] += 1
        except (scene.Broken, ForgeError) as error:
            faults.append(f"kill {number} ({kind}, {', '.join(case)}): {error}")
    return counts, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--before-commit", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return scene.report(*run(Path(folder), args.kills, args.seed, args.before_commit))


if __name__ == "__main__":
    sys.exit(main())
