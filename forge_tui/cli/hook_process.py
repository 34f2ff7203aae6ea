"""`hook` as a process. An exit code of 2, or a long wait, would block the agent, so neither can happen here."""

import json
import os
import sys
import threading
from itertools import pairwise
from pathlib import Path

from forge_tui.cli.terminal import tell

_MAX_EVENT_BYTES = 16 * 1024 * 1024
_PATIENCE_SECONDS = 8
"""Under the time that `setup` has the agents allow."""


def answer_hook(words: list[str]) -> int:
    """Nothing here fails: not a bad option, and not a bug."""
    options = dict(pairwise([*words, ""]))
    folder = Path(options.get("-C") or ".")
    deadline = threading.Timer(_PATIENCE_SECONDS, _give_up, [folder])
    deadline.start()
    try:
        from forge_tui.agents.hook import respond

        response = respond(sys.stdin.buffer.read(_MAX_EVENT_BYTES), folder, options.get("--agent", ""), os.environ)
        deadline.cancel()
        if response:
            sys.stdout.write(json.dumps(response) + "\n")
            sys.stdout.flush()
    except Exception as error:
        tell(f"forge-memory hook did nothing ({type(error).__name__}). `forge-memory check` may say why.")
    finally:
        deadline.cancel()
    return 0


def _give_up(folder: Path) -> None:
    """A large store's first index takes longer than a hook may, so another process builds it for the next one."""
    import subprocess

    try:
        catching_up = [sys.executable, "-P", "-m", "forge_tui", "-C", str(folder), "why", "README.md"]
        nowhere = subprocess.DEVNULL
        subprocess.Popen(catching_up, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    finally:
        os._exit(0)
