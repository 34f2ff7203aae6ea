"""The lines around the tabs: their names, the latest commit, and the keys that can be used now."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from forge_tui.core.layout import CONFLICTS, INBOX, TASKS
from forge_tui.screens.keys.table import ACTIONS
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import Parts, key_hint
from forge_tui.widgets.look import Look, text_of

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench

TABS: dict[str, Callable[[Session], int]] = {
    "Map": lambda session: 0,
    "Inbox": lambda session: len(session.rows(INBOX)),
    "Conflicts": lambda session: sum(row.status == "open" for row in session.rows(CONFLICTS)),
    "Due": lambda session: len(session.due),
    "Journal": lambda session: sum(row.status == "open" for row in session.rows(TASKS)),
    "Health": lambda session: 0,
}
"""Each with how many things wait there."""
_VIEWS = ("Map", "Timeline", "Files", "Tour")
"""These share the first tab."""
_ENTER = {"Tour": "read on", "Files": "open"}


def top_bar(bench: "Workbench", look: Look, width: int) -> Parts:
    tabs = []
    for number, (name, waiting) in enumerate(TABS.items(), 1):
        count = waiting(bench.session)
        label = f"{number} {name}" + (f" {count if count < 1000 else f'{count // 1000}k'}" if count else "")
        is_open = name == ("Map" if bench.tab.LABEL in _VIEWS else bench.tab.LABEL)
        text = text_of((f"[{label}]", look.heading)) if is_open else text_of(f" {label} ")
        tabs.append((text + " " * (width >= 100), f"open({name!r})"))
    lead = text_of((" Forge Memory  " if width >= 110 else " ", look.strong), (bench.session.heading, look.muted))
    lead.truncate(max(0, width - sum(text.cell_len for text, _ in tabs) - 1), overflow="ellipsis", pad=True)
    return [(lead + " ", ""), *tabs]


def status_bar(bench: "Workbench", look: Look, width: int) -> Parts:
    session, marks = bench.session, bench.tab.list.marks
    if session.writing:
        line = text_of((" Saving…", look.muted))
    elif marks:
        line = text_of((f" {len(marks)} selected. The next key acts on all; Escape clears.", look.accent))
    elif session.read_only:
        line = text_of((" read-only", look.muted))
    else:
        line = text_of((" ✓ ", look.good), (session.status, look.muted)) if session.status else Text()
    views = _views(bench, look) if bench.tab.LABEL in _VIEWS and not marks else []
    line.truncate(max(0, width - sum(text.cell_len for text, _ in views)), overflow="ellipsis", pad=True)
    return [(line, ""), *views]


def _views(bench: "Workbench", look: Look) -> Parts:
    parts = []
    for view in _VIEWS:
        key, name = bench.session.keys.get(view.lower(), "1"), view.lower()
        hint = text_of((f"[{key} {name}]", look.heading)) if view == bench.tab.LABEL else key_hint(key, name, look)
        parts.append((hint, f"open({view!r})"))
    return parts


def footer(bench: "Workbench", look: Look, width: int) -> Parts:
    label = bench.tab.LABEL
    offered = [name for name, action in ACTIONS.items() if label in action.footer.split() and not bench.obstacle(name)]
    parts = [(key_hint(bench.session.keys[name], name, look), f"do({name!r})") for name in (*offered, "help")]
    if label in _ENTER:
        parts.insert(0, (key_hint("enter", _ENTER[label], look), "choose"))
    while len(parts) > 1 and sum(text.cell_len for text, _ in parts) > width:
        del parts[-2]
    return parts
