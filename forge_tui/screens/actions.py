"""The one table of actions. It drives the keys, the footer, the help, the palette and the key reference in the docs."""

from collections.abc import Callable
from typing import NamedTuple

from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, RULES
from forge_tui.core.lifecycle import MOVES, moves_from
from forge_tui.screens import handlers, rulings
from forge_tui.screens.handlers import Handler
from forge_tui.screens.tab import Tab

Obstacle = Callable[[Tab], str]
"""Why an action cannot be taken now, or "" if it can."""


class Action(NamedTuple):
    key: str
    label: str
    help: str
    run: Handler
    obstacle: Obstacle = lambda tab: ""
    footer: str = ""
    """The tabs whose footer offers it, while it can be taken."""


def _needs_row(tab: Tab) -> str:
    if CONFLICTS in tab.AREAS:
        return "That key acts on items, in the Map and the Inbox."
    return "" if tab.selection else "Put the cursor on an item first."


def _needs_file(tab: Tab) -> str:
    return "" if tab.list.current and tab.list.current.problem else _needs_row(tab)


def _allows(move: str) -> Obstacle:
    def obstacle(tab: Tab) -> str:
        for row in tab.selection:
            if row.area not in (INBOX, KNOWLEDGE):
                break
            if row.area == INBOX and move != "accept":
                return f"{row.id} is a candidate. Accept or reject it first."
            rechecks = move == "review" and row.status == "graduated"
            if row.area != INBOX and row.status not in MOVES[move].sources and not rechecks:
                return f"{row.id} is {row.status}. From there you can: {', '.join(moves_from(row.status))}."
        return _needs_row(tab)

    return obstacle


def _one_to_supersede(tab: Tab) -> str:
    return "Supersede one item at a time." if len(tab.selection) > 1 else _allows("supersede")(tab)


def _candidates(tab: Tab) -> str:
    return _needs_row(tab) if INBOX in tab.AREAS else "Only candidates are rejected. Press d to archive an item."


def _unconfirmed(tab: Tab) -> str:
    for row in [] if _needs_row(tab) else tab.selection:
        if row.role != "constraint":
            return f"{row.id} is a {row.role}. Only constraints are confirmed."
        if row.withheld not in ("inbox", "unconfirmed", "voided"):
            return f"{row.id} is {row.withheld or 'confirmed already'}."
    return _needs_row(tab)


def _only_on(label: str) -> Obstacle:
    return lambda tab: "" if label == tab.LABEL else f"That key belongs to the {label} tab."


def _has_diff(tab: Tab) -> str:
    return "" if INBOX in tab.AREAS and tab.seen and tab.seen["compared"] else "That key acts on a diff in the Inbox."


def _has_hunks(tab: Tab) -> str:
    return _has_diff(tab) or ("" if tab.seen["hunks"] > 1 else "This change is one hunk: accept or reject it.")


def _open_conflict(tab: Tab) -> str:
    is_open = tab.current and tab.current.area == CONFLICTS and tab.current.status != "resolved"
    return "" if is_open else "Put the cursor on an open conflict first."


def _mergeable(tab: Tab) -> str:
    if INBOX not in tab.AREAS:
        return _open_conflict(tab)
    if len(tab.selection) != 1:
        return "Merge one candidate at a time."
    return "This is an update of an item already." if tab.selection[0].kind == "update" else ""


def _teaches(tab: Tab) -> str:
    can = tab.current and tab.current.area == CONFLICTS and tab.seen and tab.seen["could_prefer"]
    return "" if can else "A rule is made from a settled, low-risk conflict in which one side was kept."


def _has_moved(tab: Tab) -> str:
    kinds = (reason["kind"] for item in tab.session.due.values() for reason in item["reasons"])
    return "" if "moved" in kinds else "No anchored file has moved."


def _on_rule(tab: Tab) -> str:
    return "" if tab.current and tab.current.area == RULES else "Put the cursor on a rule first."


def _move(key: str, name: str, help: str, footer: str = "") -> Action:
    return Action(key, name, help, handlers.move(name), _allows(name), footer)


GROUPS = {
    "Decide": (
        Action("v", "still true", "Review it: record that it is still true", handlers.review, _allows("review"), "Due"),
        Action(
            "a", "accept", "Accept a candidate, a draft or a proposal", handlers.accept, _allows("accept"), "Map Inbox"
        ),
        Action(
            "c",
            "confirm",
            "Confirm a constraint, accepting it first if need be",
            handlers.confirm,
            _unconfirmed,
            "Map Inbox Due",
        ),
        Action("r", "reject", "Reject a candidate, with a reason", handlers.reject, _candidates, "Inbox"),
        Action("e", "edit", "Edit here", handlers.edit, _needs_file, "Map Inbox Due"),
        Action("E", "editor", "Edit in $EDITOR", lambda bench: handlers.edit(bench, outside=True), _needs_file),
    ),
    "Take part of a candidate": (
        Action(
            "m",
            "merge",
            "Merge a candidate into an item, or the sides of a conflict",
            lambda bench: (handlers.merge_into if bench.tab is bench.inbox else rulings.merge)(bench),
            _mergeable,
            "Inbox Conflicts",
        ),
        Action("]", "hunk", "Go to a diff's next hunk", lambda bench: bench.inbox.step_hunk(1), _has_hunks, "Inbox"),
        Action("[", "back", "Go to the hunk before", lambda bench: bench.inbox.step_hunk(-1), _has_hunks),
        Action(
            "-", "drop", "Drop that hunk, or take it again", lambda bench: bench.inbox.drop_hunk(), _has_hunks, "Inbox"
        ),
    ),
    "Rule on conflicts": (
        Action("<", "keep A", "Keep side A", rulings.keep("A"), _open_conflict, "Conflicts"),
        Action(">", "keep B", "Keep side B", rulings.keep("B"), _open_conflict, "Conflicts"),
        Action("b", "both", "Keep both, under conditions", rulings.both, _open_conflict, "Conflicts"),
        Action("w", "defer", "Let it wait", rulings.defer, _open_conflict, "Conflicts"),
        Action("L", "make a rule", "Make this ruling a rule", rulings.make_rule, _teaches, "Conflicts"),
        Action("+", "advance", "Take a rule to its next stage", rulings.advance, _on_rule, "Conflicts"),
        Action(
            "B", "roll back", "Roll a rule back, and reopen what it settled", rulings.roll_back, _on_rule, "Conflicts"
        ),
        Action("S", "scan", "Look through the store for conflicts", rulings.scan, footer="Conflicts"),
    ),
    "Several at once, and back": (
        Action(
            "space", "select", "Select, so that the next key acts on several", lambda b: b.mark(), _needs_row, "Inbox"
        ),
        Action("*", "all", "Select all that is listed, or none", lambda bench: bench.mark_all(), footer="Inbox"),
        Action("u", "undo", "Undo your latest change, as a new commit", handlers.undo, footer="Inbox Conflicts"),
    ),
    "Find": (
        Action(
            "/", "filter", "Filter as you type", lambda bench: bench.tab.open_filter(), footer="Map Inbox Due Health"
        ),
        Action("A", "ask", "Ask what an agent would be told for a task", handlers.ask, footer="Map"),
        Action("g", "group", "Group by role or by scope", lambda bench: bench.map.regroup(), _only_on("Map"), "Map"),
        Action(
            "z", "unfold", "Show or fold a diff's unchanged lines", lambda bench: bench.inbox.fold(), _has_diff, "Inbox"
        ),
        Action("J", "down", "Scroll the reader down", lambda bench: bench.tab.pager.turn(0.5)),
        Action("K", "up", "Scroll the reader up", lambda bench: bench.tab.pager.turn(-0.5)),
    ),
    "Add": (
        Action("n", "new", "Write a new item", handlers.new, footer="Map"),
        Action("I", "import", "Import documents into the inbox", handlers.import_documents),
        Action("C", "commit", "Validate and commit hand edits", handlers.commit),
    ),
    "Keep current": (
        Action("Z", "snooze", "Keep it out of the Due tab for two weeks", handlers.snooze, _allows("expire"), "Due"),
        Action("M", "re-anchor", "Follow every anchor whose file has moved", handlers.reanchor, _has_moved, "Due"),
        Action(
            "@", "anchor", "Make anchors of the paths that it mentions", handlers.anchor_mentions, _allows("expire")
        ),
        Action("H", "history", "Show revisions and commits", handlers.history, footer="Map"),
        Action("f", "flag", "Flag it as doubtful", handlers.flag, _allows("flag"), "Map"),
        Action("s", "supersede", "Replace it with another item", handlers.supersede, _one_to_supersede, "Map Due"),
        _move("p", "propose", "Put a draft up for discussion"),
        _move("x", "expire", "Retire it, as its time has passed"),
        _move("d", "archive", "Put it away", "Map Due"),
        _move("R", "restore", "Bring it back from the archive, as a proposal", "Map"),
    ),
    "Workbench": (
        Action(":", "palette", "Reach any action or item by name", lambda bench: bench.app.action_command_palette()),
        Action("T", "theme", "Switch between light and dark", lambda bench: bench.app.action_toggle_dark()),
        Action("?", "help", "List the keys", lambda bench: bench.show_help()),
        Action("q", "quit", "Quit", lambda bench: bench.app.action_quit()),
    ),
}

ACTIONS = {action.label: action for group in GROUPS.values() for action in group}
MOVING = (
    ("↑ ↓ j k", "Move; Home, End, PgUp and PgDn go further"),
    ("← → h l", "Choose a role in the grid"),
    ("tab", "Go to the next pane"),
    ("enter", "Go into the reader, or fold a group"),
    ("esc", "Back to the list; then clear the filter, and then the selection"),
    ("1 2 …", "Go to a tab"),
)
