"""Running a real agent with an empty environment, in a network namespace that has only loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.agents.real.programs import PROGRAMS
from tests.agents.real.scripted_model import scripted_model

MODULES = os.environ.get("FORGE_TEST_AGENTS")
"""The `node_modules` that `package.json` here was installed into."""
CHECKOUT = Path(__file__).parents[3]
_SYSTEM_PATH = "/usr/sbin:/usr/bin:/bin"


class Turn(NamedTuple):
    request: str
    changed: list[str]
    """The files that had changed when the model was asked."""


class Run(NamedTuple):
    turns: list[Turn]
    printed: str

    def first_to_hear(self, text):
        return next((number for number, turn in enumerate(self.turns) if text in turn.request), None)

    def first_to_see(self, path):
        return next((number for number, turn in enumerate(self.turns) if path in turn.changed), None)


def converse(agent, root, prompt, *steps, is_installed=True, first=(), options=()):
    """A step is the model's text, or a method of `Program` with its arguments. `first` are commands to run before."""
    place = root.parent
    for name in ("home", "bin", "tmp"):
        (place / name).mkdir(exist_ok=True)
    if is_installed:
        launcher = place / "bin/forge-memory"
        launcher.write_text(f'#!/bin/sh\nPYTHONPATH={CHECKOUT} exec {sys.executable} -m forge_tui "$@"\n')
        launcher.chmod(0o755)
    path = f"{place}/bin:{MODULES}/node/bin:{MODULES}/.bin:{_SYSTEM_PATH}"
    (place / "home/.bash_profile").write_text(f"PATH={path}\n")
    env = {"HOME": f"{place}/home", "TMPDIR": f"{place}/tmp", "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
    as_root = ["--map-root-user"] if os.geteuid() else []
    sealed = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    job = {"agent": agent, "root": str(root), "prompt": prompt, "steps": steps, "first": first, "modules": MODULES}
    job["options"] = options
    done = subprocess.run(
        [*sealed, sys.executable, "-m", __name__],
        input=json.dumps(job), env=env, cwd=CHECKOUT, capture_output=True, text=True, timeout=400,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    turns, printed = json.loads(done.stdout)
    return Run([Turn(*turn) for turn in turns], printed)


def _inside(agent, root, prompt, steps, first, options, modules):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    program, turns = PROGRAMS[agent](Path(modules), Path(root), Path.home()), []
    script = [step if isinstance(step, str) else getattr(program, step[0])(*step[1:]) for step in steps]

    def on_turn(request):
        status = subprocess.check_output(["git", "--no-optional-locks", "status", "-suall"], cwd=root, text=True)
        turns.append(Turn(request, [line[3:] for line in status.splitlines()]))

    with scripted_model(script, on_turn) as url:
        words, env = program.start(url, prompt)
        for command in (*first, [*words, *options]):
            done = subprocess.run(
                command, cwd=root, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
    return turns, done.stdout


if __name__ == "__main__":
    json.dump(_inside(**json.load(sys.stdin)), sys.stdout)
