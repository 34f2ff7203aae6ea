"""Install what is committed in three ways with each Python that is named, and use it outside the checkout."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from scripts.readme import ROOT, blocks, five_minutes, shell

_OPEN_WORKBENCH = """
import asyncio, sys
from forge_tui.app import ForgeApp
from forge_tui.core.actor import Actor
from forge_tui.forge import Forge

async def main():
    async with ForgeApp(Forge("demo", Actor.human())).run_test() as pilot:
        await pilot.press(*"23456tFW")

asyncio.run(main())
"""


def check(python: str, folder: Path) -> None:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"FORGE_ACTOR": "human"}
    shell(f"git clone -q {shlex.quote(str(ROOT))} clone", folder, env)
    shell(blocks()[0].replace("python3 ", f"{shlex.quote(python)} "), folder / "clone", env)
    shell("clone/.venv/bin/pip wheel -q --no-deps ./clone", folder, env)
    for name, source in {"wheel": "../forge_memory-*.whl", "Git URL": f"git+{(folder / 'clone').as_uri()}"}.items():
        work = Path(tempfile.mkdtemp(dir=folder))
        shell(f"{shlex.quote(python)} -m venv venv && venv/bin/pip install -q {source}", work, env)
        installed = env | {"PATH": f"{work / 'venv' / 'bin'}{os.pathsep}{env['PATH']}"}
        shell("forge-memory demo --keep demo && forge-tui -C demo export --html ../site", work, installed)
        shell(f"python -c {shlex.quote(_OPEN_WORKBENCH)}", work, installed)
        if "Retry webhooks from a queue" not in five_minutes(work / "own", installed):
            raise SystemExit(f"From the {name}, recall did not find the decision.")
        print(f"{shell('python --version', work, installed).strip()}, from the {name}: it works")


if __name__ == "__main__":
    for program in sys.argv[1:] or [sys.executable]:
        with tempfile.TemporaryDirectory() as scratch:
            check(program, Path(scratch))
