"""Sources to tick, each with its count and some of its titles under it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events

from forge_tui.core.model.views.import_views import Found
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.row_list import RowList

_MOST_TITLES = 3


class _Line(NamedTuple):
    source: Found
    title: str | None = None
    """None on the source's own line, where the cursor stops."""


class SourceList(RowList[_Line]):
    def __init__(self) -> None:
        super().__init__(lambda line: f"{line.source.key} {line.title}", self._draw)
        self.sources: Sequence[Found] = ()
        self._ticked: set[str] = set()

    @property
    def ticked(self) -> list[Found]:
        return [source for source in self.sources if source.key in self._ticked]

    def offer(self, sources: Sequence[Found]) -> None:
        self.sources, self._ticked = sources, {source.key for source in sources if source.ticked}
        self.on_resize()

    def on_resize(self) -> None:
        titles = max(1, min(_MOST_TITLES, self.size.height // max(1, len(self.sources)) - 1))
        self.fill([_Line(source, title) for source in self.sources for title in (None, *source.sample[:titles])])

    def action_step(self, step: int) -> None:
        if self.current:
            at = self.sources.index(self.current.source) + step
            self._go_to(self.sources[max(0, min(at, len(self.sources) - 1))])

    def _go_to(self, source: Found) -> None:
        self.move_to(self.entries.index(_Line(source)))

    def clicked(self, position: int, event: events.Click) -> None:
        self._go_to(self.entries[position].source)
        if event.chain == 1:
            self.tick()

    def tick(self) -> None:
        if self.current:
            self._ticked ^= {self.current.source.key}
            self.move_to(self.position)

    def tick_all(self) -> None:
        every = {source.key for source in self.sources}
        self._ticked = set() if self._ticked == every else every
        self.move_to(self.position)

    def _draw(self, line: _Line, look: Look, width: int) -> Text:
        source, is_ticked = line.source, line.source.key in self._ticked
        if line.title is not None:
            return text_of((f"{'':9}· {line.title}", look.muted if is_ticked else look.faint))
        kind = re.sub(r"s\b", "", source.kind, count=1) if source.items == 1 else source.kind
        box = ("[x]", look.good + look.strong) if is_ticked else ("[ ]", look.muted)
        what = f"{source.items:>5} {kind}", look.heading if is_ticked else Style()
        return text_of(box, what, (f"  {source.label}", look.muted))
