"""Keys for working with others: what waits, the team's documents, sharing, and a branch's review."""

import asyncio
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.model.views.upkeep_views import StatusPart
from forge_tui.facts import contact_of
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background, with_terminal
from forge_tui.screens.dialogs.dialog import PageDialog, Picker
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.widgets.look import Look, text_of

_KEYS = {"merges": "3", "inbox": "2", "conflicts": "3", "due": "4"}
_ACTIONS = {"behind": "catch up", "newcomers": "import", "unshared": "share", "uncommitted": "commit"}
"""For a part of the status, what does here what its command does."""


def catch_up(deck: TabDeck) -> None:
    deck.session.write(Forge.catch_up)


async def show_status(deck: TabDeck) -> None:
    session = deck.session
    await session.drain()
    report = await asyncio.to_thread(session.slow.status)
    parts = report["parts"]
    keys = _KEYS | {part: session.keys[action] for part, action in _ACTIONS.items()}

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        doubts = [part["unchecked"] for part in parts if part["unchecked"]]
        yield from (text_of((doubt, look.warning)) for doubt in doubts)
        if not any(part["count"] for part in parts):
            yield Text("Nothing else waits." if doubts else "Nothing waits.")
        for part in (part for part in parts if part["count"]):
            yield from _part_lines(part, None if session.read_only else keys.get(part["name"]), look, width)
        for state in report["agents"]:
            yield text_of((f"{state['agent']}: ", look.strong), contact_of(state))
            yield from (text_of((f"  {step}", look.muted)) for step in state["steps"])

    await PageDialog("What waits", page).open(deck)


def _part_lines(part: StatusPart, key: str | None, look: Look, width: int) -> Iterator[Text]:
    step = f"close this and press {key}" if key else f"run `{part['next']}`"
    yield text_of((f"{part['title']}: {part['count']}", look.strong))
    yield text_of((f"  To {part['purpose']}, {step}.", look.muted))
    for entry in part["entries"]:
        why = f"{entry['why']:<8} " if entry["why"] else ""
        line = text_of((f"  {why}", look.warning), (entry["ref"], look.accent), f"  {one_line(entry['title'])}")
        line.truncate(width, overflow="ellipsis")
        yield line
    if more := part["count"] - len(part["entries"]):
        yield Text(f"  and {more} more", look.muted)
    yield Text()


async def share(deck: TabDeck) -> None:
    """A push cannot be undone, so it asks first."""
    session = deck.session
    await session.drain()
    plan = await asyncio.to_thread(partial(session.slow.share, dry_run=True))
    if not plan["ids"]:
        return session.tell("Nothing waits aside that could be shared. Private candidates stay here.")
    what = plural(len(plan["ids"]), "proposal")

    async def push() -> None:
        try:
            shared = await with_terminal(deck.app, session.slow.share)  # Git may ask for a password.
        except ForgeError as error:
            return session.complain(error)
        session.status = f"shared {plural(len(shared['ids']), 'proposal')} on {shared['remote']}/{shared['branch']}"
        return session.on_change()

    choice = ("push", "push", f"to the branch {plan['branch']}")
    picker = Picker(f"Share {what} with all who can read {plan['remote']}?", [choice])
    await picker.open(deck, lambda _: in_background(deck, push))
    return None


async def review_branch(deck: TabDeck) -> None:
    from forge_tui.screens.dialogs.branch_dialog import BranchDialog

    session = deck.session

    async def compare(base: str) -> None:
        session.tell(f"Comparing with {base}…")
        await session.drain()
        try:
            review = await asyncio.to_thread(session.slow.branch, base)
        except ForgeError as error:
            return session.complain(error)
        deck.app.clear_notifications()
        BranchDialog(session.forge.location.branch, base, review).open(deck, lambda item_id: deck.reveal([item_id]))
        return None

    choices = [(name, name, "") for name in await asyncio.to_thread(session.slow.bases)]
    picker = Picker("Compare this branch with", [*choices, ("HEAD", "HEAD", "what is not committed yet")])
    await picker.open(deck, lambda base: in_background(deck, partial(compare, base), replacing="branch"))
