"""What the keys of the Conflicts tab do. A ruling shows its result before it asks for the reason."""

import asyncio
from collections.abc import Awaitable, Callable

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.lifecycle import IN_FORCE, NOT_YET_ACCEPTED
from forge_tui.core.model.views.conflict_views import Ruled, ScanResult, ShownConflict, Suspect, UnmergedFile
from forge_tui.core.model.views.write_views import Written
from forge_tui.facts import advice_of, parse_conditions
from forge_tui.forge import Forge
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.dialogs.dialog import Picker, Prompt
from forge_tui.screens.keys.decision_keys import merge_into
from forge_tui.screens.keys.selection import named
from forge_tui.screens.tab_deck import TabDeck


async def _conflict(deck: TabDeck) -> ShownConflict | UnmergedFile:
    """As it is on the screen. If the keys are ahead of the screen, as it is now."""
    path = deck.tab.selection[0].path
    known = deck.session.unmerged.get(path) or deck.tab.seen.conflict
    return known or await asyncio.to_thread(deck.session.forge.conflict, path)


async def _rule(deck: TabDeck, title: str, how: str, fields: dict[str, str], keep: str = "") -> None:
    from forge_tui.screens.dialogs.ruling_dialog import RulingDialog

    conflict = await _conflict(deck)

    def resolve(forge: Forge, typed: dict[str, str], why: str, dry_run: bool) -> Ruled:
        when = {side: parse_conditions(text) for side, text in typed.items() if text.strip()}
        path, version = conflict["path"], conflict["version"]
        return forge.resolve(path, how, why, keep=keep, when=when, version=version, dry_run=dry_run)

    is_git = conflict["kind"] == "git"  # Its reason belongs in the merge's commit.
    about = conflict["sides"][keep]["claim"] if keep and conflict["kind"] != "git" else conflict["title"]
    heading = f"{title}: {about}"
    await RulingDialog(deck.session, heading, resolve, {} if is_git else fields, not is_git).open(deck)


async def keep(deck: TabDeck, side: str) -> None:
    await _rule(deck, f"Keep {side}", "keep", {}, keep=side)


async def both(deck: TabDeck) -> None:
    hints = {"A": "when A applies, such as version<2", "B": "when B applies, such as version>=2"}
    await _rule(deck, "Keep both", "both", hints)


async def defer(deck: TabDeck) -> None:
    await _rule(deck, "Defer", "defer", {})


async def dismiss(deck: TabDeck) -> None:
    if not (suspect := deck.tab.suspect):
        await _rule(deck, "Dismiss", "dismiss", {})
        return
    judge = _judging(deck, suspect, Forge.dismiss_pair)
    names = " and ".join(side["id"] for side in suspect["sides"].values())
    preview = "Both stay as they are, and no scan lists this pair again."
    await Prompt(f"Dismiss {names}", "why are they no conflict?", required=True, preview=preview).open(deck, judge)


def _judging(
    deck: TabDeck, suspect: Suspect, operation: Callable[[Forge, str, str, str], Written]
) -> Callable[[str], None]:
    """The suspect leaves the list, and the cursor goes on to the next."""
    tab, (first, second) = deck.conflicts, (side["path"] for side in suspect["sides"].values())

    def judge(why: str) -> None:
        deck.session.write(
            lambda forge: operation(forge, first, second, why), done=lambda made: tab.judged(suspect, made["ids"][0])
        )

    return judge


async def raise_conflict(deck: TabDeck) -> None:
    if suspect := deck.tab.suspect:
        _judging(deck, suspect, Forge.raise_conflict)("Judged to contradict, among the suspects of a scan")
        return
    tab, (first, *others) = deck.tab, deck.tab.selection

    def raised(result: Written) -> None:
        tab.list.marks.clear()
        deck.reveal(result["ids"])

    def ask_why(second: Row) -> Awaitable[object]:
        def write(why: str) -> None:
            deck.session.write(lambda forge: forge.raise_conflict(first.path, second.path, why), done=raised)

        preview = f"{named([first])}\n{named([second])}"
        return Prompt("Raise a conflict", "how do they contradict?", required=True, preview=preview).open(deck, write)

    if others:
        await ask_why(others[0])
        return
    standing = [row for row in deck.session.rows(KNOWLEDGE) if row.status in (*IN_FORCE, *NOT_YET_ACCEPTED)]
    rows = {row.path: row for row in (*standing, *deck.session.rows(INBOX)) if row.path != first.path}
    nearest = tab.seen.nearest
    ranked = sorted(rows.values(), key=lambda row: (row.path not in nearest, row.scope != first.scope))
    picker = Picker(f"What contradicts {named([first])}?", [(row.path, row.id, row.title) for row in ranked])
    await picker.open(deck, lambda path: ask_why(rows[path]))


async def merge(deck: TabDeck) -> None:
    from forge_tui.screens.dialogs.edit_dialog import EditDialog

    if deck.tab is deck.inbox:
        await merge_into(deck)
        return
    conflict = await _conflict(deck)
    draft = await asyncio.to_thread(deck.session.forge.merge_draft, conflict["path"])

    def write(why: str) -> None:
        def save(forge: Forge, text: str) -> Written:
            return forge.resolve(conflict["path"], "merge", why, text=text, version=conflict["version"])

        title = "Make one text of the two: A is above the markers, B below"
        role = "" if conflict["kind"] == "git" else conflict["sides"]["A"]["role"]
        EditDialog(deck.session, title, draft, role, save).open(deck)

    if conflict["kind"] == "git":
        write("")
        return
    preview = (
        f"Next you write one text for both. {conflict['sides']['A']['id']} takes it, and the other side is retired."
    )
    await Prompt(f"Merge: {conflict['title']}", "why?", required=True, preview=preview).open(deck, write)


def make_rule(deck: TabDeck) -> Awaitable[object]:
    conflict = deck.tab.seen.conflict
    assert conflict  # The key's obstacle has seen to that.

    def propose(prefer: str) -> None:
        deck.session.write(lambda f: f.propose_rule(conflict["path"], prefer), done=lambda r: deck.reveal(r["ids"]))

    choices = [(name, name, words) for name, words in conflict["could_prefer"].items()]
    return Picker(f"In low-risk {conflict['kind']} conflicts, keep", choices).open(deck, propose)


def advance(deck: TabDeck) -> None:
    path = deck.tab.selection[0].path

    def step(forge: Forge) -> Written:
        following = next((rule["next"] for rule in forge.rules()["items"] if rule["path"] == path), None)
        if not following:
            raise ForgeError("illegal_transition", "This rule is merged already.", "It can only be rolled back.")
        return forge.advance_rule(following, path)

    deck.session.write(step)


def roll_back(deck: TabDeck) -> None:
    path = deck.tab.selection[0].path
    deck.session.write(lambda forge: forge.advance_rule("rollback", path))


def scan(deck: TabDeck) -> None:
    async def show_suspects() -> None:
        await deck.action_open("Conflicts")
        deck.conflicts.to_first_suspect()

    def scanned(result: ScanResult) -> None:
        deck.conflicts.take_suspects(result["suspects"])
        if result["found"]:
            deck.reveal(result["found"])
        elif result["suspects"]:
            deck.call_later(show_suspects)
        else:
            deck.show_store()

    deck.session.write(Forge.scan_conflicts, done=scanned)


def second_opinion(deck: TabDeck) -> None:
    session, path = deck.session, deck.tab.selection[0].path

    async def ask() -> None:
        try:
            opinion = await asyncio.to_thread(session.slow.second_opinion, path)
            session.tell(f"On {opinion['id']}, {advice_of(opinion)}", "warning")
        except ForgeError as error:
            session.complain(error)

    session.tell("Asking your model…")
    in_background(deck, ask, replacing="opinion")
