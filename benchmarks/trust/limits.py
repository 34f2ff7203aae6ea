"""Give the command line input past each stated limit, under a memory cap, and time the refusal. For POSIX."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.trust import scene

_CAP = 512 << 20
_ITEM = ".forge/knowledge/rationale/big.md"
_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
_FRONT_MATTER = {
    "front matter over 256 KiB": ("a: b\n" * 400_000, "256 KiB"),
    "brackets 100,000 deep": ("a: " + "[" * 100_000 + "]" * 100_000 + "\n", "32 deep"),
    "indents 500 deep": ("".join(f"{' ' * depth}a:\n" for depth in range(500)), "32 deep"),
    "aliases that multiply": (_BOMB, "aliases expand"),
}


class Case(NamedTuple):
    path: str
    text: str | None
    """None is a sparse file of 4 GiB."""
    command: list[str]
    said: str


def _cases() -> dict[str, Case]:
    cases = {
        "item of 4 GiB": Case(_ITEM, None, ["check"], "2 MiB"),
        "config of 4 GiB": Case(".forge/config.toml", None, ["recall", "a"], "2 MiB"),
        "config 500,000 keys deep": Case(".forge/config.toml", "a." * 500_000 + "a = 1", ["recall", "a"], "32 deep"),
        "config 500,000 lists deep": Case(".forge/config.toml", "a = " + "[" * 500_000, ["recall", "a"], "too deep"),
        "deposit of 4 GiB": Case("big.md", None, ["deposit", "big.md"], "2 MiB"),
        "deposit of JSON 500,000 deep": Case("big.json", '{"a":' + "[" * 500_000, ["deposit", "big.json"], "32 deep"),
        "document of 4 GiB": Case("big.md", None, ["import", "big.md"], "2 MiB"),
        "document with front matter over 256 KiB": Case(
            "big.md", f"---\nglobs: {'a,' * 900_000}\n---\nText", ["import", "big.md"], "256 KiB"
        ),
        "transcript of 4 GiB": Case("big.jsonl", None, ["import", "big.jsonl"], "64 MiB"),
    }
    for name, (front, said) in _FRONT_MATTER.items():
        cases[f"item with {name}"] = Case(_ITEM, f"---\n{front}---\n", ["check"], said)
        cases[f"deposit with {name}"] = Case("big.md", f"---\n{front}---\n", ["deposit", "big.md"], said)
    return cases


def _timed(root: Path, case: Case) -> tuple[float, str]:
    (root / case.path).write_bytes((case.text or "").encode())
    if case.text is None:
        os.truncate(root / case.path, 4 << 30)
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "forge_tui", "-C", str(root), "--json", *case.command],
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),
    )
    return time.perf_counter() - start, done.stdout


def main() -> int:
    counts, faults = Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as folder:
        scene.isolate(Path(folder))
        scene.build(template := Path(folder, "template"))
        for name, case in _cases().items():
            scene.copy(template, root := Path(folder, "shop"), hooks=False)
            seconds, said = _timed(root, case)
            print(f"{seconds:6.2f} s  {name}", flush=True)
            counts["cases"] += 1
            if case.said not in said or seconds > 1:
                faults.append(f"{name}: {seconds:.2f} s, {said[:300]}")
    return scene.report(counts, faults)


if __name__ == "__main__":
    sys.exit(main())
