"""Replay a repository's history with items anchored to its code, and count how often they fall due."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from difflib import unified_diff
from pathlib import Path, PurePosixPath
from random import Random
from typing import NamedTuple

from benchmarks.history import scratch_copy, steps
from benchmarks.processes import Failed
from benchmarks.store import write_files
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.forge import Forge
from forge_tui.index.syntax import prints_of

SHARES = {"symbol": 0.1, "file": 0.3, "folder": 1.0}
"""How many of each kind of anchor get an item."""
_REASONS = ("changed", "moved", "missing")
_COLUMNS = ("items", "item-commits", "naive", "due", *_REASONS, "due, not naive")


class Anchor(NamedTuple):
    kind: str
    path: str
    symbol: str = ""


class Case(NamedTuple):
    commit: str
    kind: str
    details: str
    diff: list[str]


class Replay(NamedTuple):
    commits: int
    counts: dict[str, Counter[str]]
    cases: list[Case]


def replay(repository: Path, folder: Path, seed: int, shares: dict[str, float] = SHARES) -> Replay:
    git, commits = scratch_copy(repository, folder), 0
    root, counts, cases = git.location.root, {kind: Counter[str]() for kind in shares}, list[Case]()
    kinds, seen = dict[str, str](), set[Anchor]()
    write_files(root, {CONFIG: "format = 1\n[git]\ncommit = false\n"})
    with closing(Forge(root, Actor.human("Replay"))) as forge:
        for label, touched in steps(git):
            commits += 1
            due = {item["id"]: item for item in forge.due()["items"]}
            for item in forge.items(status="active")["items"]:
                kind, path = kinds[item["id"]], item["related_files"][0].rstrip("/")
                is_touched = any(f"{other}/".startswith(f"{path}/") for other in touched)
                counts[kind].update({"item-commits": 1, "naive": int(is_touched)})
                if found := due.get(item["id"]):
                    counts[kind].update(["due", *_reasons(found)])
                    if not is_touched:
                        counts[kind]["due, not naive"] += 1
                    cases.append(_case(forge, label, kind, found))
            _tend(forge, list(due.values()))
            # Code that an item has followed to a new name is not new.
            for item in forge.items(status="active")["items"] if due else ():
                seen.add(Anchor(kinds[item["id"]], item["related_files"][0], *item["symbols"]))
            for anchor in sorted(set(_anchors(root, touched)) - seen):
                seen.add(anchor)
                # A draw of its own, so that later commits leave the earlier sample as it was.
                if Random(f"{seed} {anchor}").random() < shares[anchor.kind] and (added := _add(forge, anchor)):
                    kinds[added] = anchor.kind
                    counts[anchor.kind]["items"] += 1
    return Replay(commits, counts, cases)


def _anchors(root: Path, paths: list[str]) -> Iterator[Anchor]:
    """Only source files with a grammar, and their folders: documents would swamp the sample."""
    for path in paths:
        file = root / path
        if file.is_file() and not file.is_symlink() and (prints := prints_of(path, file.read_bytes())):
            yield Anchor("file", path)
            yield from (Anchor("symbol", path, name) for name in prints if name)
            yield from (Anchor("folder", f"{folder}/") for folder in PurePosixPath(path).parents[:-1])


def _add(forge: Forge, anchor: Anchor) -> str | None:
    fields = {"related_files": [anchor.path], "symbols": [anchor.symbol] if anchor.symbol else []}
    front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    text = f"---\n{front}---\n# About one {anchor.kind}\n\n## Responsibilities\n\nIt does one job.\n"
    try:
        return str(forge.new("model", text, accept=True)["ids"][0])
    except ForgeError as error:  # A name may look like a secret.
        print(f"No item for {anchor.symbol} in {anchor.path}: {error}", file=sys.stderr)
        return None


def _reasons(item: DueItem) -> set[str]:
    return {entry["kind"] for entry in item["reasons"]}


def _tend(forge: Forge, due: list[DueItem]) -> None:
    """Empty the queue as a person would, so that no change is counted twice."""
    if any("moved" in _reasons(item) for item in due):
        forge.reanchor()
    if gone := [item["id"] for item in due if "missing" in _reasons(item)]:
        forge.move("archive", gone, "its code is gone")
    if rest := [item["id"] for item in due if item["id"] not in gone]:
        forge.review(rest)


def _case(forge: Forge, commit: str, kind: str, item: DueItem) -> Case:
    diff = [
        line
        for code in (forge.drift(item) if kind != "folder" else ())
        for line in list(unified_diff((code["then"] or "").split("\n"), code["now"].split("\n"), n=1, lineterm=""))[2:]
    ]
    return Case(commit, kind, "; ".join(entry["detail"] for entry in item["reasons"]), diff)


def table(result: Replay) -> str:
    counts = result.counts | {"all": sum(result.counts.values(), Counter[str]())}
    lines = [["anchor", *_COLUMNS], ["---"] * (len(_COLUMNS) + 1)]
    lines += [[kind, *(f"{counted[name]:,}" for name in _COLUMNS)] for kind, counted in counts.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("repository", type=Path, metavar="REPO", help="a local Git repository; it is only read")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print N of the due cases, with their diffs")
    parser.add_argument("--seed", type=int, default=1, help="for the anchors and the cases (1)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="forge-replay-") as folder:
        result = replay(args.repository.resolve(), Path(folder).resolve(), args.seed)
    shown = Random(args.seed).sample(result.cases, max(0, min(args.show, len(result.cases))))
    for number, case in enumerate(shown, 1):
        print(f"## {number}. {case.kind}: {case.details}", case.commit, *case.diff, "", sep="\n")
    print(f"{result.commits} commits. Naive: a commit touched the anchored file or folder.\n\n{table(result)}")


if __name__ == "__main__":
    try:
        main()
    except (Failed, ForgeError) as error:
        sys.exit(str(error))
