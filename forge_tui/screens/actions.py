"""The one table of actions. It drives the keys, the footer, the help, the palette and the key reference in the docs."""

from collections.abc import Callable
from typing import NamedTuple

from forge_tui.core.layout import INBOX
from forge_tui.core.lifecycle import MOVES, moves_from
from forge_tui.screens import handlers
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
    return "" if tab.selection else "Put the cursor on an item first."


def _needs_file(tab: Tab) -> str:
    return "" if tab.list.current and tab.list.current.problem else _needs_row(tab)


def _allows(move: str) -> Obstacle:
    def obstacle(tab: Tab) -> str:
        for row in tab.selection:
            if row.area == INBOX and move != "accept":
                return f"{row.id} is a candidate. Accept or reject it first."
            if row.area != INBOX and row.status not in MOVES[move].sources:
                return f"{row.id} is {row.status}. From there you can: {', '.join(moves_from(row.status))}."
        return _needs_row(tab)

    return obstacle


def _one_to_supersede(tab: Tab) -> str:
    return "Supersede one item at a time." if len(tab.selection) > 1 else _allows("supersede")(tab)


def _candidates(tab: Tab) -> str:
    return _needs_row(tab) if tab.AREA == INBOX else "Only candidates are rejected. Press d to archive an item."


def _unconfirmed(tab: Tab) -> str:
    for row in tab.selection:
        if row.role != "constraint":
            return f"{row.id} is a {row.role}. Only constraints are confirmed."
        if row.withheld not in ("inbox", "unconfirmed", "voided"):
            return f"{row.id} is {row.withheld or 'confirmed already'}."
    return _needs_row(tab)


def _only_on(label: str) -> Obstacle:
    return lambda tab: "" if label == tab.LABEL else f"That key belongs to the {label} tab."


def _has_diff(tab: Tab) -> str:
    return "" if tab.current and tab.current.kind == "update" else "There is no diff here to fold."


def _move(key: str, name: str, help: str, footer: str = "") -> Action:
    return Action(key, name, help, handlers.move(name), _allows(name), footer)


GROUPS = {
    "Decide": (
        Action(
            "a", "accept", "Accept a candidate, a draft or a proposal", handlers.accept, _allows("accept"), "Map Inbox"
        ),
        Action(
            "c",
            "confirm",
            "Confirm a constraint, accepting it first if need be",
            handlers.confirm,
            _unconfirmed,
            "Map Inbox",
        ),
        Action("r", "reject", "Reject a candidate, with a reason", handlers.reject, _candidates, "Inbox"),
        Action("e", "edit", "Edit here", handlers.edit, _needs_file, "Map Inbox"),
        Action("E", "editor", "Edit in $EDITOR", lambda bench: handlers.edit(bench, outside=True), _needs_file),
        Action(
            "space", "select", "Select, so that the next key acts on several", lambda b: b.mark(), _needs_row, "Inbox"
        ),
        Action("*", "all", "Select all that is listed, or none", lambda bench: bench.mark_all(), footer="Inbox"),
        Action("u", "undo", "Undo your latest change, as a new commit", handlers.undo, footer="Inbox"),
    ),
    "Find": (
        Action("/", "filter", "Filter as you type", lambda bench: bench.tab.open_filter(), footer="Map Inbox"),
        Action("A", "ask", "Ask what an agent would be told for a task", handlers.ask, footer="Map"),
        Action("g", "group", "Group by role or by scope", lambda bench: bench.map.regroup(), _only_on("Map"), "Map"),
        Action("z", "unfold", "Show or fold a diff's unchanged lines", lambda bench: bench.fold(), _has_diff, "Inbox"),
        Action("J", "down", "Scroll the reader down", lambda bench: bench.tab.pager.turn(0.5)),
        Action("K", "up", "Scroll the reader up", lambda bench: bench.tab.pager.turn(-0.5)),
    ),
    "Add": (
        Action("n", "new", "Write a new item", handlers.new, footer="Map"),
        Action("I", "import", "Import documents into the inbox", handlers.import_documents),
        Action("C", "commit", "Validate and commit hand edits", handlers.commit),
    ),
    "Keep current": (
        Action("H", "history", "Show revisions and commits", handlers.history, footer="Map"),
        Action("v", "review", "Record that it is still true", handlers.review, _allows("review")),
        Action("f", "flag", "Flag it as doubtful", handlers.flag, _allows("flag"), "Map"),
        Action("s", "supersede", "Replace it with another item", handlers.supersede, _one_to_supersede, "Map"),
        _move("p", "propose", "Put a draft up for discussion"),
        _move("x", "expire", "Retire it, as its time has passed"),
        _move("d", "archive", "Put it away", "Map"),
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
    ("esc", "Back to the list; then clear the selection or the filter"),
    ("1 2 …", "Go to a tab"),
)
