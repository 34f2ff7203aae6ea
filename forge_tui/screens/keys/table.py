"""The one table of actions. It drives the keys, the footer, the help, the palette and the key reference in the docs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from forge_tui.screens.keys import obstacles as needs
from forge_tui.screens.keys.obstacles import Obstacle

if TYPE_CHECKING:
    from forge_tui.screens.keys.deciding import Handler
    from forge_tui.screens.workbench import Workbench


class Action(NamedTuple):
    key: str
    label: str
    help: str
    run: "Handler"
    obstacle: Obstacle = lambda tab: ""
    footer: str = ""
    """The tabs whose footer offers it, while it can be taken."""


def _do(name: str, *arguments: Any) -> "Handler":
    """A handler is named and not imported, so that the first frame does not wait for the dialogs."""
    module, _, function = name.partition(".")

    def run(bench: "Workbench") -> Any:
        return getattr(import_module(f"forge_tui.screens.keys.{module}"), function)(bench, *arguments)

    return run


def _move(key: str, name: str, help: str, footer: str = "") -> Action:
    return Action(key, name, help, _do("deciding.move", name), needs.allows(name), footer)


_VIEWS = "Map Timeline Tour"
CHANGING = {
    "Decide": (
        Action(
            "v", "still true", "Record that it is still true",
            _do("deciding.review"), needs.allows("review"), "Due",
        ),
        Action(
            "a", "accept", "Accept a candidate or a draft",
            _do("deciding.accept"), needs.allows("accept"), "Map Inbox",
        ),
        Action(
            "c", "confirm", "Confirm a constraint, accepting it first if need be",
            _do("deciding.confirm"), needs.unconfirmed, "Map Inbox Due",
        ),
        Action("r", "reject", "Reject a candidate, with a reason", _do("deciding.reject"), needs.candidates, "Inbox"),
        Action("e", "edit", "Edit in a form", _do("writing.edit"), needs.needs_file, "Map Inbox Due"),
        Action("E", "editor", "Edit in $EDITOR", _do("writing.edit", True), needs.needs_file),
    ),
    "Take part of a candidate": (
        Action(
            "m", "merge", "Merge a candidate into an item, or the sides of a conflict",
            _do("ruling.merge"), needs.mergeable, "Inbox Conflicts",
        ),
        Action("]", "hunk", "Go to a diff's next hunk", lambda b: b.inbox.step_hunk(1), needs.has_hunks, "Inbox"),
        Action("[", "hunk before", "Go to the hunk before", lambda b: b.inbox.step_hunk(-1), needs.has_hunks),
        Action(
            "-", "drop", "Drop that hunk, or take it again",
            lambda b: b.inbox.drop_hunk(), needs.has_hunks, "Inbox",
        ),
    ),
    "Rule on conflicts": (
        Action("<", "keep A", "Keep side A", _do("ruling.keep", "A"), needs.open_conflict, "Conflicts"),
        Action(">", "keep B", "Keep side B", _do("ruling.keep", "B"), needs.open_conflict, "Conflicts"),
        Action("b", "both", "Keep both, under conditions", _do("ruling.both"), needs.open_conflict, "Conflicts"),
        Action("w", "defer", "Let it wait", _do("ruling.defer"), needs.open_conflict, "Conflicts"),
        Action(
            "i", "opinion", "Ask your model for a second opinion",
            _do("ruling.second_opinion"), needs.open_conflict,
        ),
        Action("L", "make a rule", "Make this ruling a rule", _do("ruling.make_rule"), needs.teaches, "Conflicts"),
        Action("+", "advance", "Take a rule to its next stage", _do("ruling.advance"), needs.on_rule, "Conflicts"),
        Action(
            "B", "roll back", "Roll a rule back, and reopen what it settled",
            _do("ruling.roll_back"), needs.on_rule, "Conflicts",
        ),
        Action("S", "scan", "Look through the store for conflicts", _do("ruling.scan"), footer="Conflicts"),
    ),
    "Add": (
        Action("n", "new", "Write a new item", _do("writing.new"), footer="Map Files"),
        Action("P", "promote", "Make a candidate of a note", _do("deciding.promote"), needs.on_note, "Journal"),
        Action("N", "note", "Add a note to the journal", _do("writing.note"), footer="Journal"),
        Action("D", "done", "Finish a task", _do("deciding.finish_task"), needs.on_task, "Journal"),
        Action("I", "import", "Import documents into the inbox", _do("deciding.import_documents")),
        Action("C", "commit", "Validate and commit hand edits", _do("deciding.commit")),
    ),
    "Keep current": (
        Action(
            "Z", "snooze", "Keep it out of the Due tab for two weeks",
            _do("deciding.snooze"), needs.allows("expire"), "Due",
        ),
        Action(
            "M", "re-anchor", "Follow every anchor whose file has moved",
            _do("deciding.reanchor"), needs.has_moved, "Due",
        ),
        Action(
            "@", "anchor", "Make anchors of the paths that it mentions",
            _do("deciding.anchor_mentions"), needs.allows("expire"),
        ),
        Action("f", "flag", "Flag it as doubtful", _do("deciding.flag"), needs.allows("flag")),
        Action(
            "s", "supersede", "Replace it with another item",
            _do("deciding.supersede"), needs.one_to_supersede, "Due",
        ),
        _move("p", "propose", "Put a draft up for discussion"),
        _move("x", "expire", "Retire it, as its time has passed"),
        _move("d", "archive", "Put it away", "Due"),
        _move("R", "restore", "Bring it back from the archive, as a proposal", "Map"),
    ),
    "Several at once, and back": (
        Action(
            "space", "select", "Select, so that the next key acts on several",
            lambda b: b.tab.mark(), needs.needs_row, "Inbox Due",
        ),
        Action(
            "*", "all", "Select all that is listed, or none",
            lambda b: b.tab.mark_all(), needs.needs_row, "Inbox Due",
        ),
        Action("=", "set", "Set the scope, the owner or a date", _do("deciding.set_key"), needs.needs_row),
        Action(
            "u", "undo", "Undo your latest change, as a new commit",
            _do("deciding.undo"), footer="Inbox Conflicts Due",
        ),
    ),
}  # fmt: skip
LOOKING = {
    "Find": (
        Action(
            "o", "links", "Follow a link or a backlink",
            _do("browsing.follow"), needs.has_links, f"{_VIEWS} Files Journal Health",
        ),
        Action(
            ",", "back", "Go back to where you came from",
            lambda b: b.retrace(-1), needs.can_retrace(-1), f"{_VIEWS} Inbox Conflicts Journal",
        ),
        Action(".", "forward", "Go forward again", lambda b: b.retrace(1), needs.can_retrace(1)),
        Action(
            "/", "filter", "Filter as you type",
            lambda b: b.tab.open_filter(), footer=f"{_VIEWS} Files Inbox Due Journal Health",
        ),
        Action("t", "timeline", "The decisions in the order of time", lambda b: b.action_open("Timeline")),
        Action("F", "files", "The files, and what is known of each", lambda b: b.action_open("Files")),
        Action("W", "tour", "A guided walk through the store", lambda b: b.action_open("Tour")),
        Action("A", "ask", "Ask what an agent would be told for a task", _do("browsing.ask"), footer="Map"),
        Action("g", "group", "Group by role or by scope", lambda b: b.map.regroup(), needs.only_on("Map"), "Map"),
    ),
    "Read": (
        Action(
            "H", "history", "Show the versions, and the diff between any two",
            _do("browsing.history"), footer=_VIEWS,
        ),
        Action(
            "O", "open code", "Open its code in $EDITOR",
            _do("browsing.open_code"), needs.has_code, f"{_VIEWS} Files Due",
        ),
        Action("y", "copy id", "Copy its id", _do("browsing.copy"), needs.has_name, _VIEWS),
        Action("Y", "copy path", "Copy its path", _do("browsing.copy", True), needs.has_name, "Files"),
        Action(
            "U", "unread", "Mark a stop of the tour as unread; on a heading, all",
            lambda b: b.tour.mark_unread(), needs.only_on("Tour"), "Tour",
        ),
        Action(
            "z", "unfold", "Show or fold a diff's unchanged lines",
            lambda b: b.inbox.fold(), needs.has_diff, "Inbox",
        ),
        Action("J", "down", "Scroll the reader down", lambda b: b.tab.scrolled.turn(0.5)),
        Action("K", "up", "Scroll the reader up", lambda b: b.tab.scrolled.turn(-0.5)),
    ),
    "Workbench": (
        Action(":", "palette", "Reach any action or item by name", lambda b: b.app.action_command_palette()),
        Action("T", "theme", "Switch between light and dark", lambda b: b.app.action_toggle_dark()),
        Action("?", "help", "List the keys", _do("browsing.show_help")),
        Action("q", "quit", "Quit", lambda b: b.app.action_quit()),
    ),
}  # fmt: skip

GROUPS = CHANGING | LOOKING
ACTIONS = {action.label: action for group in GROUPS.values() for action in group}
CHANGES = {action.label for group in CHANGING.values() for action in group}
MOVING = (
    ("↑ ↓ j k", "Move; Home, End, PgUp and PgDn go further"),
    ("← → h l", "Choose a role in the grid"),
    ("tab", "Go to the next pane"),
    ("enter", "Go into the reader, fold a group, or read on"),
    ("esc", "Back to the list; then clear the filter, and then the selection"),
    ("1 2 …", "Go to a tab"),
)
