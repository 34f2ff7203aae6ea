"""The lines around the tabs: their names, the latest commit, and the keys that can be used now."""

from collections.abc import Callable

from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.core.layout import CONFLICTS, INBOX, TASKS
from forge_tui.core.model.views.upkeep_views import StatusPart
from forge_tui.screens.keys.selection import doubts_on, kinds_in
from forge_tui.screens.keys.table import ACTIONS, obstacle_to
from forge_tui.screens.session import Session
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.screens.tabs.tab import Tab
from forge_tui.screens.trail import TabLabel
from forge_tui.widgets.bar import Parts, key_hint
from forge_tui.widgets.look import Look, short_count, text_of

TABS: dict[TabLabel, Callable[[Session], int]] = {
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
_COUNTED_ABOVE = ("inbox", "conflicts", "due")
_BRIEFLY = {
    "merges": ("stopped merge", ""),
    "unreadable": ("unreadable file", ""),
    "behind": ("document", "ahead"),
    "unfollowed": ("folder", "not followed"),
    "newcomers": ("source", "to import"),
    "retired": ("retired record", "still in force"),
    "inbox": ("candidate", ""),
    "unshared": ("", "to share"),
    "stuck": ("clashing edit", ""),
    "settings": ("setting", "to choose"),
    "agents": ("agent", "to upgrade"),
    "conflicts": ("conflict", ""),
    "disputed": ("item", "both accepted and rejected"),
    "uncommitted": ("file", "to commit"),
}
_ENTER = {"Tour": "read on", "Files": "open"}


def top_bar(deck: TabDeck, look: Look, width: int) -> Parts:
    tabs = []
    for number, (name, waiting) in enumerate(TABS.items(), 1):
        count = waiting(deck.session)
        label = f"{number} {name} {short_count(count)}" if count else f"{number} {name}"
        is_open = name == ("Map" if deck.tab.LABEL in _VIEWS else deck.tab.LABEL)
        text = text_of((f"[{label}]", look.heading)) if is_open else text_of(f" {label} ")
        tabs.append((text + " " if width >= 100 else text, f"open({name!r})"))
    lead = text_of((" Forge Memory  " if width >= 110 else " ", look.strong), (deck.session.heading, look.muted))
    lead.truncate(max(0, width - sum(text.cell_len for text, _ in tabs) - 1), overflow="ellipsis", pad=True)
    return [(lead + " ", ""), *tabs]


def status_bar(deck: TabDeck, look: Look, width: int) -> Parts:
    session, marks = deck.session, deck.tab.list.marks
    action = ""
    if session.writing:
        line = text_of((" Saving…", look.muted))
    elif marks:
        line = _selected(deck.tab, look)
    elif deck.tab.is_loose:
        line = text_of((" No exact match. These are loose ones, from the text and similar words.", look.warning))
    elif session.links.progress:
        line = text_of((f" {session.links.progress}", look.accent))
    elif session.read_only:
        line = text_of((" read-only", look.muted))
    elif session.status:
        line = text_of((" ✓ ", look.good), (session.status, look.muted))
    else:
        line, action = _what_waits(session, look), "do('status')"
    views = _views(deck, look) if deck.tab.LABEL in _VIEWS and not (marks or deck.tab.is_loose) else []
    line.truncate(max(0, width - sum(text.cell_len for text, _ in views)), overflow="ellipsis", pad=True)
    return [(line, action), *views]


def _selected(tab: Tab, look: Look) -> Text:
    rows = tab.selection
    doubts = doubts_on(tab, rows)
    return text_of(
        (f" {len(rows)} selected", look.heading),
        (doubts and f" ({doubts})", look.warning),
        (f": {kinds_in(tab, rows)}.", look.accent),
        (" The next key acts on all; Escape clears.", look.muted),
    )


def _what_waits(session: Session, look: Look) -> Text:
    """The status in a line. What the tabs count comes last, as it is the first to be cut off."""
    parts = sorted(session.waiting.values(), key=lambda part: part["name"] in _COUNTED_ABOVE)
    words = [_in_brief(part) for part in parts]
    if not words:
        return Text()
    tone = look.muted if parts[0]["name"] in _COUNTED_ABOVE else look.warning
    return text_of(" ", (session.keys["status"], look.heading), (f" {', '.join(words)}", tone))


def _in_brief(part: StatusPart) -> str:
    if not part["count"]:
        return "documents not checked"
    noun, state = _BRIEFLY.get(part["name"], ("", part["name"]))
    return f"{plural(part['count'], noun) if noun else part['count']} {state}".rstrip()


def _views(deck: TabDeck, look: Look) -> Parts:
    parts = []
    for view in _VIEWS:
        key, name = deck.session.keys.get(view.lower(), "1"), view.lower()
        hint = text_of((f"[{key} {name}]", look.heading)) if view == deck.tab.LABEL else key_hint(key, name, look)
        parts.append((hint, f"open({view!r})"))
    return parts


def footer(deck: TabDeck, look: Look, width: int) -> Parts:
    label = deck.tab.LABEL
    offered = [
        name for name, action in ACTIONS.items() if label in action.footer.split() and not obstacle_to(name, deck)
    ]
    if "catch up" in offered:  # It must not be among those that a narrow screen drops.
        offered.sort(key=lambda name: name != "catch up")
    if deck.tab.current and not deck.session.links.of(deck.tab.current.path) and "anchor" in offered:
        offered.remove("anchor")
    parts = [(key_hint(deck.session.keys[name], name, look), f"do({name!r})") for name in (*offered, "help")]
    if label in _ENTER:
        parts.insert(0, (key_hint("enter", _ENTER[label], look), "choose"))
    while len(parts) > 1 and sum(text.cell_len for text, _ in parts) > width:
        del parts[-2]  # The last is the help, which stays.
    return parts
