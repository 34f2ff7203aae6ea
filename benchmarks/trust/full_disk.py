"""Try each write on a disk with no free block, then with one, and so on until it succeeds.

It fills the file system that FOLDER is on, so that must be a small one of its own. On Linux:

    unshare -rm sh -c 'mount -t tmpfs -o size=4m none /mnt && python -m benchmarks.trust.full_disk /mnt'
"""

import argparse
import itertools
import os
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.trust import scene
from forge_tui.core.errors import ForgeError

_LARGEST_DISK = 64 << 20
_BLOCK = 4096


def fill(filler: Path, free_blocks: int) -> None:
    with filler.open("wb", buffering=0) as stream, suppress(OSError):
        while True:
            stream.write(bytes(16 * _BLOCK))
    os.truncate(filler, max(0, filler.stat().st_size - free_blocks * _BLOCK))


def _attempt(template: Path, disk: Path, kind: str, hooks: bool, free_blocks: int, whole: dict[str, bytes]) -> str:
    root, filler = disk / "shop", disk / "filler"
    scene.copy(template, root, hooks)
    for cache in root.glob(".git/forge/index-*"):  # It would be dropped, and make room.
        cache.unlink()
    fill(filler, free_blocks)
    try:
        try:
            with scene.forge_at(root) as forge:
                result = scene.WRITES[kind](forge)
            said = "left uncommitted" if any("uncommitted" in line for line in result["warnings"]) else "done"
        except ForgeError as error:
            if "space" not in str(error):
                raise scene.Broken(f"the refusal does not name the cause: {error}") from None
            said = "refused"
        scene.next_command(root, writes=False)
    finally:
        filler.unlink()
    found = scene.verdict(root, template, whole, ("inbox",) if said == "left uncommitted" else ())
    if (found == "absent") != (said == "refused"):
        raise scene.Broken(f"it was {said}, but the change is {found}")
    scene.next_command(root, writes=True)
    return said


def run(folder: Path, disk: Path, kinds: list[str], step: int) -> tuple[Counter[str], list[str]]:
    scene.isolate(folder)
    template = folder / "shop"
    scene.build(template)
    counts, faults = Counter[str](), list[str]()
    for number, kind in enumerate(kinds):
        hooks = number % 2 == 1
        scene.copy(template, disk / "shop", hooks)
        with scene.forge_at(disk / "shop") as forge:
            scene.WRITES[kind](forge)
        whole, room = scene.stored(disk / "shop"), shutil.disk_usage(disk).free // _BLOCK
        for free_blocks in itertools.takewhile(room.__gt__, itertools.count(0, step)):
            counts["attempts"] += 1
            try:
                said = _attempt(template, disk, kind, hooks, free_blocks, whole)
            except (scene.Broken, ForgeError) as error:
                faults.append(f"{kind} with {free_blocks} free blocks: {error}")
                continue
            counts[said] += 1
            if said == "done":
                break
    return counts, faults


def require_small(parser: argparse.ArgumentParser, disk: Path) -> None:
    if shutil.disk_usage(disk).total > _LARGEST_DISK or any(disk.iterdir()):
        parser.error("FOLDER must be empty, and on a file system of at most 64 MiB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("disk", metavar="FOLDER", type=Path)
    parser.add_argument("--writes", nargs="+", choices=scene.WRITES, default=list(scene.WRITES))
    parser.add_argument("--step", type=int, default=1, help="blocks between two levels")
    args = parser.parse_args()
    require_small(parser, args.disk)
    with tempfile.TemporaryDirectory() as folder:
        return scene.report(*run(Path(folder), args.disk.resolve(), args.writes, args.step))


if __name__ == "__main__":
    sys.exit(main())
