"""Time `due` and `check` with verified items in a large repository. The exit code is 1 if a target is missed."""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.processes import PROGRAM, Failed, Sandbox
from benchmarks.store import generate, write_files, write_store
from forge_tui.core.actor import Actor
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.item import Item
from forge_tui.forge import Forge

ITEMS, FILES, TARGET_SECONDS = 1_000, 20_000, 2
RENAMED_SIZES, TARGET_GROWTH = (300, 3_000), 10
COMMANDS = ("due", "check")
_EDIT_ONE_IN = 20
# The caches do not trust a file that was written a moment ago.
_SETTLING_SECONDS = 3


class Upkeep(NamedTuple):
    seconds: dict[str, float]
    verified: int
    due: int


def measure_upkeep(folder: Path, seed: int, rounds: int, size: int = ITEMS, files: int = FILES) -> Upkeep:
    ours = Sandbox(folder)
    verified, expected = prepare(ours, seed, size, files)
    time.sleep(_SETTLING_SECONDS)
    if {item["id"] for item in json.loads(ours.run(PROGRAM, "due", "--json"))["items"]} != expected:
        raise Failed("`due` did not give exactly the items whose code was edited.")
    seconds: dict[str, list[float]] = {command: [] for command in COMMANDS}
    for command in COMMANDS * (rounds + 1):
        seconds[command].append(_timed(ours, command))
    return Upkeep({command: median(taken[1:]) for command, taken in seconds.items()}, verified, len(expected))


def growth_after_renaming(folder: Path, seed: int, rounds: int) -> float:
    """How many times longer `due` takes with ten times the items, once every anchor has moved."""
    seconds = []
    for size in RENAMED_SIZES:
        ours = Sandbox(folder / str(size))
        prepare(ours, seed, size, 0)
        for old, new in (("src", "source"), ("tests", "checks")):
            ours.run("git", "mv", "-k", old, new)
        _commit(ours, "Move all the code")
        time.sleep(_SETTLING_SECONDS)
        if len(json.loads(ours.run(PROGRAM, "due", "--reason", "moved", "--json"))["items"]) != size:
            raise Failed("`due` did not see every anchor move.")
        seconds.append(median(_timed(ours, "due") for _ in range(rounds)))
    return seconds[1] / seconds[0]


def _timed(ours: Sandbox, command: str) -> float:
    start = time.perf_counter()
    ours.run(PROGRAM, command)
    return time.perf_counter() - start


def prepare(ours: Sandbox, seed: int, size: int, files: int) -> tuple[int, set[str]]:
    """Commit code, review `size` active items, and edit some of the code. Gives how many, and the ids now due."""
    items = generate(size, seed, superseded_share=0)
    code = _code_behind(items)
    filler = {f"lib/p{n // 1000}/q{n // 50}/m{n}.py": f"VALUE = {n}\n" for n in range(files - len(code))}
    write_store(ours.work, items)
    write_files(ours.work, code | filler | {CONFIG: "format = 1\n[git]\ncommit = false\n"})
    _commit(ours, "Add the code")
    with closing(Forge(ours.work, Actor.human("Benchmark"))) as forge:
        forge.review([item.id for item in items])
        verified = sum(bool(item["verified"]) for item in forge.items()["items"])
    if verified != size:
        raise Failed(f"The review verified {verified} of {size} items.")
    edited = sorted({item.meta.related_files[0] for item in items})[::_EDIT_ONE_IN]
    write_files(ours.work, {path: code[path].replace("total = 0", "total = 1") for path in edited})
    _commit(ours, "Review the items, and change some code")
    return verified, {item.id for item in items if item.meta.related_files[0] in edited}


def _code_behind(items: list[Item]) -> dict[str, str]:
    names: dict[str, list[str]] = defaultdict(lambda: [f"helper_{number}" for number in range(5)])
    for item in items:
        file, *many = item.meta.related_files
        names[file] += item.meta.symbols
        for anchor in many:
            names[anchor.removesuffix("*.py").rstrip("/") + "/common.py"] += []
    body = "    total = 0\n    for row in rows:\n        total += min(row.size, limit)\n    return total\n"
    return {
        path: "\n\n".join(f"def {name}(rows, limit=10):\n{body}" for name in dict.fromkeys(defined))
        for path, defined in names.items()
    }


def _commit(ours: Sandbox, subject: str) -> None:
    # No garbage collection: it would run in the background, beside the timings.
    settings = ("user.name=Benchmark", "user.email=benchmark@example.com", "gc.auto=0", "maintenance.auto=false")
    ours.run("git", "add", "--all")
    ours.run("git", *(part for setting in settings for part in ("-c", setting)), "commit", "--quiet", "-m", subject)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.upkeep", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, metavar="N", help="timed runs of each command (7)")
    parser.add_argument("--seed", type=int, default=1, help="for the store (1)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
        result = measure_upkeep(Path(folder).resolve(), args.seed, max(1, args.rounds))
        growth = growth_after_renaming(Path(folder).resolve(), args.seed, max(1, args.rounds))
    print(f"{result.verified:,} verified items, {result.due} of them due, and {FILES:,} files of code")
    for command, seconds in result.seconds.items():
        print(f"{command}: {seconds:.2f} s ({'target' if seconds < TARGET_SECONDS else 'missed:'} {TARGET_SECONDS} s)")
    print(f"due after every anchor moved, 3,000 items against 300: {growth:.1f}x (target {TARGET_GROWTH}x)")
    return int(max(result.seconds.values()) >= TARGET_SECONDS or growth > TARGET_GROWTH)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as error:
        sys.exit(str(error))
