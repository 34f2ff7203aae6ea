"""Running `serve` or `web` in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.processes import Failed


@contextmanager
def listening(root: Path, *words: str, env: Mapping[str, str] | None = None) -> Iterator[dict[str, str]]:
    """What the command announces once its port is open."""
    command = [sys.executable, "-m", "forge_tui", "-C", str(root), *words, "--port", "0", "--json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=env) as process:
        try:
            announced = json.loads(process.stdout.readline() if process.stdout else "")
            if "error" in announced:
                raise Failed(announced["error"]["message"])
            yield announced
        finally:
            process.terminate()
