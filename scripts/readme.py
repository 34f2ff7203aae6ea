"""The README's commands, and a repository to run them in."""

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from forge_tui.demo.sample_code import FIRST

ROOT = Path(__file__).parents[1]


def blocks() -> list[str]:
    """To try it, to run the tests, and the five minutes."""
    return re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"))


def shell(script: str, folder: Path, env: Mapping[str, str]) -> str:
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, input="", capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(f"This failed:\n{script}\n{done.stdout}{done.stderr}")
    return done.stdout


def five_minutes(folder: Path, env: Mapping[str, str]) -> str:
    for path, text in FIRST.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    identity = "git config user.name Tester && git config user.email tester@example.com"
    shell(f"git init -q && {identity} && git add . && git commit -qm Start", folder, env)
    return shell(blocks()[2], folder, env)
