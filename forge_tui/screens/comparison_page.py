"""A new candidate beside one of its neighbours, each led by the sentences in which they come nearest."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from forge_tui.core.model.views.deposit_views import NearItem
from forge_tui.index.terms import terms
from forge_tui.widgets.bar import action_hint
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page, lines_of

VERDICTS = ("same", "adds", "replaces", "contradicts", "unrelated")
_SIDE_BY_SIDE = 84
_GUTTER = " │ "


class Comparison(NamedTuple):
    candidate: Page
    claim: str
    near: NearItem
    neighbour: Page
    place: str
    """Which of the neighbours this is, such as `1 of 3`."""
    judged: str


def comparison_page(shown: Comparison, keys: Mapping[str, str], look: Look, width: int) -> Iterator[RenderableType]:
    near = shown.near
    ours = list(dict.fromkeys(text.rstrip(".") for text in (shown.claim, *near["matching"])))[:2]
    theirs = list(dict.fromkeys(text.rstrip(".") for text in (*near["sentences"], near["summary"])))[:2]
    shared = set(terms(" ".join(ours))) & set(terms(" ".join(theirs)))
    state = ", ".join(filter(None, [near["status"] if near["status"] != "active" else "", shown.judged]))
    heading = text_of((f"Near, {shown.place}: {near['id']}", look.heading), (state and f" ({state})", look.warning))
    hints = [action_hint(name, keys[name], name, look) for name in (*VERDICTS, "neighbour")]
    if width < _SIDE_BY_SIDE:
        yield from (Text().join(hints[:4]), Text().join(hints[4:]))  # First, as long sentences fill a small pane.
        yield from (_quoted(ours[:1], shared, look), heading + text_of(f" {near['title']}"))
        yield _quoted(theirs, shared, look)
        yield Text("─" * width, look.faint)
        yield from shown.candidate(look, width)
        return
    half = (width - len(_GUTTER)) // 2
    yield from _columns([text_of(("Candidate", look.heading))], [heading], look, half)
    yield from _columns([_quoted(ours, shared, look)], [_quoted(theirs, shared, look)], look, half)
    yield from (Text().join(hints), Text("─" * width, look.faint))
    yield from _columns(shown.candidate(look, half), shown.neighbour(look, half), look, half)


def _quoted(sentences: list[str], shared: set[str], look: Look) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style=look.accent)
    table.add_column(overflow="fold")
    for sentence in sentences:
        text = text_of(sentence)
        for word in re.finditer(r"\w+", text.plain):
            if shared.intersection(terms(word[0])):
                text.stylize(look.strong + look.code, *word.span())
        table.add_row("»", text)
    return table


def _columns(
    left: Iterable[RenderableType], right: Iterable[RenderableType], look: Look, width: int
) -> Iterator[Segments]:
    """Line by line, so that a long document is drawn only as far as it is read."""
    for first, second in zip_longest(
        lines_of(left, look, width), lines_of(right, look, width), fillvalue=list[Segment]()
    ):
        gutter = Segment(_GUTTER, look.faint)
        yield Segments([*Segment.adjust_line_length(first, width), gutter, *second, Segment.line()])
