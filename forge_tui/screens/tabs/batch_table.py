"""A batch of answers to chores, as a table of before and after."""

from collections.abc import Collection, Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from forge_tui.core.model.views.chore_views import BatchRow
from forge_tui.widgets.diff import HUNK_CURSOR
from forge_tui.widgets.look import Look, text_of

_SIDE_BY_SIDE, _KEY_WIDTH = 70, 8
_LABELS = {"related_files": "files"}


def batch_table(
    rows: Sequence[BatchRow], current: int, dropped: Collection[str], look: Look, width: int
) -> Iterator[RenderableType]:
    is_wide = width >= _SIDE_BY_SIDE
    if is_wide:
        heads = _grid(is_wide)
        heads.add_row("", Text("before", look.heading), Text("after", look.heading))
        yield heads
    for at, row in enumerate(rows):
        is_dropped = row["path"] in dropped
        line = text_of(
            (f"{HUNK_CURSOR if at == current else ' '} ", look.heading),
            ("dropped " if is_dropped else "", look.bad),
            (f"{row['about']} ", look.accent),
            (row["title"], look.faint if is_dropped else look.strong),
        )
        line.truncate(width, overflow="ellipsis")
        yield line
        if not is_dropped:
            yield from (text_of((f"  ! {flag}", look.bad)) for flag in row["flags"])
            yield _differences(row, is_wide, look)
        yield Text()


def _grid(is_wide: bool) -> Table:
    table = Table.grid(padding=(0, 2 if is_wide else 1), expand=True)
    table.add_column(width=_KEY_WIDTH + 2, no_wrap=True)
    for ratio in (2, 3) if is_wide else (1,):
        table.add_column(ratio=ratio, overflow="fold")
    return table


def _differences(row: BatchRow, is_wide: bool, look: Look) -> Table:
    table = _grid(is_wide)
    for entry in row["differences"]:
        key = Text(f"  {_LABELS.get(entry['key'], entry['key'])}", look.muted)
        before, after = text_of((entry["before"], look.muted)), text_of((entry["after"], look.good))
        if is_wide:
            table.add_row(key, before, after)
        elif entry["before"]:
            table.add_row(key, text_of(("− ", look.muted)) + before)
            table.add_row("", text_of(("+ ", look.good)) + after)
        else:
            table.add_row(key, text_of(("+ ", look.good)) + after)
    return table
