"""Many processes write to one store while the user commits in the same worktree."""

import argparse
import itertools
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.trust import scene
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.forge import Forge

_SHARED = "D2"


def _writer(root: Path, writer: int, writes: int) -> list[str]:
    """Each write leaves a mark: in a new item, in a note, or in one item that all of them edit. Gives the refusals."""
    refusals = []
    with closing(Forge(root, Actor.human())) as forge:
        for number in range(writes):
            mark = f"mark_{writer}_{number}_end"
            try:
                if number % 5 == 4:
                    forge.note(mark)
                elif number % 2:
                    forge.edit(_SHARED, settings={mark: "set"})
                else:
                    forge.new("rationale", scene.decision(mark))
            except ForgeError as error:
                refusals.append(f"{mark} was refused: {error.message}")
    return refusals


def _user(root: Path, goes_on: Callable[[], bool], counts: Counter[str]) -> list[str]:
    """Commit in three ways by turns, and try again when Git says that it is busy. Gives the files."""
    files: list[str] = []
    ways = itertools.cycle([[], ["--all"], ["--only", "user"]])
    (root / "user").mkdir()
    while goes_on() or not files:
        files.append(f"user/{len(files)}.txt")
        (root / files[-1]).write_bytes(b"mine\n")
        for command in (["add", files[-1]], ["commit", f"--message=User {len(files)}", *next(ways)]):
            while True:
                try:
                    scene.git(root, *command)
                    break
                except scene.Broken as error:
                    if "lock" not in str(error):
                        raise
                    counts["times that Git told the user to try again"] += 1
                    time.sleep(0.01)
        time.sleep(0.1)
    return files


def run(folder: Path, writers: int, writes: int) -> tuple[Counter[str], list[str]]:
    scene.isolate(folder)
    root, counts = folder / "shop", Counter[str]()
    scene.build(root)
    with ProcessPoolExecutor(writers) as pool:
        jobs = [pool.submit(_writer, root, writer, writes) for writer in range(writers)]
        files = _user(root, lambda: not all(job.done() for job in jobs), counts)
    faults = [refusal for job in jobs for refusal in job.result()]
    with scene.forge_at(root) as forge:
        forge.new("rationale", scene.decision("This takes the waiting notes along"))
    marks = set(scene.git(root, "grep", "-ohE", "mark_[0-9]+_[0-9]+_end", "HEAD").split())
    counts["writes in HEAD"] = len(marks)
    counts["commits of the user's"] = len(scene.git(root, "rev-list", "--grep=^User ", "HEAD").split())
    if len(marks) != writers * writes:
        faults.append(f"{writers * writes - len(marks)} writes are not in HEAD")
    if counts["commits of the user's"] != len(files) or {*scene.git(root, "ls-files", "user").split()} != {*files}:
        faults.append("a commit of the user's is lost")
    # `git commit --all` may take along a file that is written and not yet committed. It must never take one back.
    changes = scene.git(root, "log", "--grep=^User ", "--format=", "--patch", "--", ".forge").splitlines()
    faults += [f"the user's commit reverts {line}" for line in changes if line[:1] == "-" and "mark_" in line][:10]
    if scene.git(root, "log", "--grep=^Forge-Op", "--format=%h", "--", ":!.forge"):
        faults.append("a commit of the store's holds a file of the user's")
    if status := scene.git(root, "status", "--porcelain", ".forge", "user"):
        faults.append(f"the files, the index and HEAD disagree: {status[:300]}")
    scene.git(root, "fsck", "--strict", "--no-dangling")
    return counts, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writers", type=int, default=16)
    parser.add_argument("--writes", type=int, default=50)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return scene.report(*run(Path(folder), args.writers, args.writes))


if __name__ == "__main__":
    sys.exit(main())
