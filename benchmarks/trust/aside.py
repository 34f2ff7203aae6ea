"""Agents' writes, which go aside: killed, on a full disk, and many at once from two worktrees. It needs `fork`.

With --disk, it fills the file system that FOLDER is on, as `benchmarks.trust.full_disk` does.
"""

import argparse
import itertools
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.trust import scene
from benchmarks.trust.full_disk import fill, require_small
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.waiting import ASIDE_REF
from forge_tui.forge import Forge

_KINDS = ("deposit", "note", "task")
_AGENT = Actor.agent("trial", "1")


def _write(root: Path, kind: str) -> None:
    with scene.forge_at(root, actor=_AGENT) as forge:
        scene.WRITES[kind](forge)


def _aside(root: Path) -> str:
    return scene.git(root, "ls-tree", "-r", ASIDE_REF)


def _whole(template: Path, root: Path, kind: str) -> str:
    scene.copy(template, root, hooks=False)
    _write(root, kind)
    return _aside(root)


def _verdict(root: Path, template: Path, whole: str) -> str:
    """With no command of ours in between, the user's Git must work, and then the next agent's write."""
    found = _aside(root)
    if found not in (whole, _aside(template)):
        raise scene.Broken("half a change is aside")
    if scene.stored(root) != scene.stored(template) or scene.users_work(root) != scene.users_work(template):
        raise scene.Broken("the worktree or the index has changed")
    scene.git(root, "commit", "--quiet", "--message=The user's own")
    with scene.forge_at(root, 900, _AGENT) as forge:
        forge.note("The next write")
    scene.git(root, "fsck", "--strict", "--no-dangling")
    return "whole" if found == whole else "absent"


def _was_killed(root: Path, kind: str, delay: float) -> bool:
    """The clock starts when Git is told to write the ref. Git is killed too."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL

    def watch(event: str, args: tuple[object, ...]) -> None:
        if event == "subprocess.Popen" and "fast-import" in str(args[1]):
            threading.Timer(delay, os.killpg, (os.getpid(), signal.SIGKILL)).start()

    try:
        os.setsid()
        sys.addaudithook(watch)
        _write(root, kind)
    finally:
        os._exit(0)


def _kills(template: Path, root: Path, kills: int, tell: Callable[[str], None]) -> None:
    chance, wholes = random.Random(1), {kind: _whole(template, root, kind) for kind in _KINDS}
    done = 0
    for kind in itertools.islice(itertools.cycle(_KINDS), kills * 20):
        scene.copy(template, root, hooks=False)
        if done < kills and _was_killed(root, kind, chance.random() ** 2 * 0.03):
            time.sleep(0.02)  # For the killed Git to be gone.
            tell(f"kills after which the change is {_verdict(root, template, wholes[kind])}")
            done += 1
        if done == kills:
            return
    raise scene.Broken(f"only {done} writes could be killed")


def _full_disk(template: Path, disk: Path, tell: Callable[[str], None]) -> None:
    root, filler = disk / "shop", disk / "filler"
    for kind in _KINDS:
        whole = _whole(template, root, kind)
        for free_blocks in itertools.count():
            scene.copy(template, root, hooks=False)
            fill(filler, free_blocks)
            try:
                _write(root, kind)
                said = "done"
            except ForgeError as error:
                said = "refused" if "space" in str(error) else f"refused with no word of space ({error})"
            filler.unlink()
            if (said, found := _verdict(root, template, whole)) not in (("done", "whole"), ("refused", "absent")):
                raise scene.Broken(f"with {free_blocks} free blocks a {kind} was {said}, and the change is {found}")
            tell(f"writes on a full disk that were {said}")
            if said == "done":
                break


def _writer(root: Path, writer: int, writes: int) -> None:
    with closing(Forge(root, _AGENT)) as forge:
        for number in range(writes):
            mark = f"mark_{writer}_{number}_end"
            forge.note(mark) if number % 2 else forge.deposit(scene.deposit(mark))


def _crowd(template: Path, root: Path, writers: int, writes: int, tell: Callable[[str], None]) -> None:
    scene.copy(template, root, hooks=False)
    second = root.with_name("second")
    scene.git(root, "worktree", "add", "--quiet", str(second))
    with ProcessPoolExecutor(writers) as pool:
        jobs = [pool.submit(_writer, (root, second)[writer % 2], writer, writes) for writer in range(writers)]
        while not all(job.done() for job in jobs):  # No agent's write may ever make this fail.
            scene.git(root, "commit", "--quiet", "--allow-empty", "--message=The user's own")
            tell("commits of the user's among the writers")
            time.sleep(0.2)
    for job in jobs:
        job.result()
    for words in (f"worktree remove --force {second}", "clean -fdxq", "gc --quiet --prune=now"):
        scene.git(root, *words.split())
    marks = set(scene.git(root, "grep", "-ohE", "mark_[0-9]+_[0-9]+_end", ASIDE_REF).split())
    for _ in marks:
        tell("writes aside, after the worktree is removed and `git gc`")
    if len(marks) != writers * writes:
        raise scene.Broken(f"{writers * writes - len(marks)} writes are lost")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--writers", type=int, default=64)
    parser.add_argument("--writes", type=int, default=4)
    parser.add_argument("--disk", metavar="FOLDER", type=Path)
    args, counts, faults = parser.parse_args(), Counter[str](), list[str]()

    def tell(what: str) -> None:
        counts[what] += 1

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene.isolate(folder)
        template, root = folder / "template/shop", folder / "shop"
        scene.build(template)
        with scene.forge_at(template, 100, _AGENT) as forge:
            forge.note("This is aside already")
        try:
            _kills(template, root, args.kills, tell)
            if args.disk:
                require_small(parser, args.disk)
                _full_disk(template, args.disk.resolve(), tell)
            _crowd(template, root, args.writers, args.writes, tell)
        except (scene.Broken, ForgeError) as error:
            faults.append(str(error))
    return scene.report(counts, faults)


if __name__ == "__main__":
    sys.exit(main())
