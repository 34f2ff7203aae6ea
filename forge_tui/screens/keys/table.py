"""The one table of actions. It drives the keys, the footer, the help, the palette and the key reference in the docs."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import Judged
from forge_tui.screens.background import NoTerminal
from forge_tui.screens.dialogs.dialog import Question
from forge_tui.screens.keys import (
    anchor_keys,
    conflict_keys,
    decision_keys,
    health_keys,
    judging_keys,
    lookup_keys,
    team_keys,
    text_keys,
)
from forge_tui.screens.keys import obstacles as needs
from forge_tui.screens.keys.obstacles import Obstacle
from forge_tui.screens.keys.selection import named, preview_of
from forge_tui.screens.session import READ_ONLY
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.screens.trail import BACK, FORWARD


class Action(NamedTuple):
    key: str
    label: str
    help: str
    run: Callable[[TabDeck], Awaitable[object] | None]
    obstacle: Obstacle = lambda tab: ""
    footer: str = ""
    """The tabs whose footer offers it, while it can be taken."""
    sweeps: bool = False
    """Whether it changes all that is selected, with no dialog of its own to show what that is."""
    needs_terminal: bool = False


def _move(key: str, name: str, help: str, footer: str = "") -> Action:
    return Action(key, name, help, partial(decision_keys.move, name=name), needs.allows(name), footer, sweeps=True)


def _judge(key: str, verdict: Judged, help: str) -> Action:
    return Action(key, verdict, help, partial(judging_keys.judge, verdict=verdict), needs.has_neighbour)


def works_here(action: Action, deck: TabDeck) -> bool:
    return not (action.needs_terminal and deck.app.is_web)


def _show_help(deck: TabDeck) -> Awaitable[object]:
    groups, keys = LOOKING if deck.session.read_only else LOOKING | CHANGING, deck.session.keys
    listed = {
        title: [(keys[action.label], action.help) for action in group if works_here(action, deck)]
        for title, group in groups.items()
    }
    return lookup_keys.show_help(deck, {"Move": list(MOVING), **listed})


_VIEWS = "Map Timeline Tour"
_STEP = 8
CHANGING: dict[str, tuple[Action, ...]] = {
    "Decide": (
        Action(
            "v", "still true", "Record that it is still true",
            decision_keys.review, needs.allows("review"), "Due", sweeps=True,
        ),
        Action(
            "a", "accept", "Accept a candidate or a draft",
            decision_keys.accept, needs.allows("accept"), "Map Inbox", sweeps=True,
        ),
        Action(
            "c", "confirm", "Confirm a constraint, accepting it first if need be",
            decision_keys.confirm, needs.unconfirmed, "Map Inbox Due", sweeps=True,
        ),
        Action("r", "reject", "Reject a candidate, with a reason", decision_keys.reject, needs.candidates, "Inbox"),
        Action(
            "e", "edit", "Edit in a form; for a followed item, its document in $EDITOR",
            text_keys.edit, needs.needs_file, "Map Inbox Due",
        ),
        Action(
            "E", "editor", "Edit the item itself in $EDITOR",
            partial(text_keys.edit, in_editor=True), needs.needs_file, needs_terminal=True,
        ),
    ),
    "Compare a candidate with the neighbour beside it": (
        _judge("~", "same", "It says the same: count it as support, and drop it"),
        _judge("$", "adds", "It adds to that item: make it an update"),
        _judge("%", "replaces", "It replaces that item, once it is accepted"),
        _judge(";", "contradicts", "It contradicts that item: open a conflict"),
        _judge("_", "unrelated", "It is about another matter"),
        Action(
            ")", "neighbour", "Show the next neighbour",
            lambda deck: deck.inbox.step_neighbour(1), needs.has_neighbour,
        ),
    ),
    "Take part of a candidate": (
        Action(
            "m", "merge", "Merge a candidate into an item, or the sides of a conflict",
            conflict_keys.merge, needs.mergeable, "Inbox Conflicts",
        ),
        Action("]", "hunk", "Go to a diff's next hunk", lambda deck: deck.inbox.step_hunk(1), needs.has_hunks, "Inbox"),
        Action("[", "hunk before", "Go to the hunk before", lambda deck: deck.inbox.step_hunk(-1), needs.has_hunks),
        Action(
            "-", "drop", "Drop that hunk or that row of a batch, or take it again",
            lambda deck: deck.inbox.drop_hunk(), needs.has_hunks, "Inbox",
        ),
    ),
    "Rule on conflicts": (
        Action("<", "keep A", "Keep side A", partial(conflict_keys.keep, side="A"), needs.open_conflict, "Conflicts"),
        Action(">", "keep B", "Keep side B", partial(conflict_keys.keep, side="B"), needs.open_conflict, "Conflicts"),
        Action("b", "both", "Keep both, under conditions", conflict_keys.both, needs.open_conflict, "Conflicts"),
        Action("w", "defer", "Let it wait", conflict_keys.defer, needs.open_conflict, "Conflicts"),
        Action(
            "X", "dismiss", "Dismiss a false alarm or a suspect, for good",
            conflict_keys.dismiss, needs.dismissable, "Conflicts",
        ),
        Action(
            "^", "raise", "Raise a conflict: a suspect, two selected items, or pick the other side",
            conflict_keys.raise_conflict, needs.raisable, "Conflicts",
        ),
        Action(
            "i", "opinion", "Ask your model for a second opinion",
            conflict_keys.second_opinion, needs.open_conflict,
        ),
        Action("L", "make a rule", "Make this ruling a rule", conflict_keys.make_rule, needs.teaches, "Conflicts"),
        Action("+", "advance", "Take a rule to its next stage", conflict_keys.advance, needs.on_rule, "Conflicts"),
        Action(
            "B", "roll back", "Roll a rule back, and reopen what it settled",
            conflict_keys.roll_back, needs.on_rule, "Conflicts",
        ),
        Action("S", "scan", "Scan the store for conflicts and suspects", conflict_keys.scan, footer="Conflicts"),
    ),
    "Add": (
        Action("n", "new", "Write a new item", text_keys.new, footer="Map Files"),
        Action("P", "promote", "Make a candidate of a note", decision_keys.promote, needs.on_note, "Journal"),
        Action("N", "note", "Add a note to the journal", text_keys.note, footer="Journal"),
        Action("D", "done", "Finish a task", decision_keys.finish_task, needs.on_task, "Journal"),
        Action("I", "import", "Import documents into the inbox", decision_keys.import_documents),
        Action("C", "commit", "Validate and commit hand edits", decision_keys.commit),
        Action(
            "&", "share", "Share what waits aside in this clone, through the remote",
            team_keys.share, needs.has_aside, "Inbox",
        ),
    ),
    "Keep current": (
        Action(
            "#", "catch up", "Bring the store level with the documents that it follows",
            team_keys.catch_up, needs.is_behind, "Map Timeline Inbox Due",
        ),
        Action(
            "Z", "snooze", "Keep it out of the Due tab for two weeks",
            decision_keys.snooze, needs.allows("expire"), "Due", sweeps=True,
        ),
        Action(
            "M", "re-anchor", "Follow every anchor whose file has moved",
            decision_keys.reanchor, needs.has_moved, "Due",
        ),
        Action(
            "@", "anchor", "Make an anchor of a link to code; for several items, of what they mention",
            anchor_keys.anchor, needs.can_anchor, "Map Files", sweeps=True,
        ),
        Action(
            "Q", "tie", "Tie a question that found nothing to an item, as a cue and a golden question",
            health_keys.tie, needs.has_questions, "Health",
        ),
        Action("f", "flag", "Flag it as doubtful", decision_keys.flag, needs.allows("flag")),
        Action(
            "s", "supersede", "Replace it with another item",
            decision_keys.supersede, needs.one_to_supersede, "Due",
        ),
        _move("p", "propose", "Put a draft up for discussion"),
        _move("x", "expire", "Retire it, as its time has passed"),
        _move("d", "archive", "Put it away", "Due"),
        _move("R", "restore", "Bring it back from the archive, as a proposal", "Map"),
    ),
    "Several at once, and back": (
        Action(
            "space", "select", "Select, so that the next key acts on several",
            lambda deck: deck.tab.mark(), needs.needs_row, "Inbox Due",
        ),
        Action(
            "*", "all", "Select all that is listed, or none",
            lambda deck: deck.tab.mark_all(), needs.needs_row, "Inbox Due",
        ),
        Action("=", "set", "Set the scope, the owner or a date", decision_keys.set_key, needs.needs_row),
        Action(
            "u", "undo", "Undo your latest change",
            decision_keys.undo, footer="Inbox Conflicts Due",
        ),
    ),
}  # fmt: skip
LOOKING: dict[str, tuple[Action, ...]] = {
    "Find": (
        Action(
            "o", "links", "Follow a link or a backlink",
            lookup_keys.follow, needs.has_links, f"{_VIEWS} Files Journal Health",
        ),
        Action(
            ",", "back", "Go back to where you came from",
            lambda deck: deck.retrace(BACK), needs.can_retrace(BACK), f"{_VIEWS} Inbox Conflicts Journal",
        ),
        Action(".", "forward", "Go forward again", lambda deck: deck.retrace(FORWARD), needs.can_retrace(FORWARD)),
        Action(
            "/", "filter", "Filter as you type",
            lambda deck: deck.tab.open_filter(), footer=f"{_VIEWS} Files Inbox Due Journal Health",
        ),
        Action("t", "timeline", "The decisions in the order of time", lambda deck: deck.action_open("Timeline")),
        Action("F", "files", "The files, and what is known of each", lambda deck: deck.action_open("Files")),
        Action("W", "tour", "A guided walk through the store", lambda deck: deck.action_open("Tour")),
        Action("A", "ask", "Ask what an agent would be told for a task", lookup_keys.ask, footer="Map"),
        Action(
            "g", "group", "Group by role or by scope; in the Inbox, show one source after another",
            lambda deck: deck.tab.regroup(), needs.has_groups, "Map Inbox",
        ),
    ),
    "Read": (
        Action("!", "status", "Show all that waits, each with its next step", team_keys.show_status),
        Action("V", "branch", "Review what this branch does to the store", team_keys.review_branch),
        Action(
            "H", "history", "Show the versions, and the diff between any two",
            lookup_keys.history, footer=_VIEWS,
        ),
        Action(
            "O", "open code", "Open its code in $EDITOR",
            lookup_keys.open_code, needs.has_code, f"{_VIEWS} Files Due", needs_terminal=True,
        ),
        Action("y", "copy id", "Copy its id", lookup_keys.copy, needs.has_name, _VIEWS),
        Action("Y", "copy path", "Copy its path", partial(lookup_keys.copy, paths=True), needs.has_name, "Files"),
        Action(
            "U", "unread", "Mark a stop of the tour as unread; on a heading, all",
            lambda deck: deck.tour.mark_unread(), needs.only_on("Tour"), "Tour",
        ),
        Action(
            "z", "unfold", "Show or fold a diff's unchanged lines",
            lambda deck: deck.inbox.fold(), needs.has_diff, "Inbox",
        ),
        Action("J", "down", "Scroll the reader down", lambda deck: deck.tab.scrolled.turn(0.5)),
        Action("K", "up", "Scroll the reader up", lambda deck: deck.tab.scrolled.turn(-0.5)),
    ),
    "Workbench": (
        Action(
            "|", "zoom", "Show the reader alone, then the list alone, then both",
            lambda deck: deck.tab.next_zoom(), footer=f"{_VIEWS} Files Inbox Conflicts Due Journal Health",
        ),
        Action("{", "narrower", "Make the list narrower", lambda deck: deck.tab.widen(-_STEP)),
        Action("}", "wider", "Make the list wider", lambda deck: deck.tab.widen(_STEP)),
        Action(":", "palette", "Reach any action or item by name", lambda deck: deck.app.action_command_palette()),
        Action("T", "theme", "Switch between light and dark", lambda deck: deck.app.action_toggle_dark()),
        Action("?", "help", "List the keys", _show_help),
        Action("q", "quit", "Quit", lambda deck: deck.app.action_quit()),
    ),
}  # fmt: skip

GROUPS = CHANGING | LOOKING
ACTIONS = {action.label: action for group in GROUPS.values() for action in group}
CHANGES = {action.label for group in CHANGING.values() for action in group}
MOVING = (
    ("↑ ↓ j k", "Move; Home, End, PgUp and PgDn go further"),
    ("← → h l", "Close or open a scope in the Map's tree"),
    ("tab", "Go to the next pane"),
    ("enter", "Go into the reader, fold a group, or read on"),
    ("esc", "Back to the list; then clear the filter, and then the selection"),
    ("1 2 …", "Go to a tab"),
)


def obstacle_to(name: str, deck: TabDeck) -> str:
    if not works_here(ACTIONS[name], deck):
        return NoTerminal().message
    return READ_ONLY if deck.session.read_only and name in CHANGES else ACTIONS[name].obstacle(deck.tab)


async def perform(name: str, deck: TabDeck) -> None:
    if obstacle_to(name, deck):  # It may only be that the keys are ahead of the screen.
        await deck.tab.caught_up()
    if obstacle := obstacle_to(name, deck):
        is_for_several = name in CHANGES and len(deck.tab.list.marks) > 1
        deck.session.tell(f"{obstacle} None of the selected was changed." if is_for_several else obstacle)
        return
    action, tab = ACTIONS[name], deck.tab
    if action.sweeps and len(rows := tab.selection) > 1 and tab.loose_among(rows):
        question = Question(f"{name.capitalize()}: {named(rows)}?", preview_of(tab, rows))
        await question.open(deck, lambda _: deck.call_later(_run, action, deck))
    else:
        await _run(action, deck)


async def _run(action: Action, deck: TabDeck) -> None:
    try:
        if started := action.run(deck):
            await started
    except ForgeError as error:
        deck.session.complain(error)
