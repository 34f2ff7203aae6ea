"""Two texts as runs of lines that are the same, and hunks that differ."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel


class Run(NamedTuple):
    hunk: int | None
    """Its number among the hunks, from 0. None where both texts are the same."""
    old: range
    new: range


def lines_of(text: str) -> list[str]:
    return text.rstrip("\n").split("\n")


def runs(old: list[str], new: list[str]) -> Iterator[Run]:
    count = 0
    for is_same, group in groupby(Indel.opcodes(old, new), key=lambda code: code.tag == "equal"):
        codes = list(group)
        spans = range(codes[0].src_start, codes[-1].src_end), range(codes[0].dest_start, codes[-1].dest_end)
        yield Run(None if is_same else count, *spans)
        if not is_same:
            count += 1


def without_hunks(old_text: str, new_text: str, dropped: Collection[int]) -> str:
    old, new = lines_of(old_text), lines_of(new_text)
    kept = (
        [old[at] for at in run.old] if run.hunk in dropped else [new[at] for at in run.new] for run in runs(old, new)
    )
    return "".join(f"{line}\n" for lines in kept for line in lines)
