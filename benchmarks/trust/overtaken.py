"""Reads take no lock. Change the files under each kind of read while it runs, and see that it answers or refuses.

Just before a random share of a read's steps (a file or folder opened, or a program started), one file of the sample
project is edited, removed or put back, or the branch moves by one commit. A seed gives the same trial each time.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.trust import scene
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFIG
from forge_tui.demo.build import build_demo
from forge_tui.forge import Forge

_STEPS = ("open", "os.scandir", "os.listdir", "subprocess.Popen")
_BRANCH = ".git/refs/heads/main"
_TASK, _FILE = "retry a failed webhook", "src/payments/webhooks.py"


def _each(area: str, read: Callable[[Forge, str], object]) -> Callable[[Forge], object]:
    return lambda forge: [read(forge, row.path) for row in forge.listing([area]).rows[:4]]


READS: dict[str, Callable[[Forge], object]] = {
    "status": Forge.status,
    "due": lambda forge: [forge.drift(item) for item in forge.due()["items"]],
    "check": lambda forge: forge.check("HEAD~6"),
    "health": Forge.health,
    "recall": lambda forge: forge.recall(_TASK, [_FILE]),
    "search": lambda forge: forge.search(_TASK),
    "context": lambda forge: forge.context(_TASK, [_FILE]),
    "briefing": lambda forge: (forge.briefing(), forge.knowledge_on([_FILE], in_full=True)),
    "map": lambda forge: (forge.map(), forge.code_modules(), forge.file_tree()),
    "why": lambda forge: forge.why(_FILE, 3),
    "tour": Forge.tour,
    "history": Forge.history,
    "digest": lambda forge: (forge.digest(), forge.tasks(), forge.rules()),
    "chores": lambda forge: (forge.chores(lease=False), forge.chore_batch()),
    "discover": lambda forge: (forge.discover(), forge.behind()),
    "branch": lambda forge: forge.branch("HEAD~6"),
    "inbox": lambda forge: (forge.inbox(), forge.waiting_elsewhere(), forge.conflicts(), forge.unmerged()),
    "show": _each("knowledge", lambda forge, path: (forge.show(path), forge.links(path), forge.places(path))),
    "versions": _each("knowledge", lambda forge, path: (forge.versions(path), forge.editable(path))),
    "dossier": _each("inbox", Forge.dossier),
    "conflict": _each("conflicts", lambda forge, path: (forge.conflict(path), forge.merge_draft(path))),
}


class Meddler:
    """Stands for the other processes: an editor, Git, and another forge-memory."""

    def __init__(self, root: Path) -> None:
        self._root, self._chance, self._share = root, random.Random(), 0.0
        files = scene.git(root, "ls-files").splitlines()
        self._first = {path: (root / path).read_bytes() for path in files if path != CONFIG}
        self._commits = scene.git(root, "rev-parse", "HEAD", "HEAD~1").split()
        self._touched: set[str] = set()
        sys.addaudithook(self._at_step)

    @contextmanager
    def at_work(self, seed: str) -> Iterator[None]:
        self._chance.seed(seed)
        self._share = self._chance.choice((0.02, 0.1, 0.5))
        try:
            yield
        finally:
            self._share = 0
            (self._root / _BRANCH).write_text(f"{self._commits[0]}\n")
            while self._touched:
                self._put(path := self._touched.pop(), self._first[path])

    def _at_step(self, event: str, args: tuple[object, ...]) -> None:
        if self._share and event in _STEPS and not str(args[0]).endswith(".pyc"):
            share, self._share = self._share, 0  # Its own steps do not count.
            if self._chance.random() < share:
                self._meddle(os.path.relpath(str(args[0]), self._root))
            self._share = share

    def _meddle(self, opened: str) -> None:
        """What is about to be opened is the likeliest to be missed."""
        inside = [path for path in self._first if path == opened or path.startswith(f"{opened}/")]
        path = self._chance.choice(inside or [*self._first])
        how = self._chance.choice(("edit", "remove", "remove its folder", "put back", "move the branch"))
        if how == "move the branch":
            (self._root / _BRANCH).write_text(f"{self._chance.choice(self._commits)}\n")
        elif how == "remove its folder" and path.count("/") > 1:
            folder = path.rpartition("/")[0]
            self._touched.update(other for other in self._first if other.startswith(f"{folder}/"))
            shutil.rmtree(self._root / folder, ignore_errors=True)
        elif how == "remove":
            self._touched.add(path)
            (self._root / path).unlink(missing_ok=True)
        else:
            self._touched.add(path)
            self._put(path, self._first[path] + (b"\n# Edited\n" if how == "edit" else b""))

    def _put(self, path: str, data: bytes) -> None:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        (self._root / path).write_bytes(data)


def run(folder: Path, reads: list[str], rounds: int, seed: int) -> tuple[Counter[str], list[str]]:
    scene.isolate(folder)
    root = build_demo(folder / "shop", lambda: scene.NOW)
    meddler, counts, faults = Meddler(root), Counter[str](), dict[str, str]()
    for number in range(seed, seed + rounds):
        for name in reads:
            try:
                with scene.forge_at(root) as forge, meddler.at_work(f"{number}{name}"):
                    READS[name](forge)
                counts["reads that answered"] += 1
            except ForgeError:
                counts["reads that refused, with a reason"] += 1
            except Exception as error:
                ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "forge_tui" in frame.filename]
                place = f"{ours[-1].filename}:{ours[-1].lineno}" if ours else ""
                faults.setdefault(place, f"{name}, seed {number}: {error!r} at {place}")
    return counts, [*faults.values()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reads", nargs="+", choices=READS, default=[*READS])
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return scene.report(*run(Path(folder), args.reads, args.rounds, args.seed))


if __name__ == "__main__":
    sys.exit(main())
