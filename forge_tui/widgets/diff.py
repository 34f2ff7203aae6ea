"""Two texts compared: side by side where there is room, and unified where there is not.

Both sides are drawn as one row, so they cannot scroll apart.
"""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel
from rich.console import Console, OverflowMethod
from rich.style import Style
from rich.text import Text

from forge_tui.core.format.hunks import lines_of, runs
from forge_tui.core.format.text import CJK, plural, printable
from forge_tui.widgets.look import Look, text_of

SIDE_BY_SIDE_WIDTH = 80
HUNK_CURSOR = "▸"
_CONTEXT = 2
_ALIKE = 50
_LOOK_AHEAD = 12
_TOKEN = re.compile(rf"[{CJK}]|[^\W{CJK}]+|\s+|.")
_CONSOLE = Console(width=10_000)


class NumberedLine(NamedTuple):
    number: int
    text: str


class Pair(NamedTuple):
    old: NumberedLine | None
    new: NumberedLine | None
    hunk: int | None = None

    @property
    def is_same(self) -> bool:
        return self.hunk is None


def aligned(old_text: str, new_text: str) -> list[Pair]:
    old, new = (lines_of(text) if text else [] for text in (old_text, new_text))
    pairs: list[Pair] = []
    for run in runs(old, new):
        left, right = (
            [NumberedLine(at + 1, old[at]) for at in run.old],
            [NumberedLine(at + 1, new[at]) for at in run.new],
        )
        pairs += (
            map(Pair, left, right) if run.hunk is None else (p._replace(hunk=run.hunk) for p in _paired(left, right))
        )
    return pairs


class Choice(NamedTuple):
    """Which hunk the cursor is on, if any yet, and which are dropped."""

    current: int | None = None
    dropped: frozenset[int] = frozenset()


def _paired(old: list[NumberedLine], new: list[NumberedLine]) -> Iterator[Pair]:
    """Put a changed line beside the one that it most resembles."""
    waiting, at, heads = list[NumberedLine](), 0, [line.text[:300] for line in new]
    for line in old:
        near = heads[at : at + min(_LOOK_AHEAD + len(waiting), 50)]
        found = process.extractOne(line.text[:300], near, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        if not found:
            waiting.append(line)
            continue
        _text, _score, offset = found
        best = at + offset
        yield from (Pair(*pair) for pair in zip_longest(waiting, new[at:best]))
        yield Pair(line, new[best])
        waiting, at = [], best + 1
    yield from (Pair(*pair) for pair in zip_longest(waiting, new[at:]))


def marked(old: str, new: str, look: Look) -> tuple[Text, Text]:
    """Both texts, with the words in which they differ marked, unless that is nearly all of them."""
    left, right = (_TOKEN.findall(printable(text).expandtabs(4)) for text in (old, new))
    texts = Text(end=""), Text(end="")
    alike = fuzz.ratio(old[:2000], new[:2000]) >= _ALIKE
    for code in Indel.opcodes(left, right):
        differs = alike and code.tag != "equal"
        texts[0].append("".join(left[code.src_start : code.src_end]), look.removed_word if differs else None)
        texts[1].append("".join(right[code.dest_start : code.dest_end]), look.added_word if differs else None)
    return texts


def folded(pairs: list[Pair]) -> Iterator[Pair | int]:
    """The rows to show. A number stands for that many unchanged lines."""
    groups = [(is_same, list(run)) for is_same, run in groupby(pairs, key=lambda pair: pair.is_same)]
    for position, (is_same, run) in enumerate(groups):
        head = _CONTEXT if position > 0 else 0
        tail = _CONTEXT if position < len(groups) - 1 else 0
        if is_same and len(run) > head + tail + 1:
            yield from run[:head]
            yield len(run) - head - tail
            yield from run[len(run) - tail :]
        else:
            yield from run


def diff_rows(
    pairs: list[Pair], titles: tuple[str, str], look: Look, width: int, fold: bool = True, choice: Choice | None = None
) -> Iterator[Text]:
    beside = width >= SIDE_BY_SIDE_WIDTH
    column = (width - 1) // 2 if beside else width
    digits = len(str(len(pairs)))
    rule = Text("│", look.faint)
    old_title, new_title = text_of((f"- {titles[0]}", look.bad)), text_of((f"+ {titles[1]}", look.good))
    yield _fitted(old_title, column) + rule + _fitted(new_title, column) if beside else old_title + "  " + new_title
    hunks, hunk = len({pair.hunk for pair in pairs} - {None}), None
    for row in folded(pairs) if fold else pairs:
        if isinstance(row, int):
            yield Text(f" {plural(row, 'unchanged line')} ".center(width, "┄"), look.faint)
            continue
        is_dropped = bool(choice and row.hunk in choice.dropped)
        if choice and row.hunk not in (None, hunk) and (row.hunk == choice.current or is_dropped):
            hunk = row.hunk or 0
            label = f"{HUNK_CURSOR if hunk == choice.current else ' '} hunk {hunk + 1} of {hunks}"
            if is_dropped:
                label += ", dropped"
            yield Text(label, look.warning if is_dropped else look.heading)
        old, new = marked(row.old.text if row.old else "", row.new.text if row.new else "", look)
        if is_dropped:
            new.stylize(look.faint + Style(strike=True))
        left = _cell(row.old, old, " " if row.is_same else "-", look.removed, look, column, digits)
        right = _cell(row.new, new, " " if row.is_same else "+", look.added, look, column, digits)
        if beside:
            blank = Text(" " * column)
            yield from (Text.assemble(a, rule, b) for a, b in zip_longest(left, right, fillvalue=blank))
        else:
            yield from right if row.is_same else left + right


def _cell(
    line: NumberedLine | None, text: Text, sign: str, shade: Style, look: Look, width: int, digits: int
) -> list[Text]:
    if line is None:
        return []
    rows = []
    for at, part in enumerate(text.wrap(_CONSOLE, width - digits - 2, overflow="fold")):
        gutter = Text(f"{'' if at else line.number:>{digits}}", look.faint)
        row = Text.assemble(gutter, sign + " ", part, style=shade if sign != " " else "")
        rows.append(_fitted(row, width, "crop"))
    return rows


def _fitted(text: Text, width: int, overflow: OverflowMethod = "ellipsis") -> Text:
    text.truncate(width, overflow=overflow, pad=True)
    return text
