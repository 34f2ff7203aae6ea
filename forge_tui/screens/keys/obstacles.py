"""Why a key cannot be used now. Each gives "" if it can."""

from collections.abc import Callable

from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, RULES, TASKS, area_of, pack_of
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, MOVES, OBSERVATIONS, moves_from
from forge_tui.core.model.source_groups import CHORES
from forge_tui.core.model.waiting import ASIDE
from forge_tui.index.catalog import Row
from forge_tui.screens.tabs.tab import Tab
from forge_tui.screens.trail import BACK, TabLabel

Obstacle = Callable[[Tab], str]


def needs_row(tab: Tab) -> str:
    if KNOWLEDGE not in tab.AREAS and INBOX not in tab.AREAS:
        return "That key acts on items, in the Map and the Inbox."
    return "" if tab.selection else "Put the cursor on an item first."


def needs_one(tab: Tab) -> str:
    """A group's heading does not do."""
    return needs_row(tab) or ("" if tab.current or tab.list.marks else "Put the cursor on one item first.")


def needs_file(tab: Tab) -> str:
    if len(tab.list.marks) > 1:
        return "Edit one item at a time. Escape clears the selection."
    if tab.selection and pack_of(tab.selection[0].path):
        return "A pack's text is read-only. You can confirm, flag, supersede or archive its items."
    if tab.list.current and tab.list.current.problem:
        return "This file cannot be read, so no form can show it. Mend it in your editor." if tab.app.is_web else ""
    return needs_one(tab)


def allows(move: str) -> Obstacle:
    def obstacle(tab: Tab) -> str:
        for row in tab.selection:
            if row.area not in (INBOX, KNOWLEDGE):
                break
            if row.area == INBOX and move != "accept":
                return f"{row.id} is a candidate. Accept or reject it first."
            rechecks = move == "review" and row.status == "graduated"
            if row.area != INBOX and row.status not in MOVES[move].sources and not rechecks:
                return f"{row.id} is {row.status}. From there you can: {', '.join(moves_from(row.status))}."
        return needs_row(tab)

    return obstacle


def one_to_supersede(tab: Tab) -> str:
    return "Supersede one item at a time." if len(tab.selection) > 1 else allows("supersede")(tab)


def candidates(tab: Tab) -> str:
    return needs_row(tab) if INBOX in tab.AREAS else "Only candidates are rejected. An item is archived."


def awaits_confirmation(row: Row) -> bool:
    return row.role == "constraint" and row.withheld in AWAITS_CONFIRMATION


def unconfirmed(tab: Tab) -> str:
    if obstacle := needs_row(tab):
        return obstacle
    if tab.seen.batch or any(row.area == INBOX and row.origin == CHORES.label for row in tab.selection):
        return "Accept the batch first. A rule is confirmed where its whole text is shown."
    if INBOX in tab.AREAS and any(row.role == "constraint" for row in tab.selection):
        return ""
    row, *others = rows = tab.selection
    if any(map(awaits_confirmation, rows)):
        return ""
    if others:
        return f"None of these {len(rows)} is a constraint that waits for confirmation."
    if row.role != "constraint":
        return f"{row.id} is a {row.role}. Only constraints are confirmed."
    return f"{row.id} is {row.withheld or 'confirmed already'}."


def only_on(label: TabLabel) -> Obstacle:
    return lambda tab: "" if label == tab.LABEL else f"That key belongs to the {label} tab."


def has_groups(tab: Tab) -> str:
    return "" if tab.LABEL in ("Map", "Inbox") else "That key belongs to the Map and the Inbox."


def can_anchor(tab: Tab) -> str:
    if on_file(tab):
        return "" if tab.seen.unanchored else "No item is linked to this without an anchor."
    return "" if INBOX in tab.AREAS and tab.current and not tab.list.marks else allows("expire")(tab)


def has_diff(tab: Tab) -> str:
    return "" if tab.seen.compared else "That key acts on a diff in the Inbox."


def has_neighbour(tab: Tab) -> str:
    if tab.seen.beside and tab.list.marks:
        return "Judge one candidate at a time."
    return "" if tab.seen.beside else "That key acts on a new candidate in the Inbox that has a neighbour beside it."


def has_questions(tab: Tab) -> str:
    return "" if tab.seen.questions else "That key acts in Health, on questions that found nothing."


def has_hunks(tab: Tab) -> str:
    if tab.seen.batch:
        return ""
    return has_diff(tab) or ("" if tab.seen.hunks > 1 else "This change is one hunk: accept or reject it.")


def open_conflict(tab: Tab) -> str:
    is_open = tab.current and tab.current.area == CONFLICTS and tab.current.status != "resolved"
    return "" if is_open else "Put the cursor on an open conflict first."


def raisable(tab: Tab) -> str:
    if tab.suspect:
        return ""
    if CONFLICTS in tab.AREAS:
        return "Put the cursor on a suspect, or on an item in the Map or the Inbox."
    return needs_one(tab) or ("" if len(tab.selection) <= 2 else "A conflict has two sides: select two, or one.")


def dismissable(tab: Tab) -> str:
    if tab.current and tab.current.path in tab.session.unmerged:
        return "A Git merge waits for this file: keep a side, keep both, or merge."
    return "" if tab.suspect else open_conflict(tab)


def mergeable(tab: Tab) -> str:
    if INBOX not in tab.AREAS:
        return open_conflict(tab)
    if len(tab.selection) != 1:
        return "Merge one candidate at a time."
    return "This is an update of an item already." if tab.selection[0].kind == "update" else ""


def teaches(tab: Tab) -> str:
    can = tab.seen.conflict and tab.seen.conflict["could_prefer"]
    return "" if can else "A rule is made from a settled, low-risk conflict in which one side was kept."


def has_moved(tab: Tab) -> str:
    kinds = (reason["kind"] for item in tab.session.due.values() for reason in item["reasons"])
    return "" if "moved" in kinds else "No anchored file has moved."


def is_behind(tab: Tab) -> str:
    part = tab.session.waiting.get("behind")
    if part:
        return "" if part["count"] else part["unchecked"]
    return "No followed document has been seen to be ahead of the store."


def has_aside(tab: Tab) -> str:
    places = tab.session.places.items()
    can = any(place == ASIDE and area_of(path) in (INBOX, CONFLICTS) for path, place in places)
    return "" if can else "No candidate or conflict waits aside in this clone."


def on_rule(tab: Tab) -> str:
    return "" if tab.current and tab.current.area == RULES else "Put the cursor on a rule first."


def has_links(tab: Tab) -> str:
    return "" if tab.links else "Nothing is linked to this."


def on_file(tab: Tab) -> bool:
    return tab.LABEL == "Files" and bool(tab.list.current)


def has_name(tab: Tab) -> str:
    return "" if tab.selection or on_file(tab) else "Put the cursor on an item first."


def has_code(tab: Tab) -> str:
    return "" if on_file(tab) else needs_one(tab)


def on_note(tab: Tab) -> str:
    if not (tab.current and tab.current.area == LOG and tab.current.kind in OBSERVATIONS):
        return "Put the cursor on a note in the Journal first."
    return f"It has become {tab.seen.became[0]} already." if tab.seen.became else ""


def on_task(tab: Tab) -> str:
    is_open = tab.current and tab.current.area == TASKS and tab.current.status == "open"
    return "" if is_open else "Put the cursor on an open task in the Journal first."


def can_retrace(step: int) -> Obstacle:
    return lambda tab: (
        "" if tab.session.trail.can_go(step) else f"There is nowhere to go {'back' if step == BACK else 'forward'} to."
    )
