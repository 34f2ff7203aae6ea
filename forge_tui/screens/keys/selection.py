"""What a key is about to act on, in words."""

from collections import Counter

from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.index.catalog import Row
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.look import look_of, text_of

_TITLES, _LINE = 7, 72


def named(rows: list[Row]) -> str:
    return f"{rows[0].id} {rows[0].title}" if len(rows) == 1 else plural(len(rows), "item")


def doubts_on(tab: Tab, rows: list[Row]) -> str:
    """Why these may not be what the person thinks they have selected."""
    listed = {entry.key for entry in tab.list.entries}
    unlisted = sum(row.path not in listed for row in rows) if tab.list.marks else 0
    counts = {"matched only loosely": tab.loose_among(rows), "not in the list now": unlisted}
    return ", ".join(f"{count} {words}" for words, count in counts.items() if count)


def _rarest_first(tab: Tab, rows: list[Row]) -> dict[str, int]:
    """The odd one out is what must be seen, and a line is cut at its end."""
    return dict(reversed(Counter(map(tab.kind_of, rows)).most_common()))


def kinds_in(tab: Tab, rows: list[Row]) -> str:
    return ", ".join(f"{kind} {count}" for kind, count in _rarest_first(tab, rows).items())


def preview_of(tab: Tab, rows: list[Row]) -> Text:
    """For a dialog. One item needs none, as the title names it."""
    if len(rows) == 1:
        return Text()
    look, counts = look_of(tab.app), _rarest_first(tab, rows)
    lines = [text_of((kinds_in(tab, rows), look.strong))]
    if doubts := doubts_on(tab, rows):
        lines.append(text_of((doubts, look.warning)))
    for row in sorted(rows, key=lambda row: counts[tab.kind_of(row)])[:_TITLES]:
        lines.append(text_of((f"{row.id} ", look.accent), row.title))
        lines[-1].truncate(_LINE, overflow="ellipsis")
    if len(rows) > _TITLES:
        lines.append(Text(f"and {len(rows) - _TITLES} more", look.muted))
    return Text("\n").join(lines)
