"""What the keys of the Conflicts tab do. A ruling shows its result before it asks for the reason."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from forge_tui.core.errors import ForgeError, Json
from forge_tui.facts import advice_of, parse_conditions
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.dialogs.edit import EditDialog
from forge_tui.screens.dialogs.ruling import RulingDialog
from forge_tui.screens.dialogs.small import Picker, Prompt
from forge_tui.screens.keys.deciding import merge_into

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench


async def _conflict(bench: "Workbench") -> Json:
    """As it is on the screen. If the keys are ahead of the screen, as it is now."""
    path = bench.tab.selection[0].path
    known = bench.session.unmerged.get(path) or bench.tab.seen
    return dict(known or await asyncio.to_thread(bench.session.forge.conflict, path))


async def _rule(bench: "Workbench", title: str, how: str, fields: dict[str, str], **given: Any) -> None:
    conflict = await _conflict(bench)

    def resolve(forge: Forge, typed: dict[str, str], why: str, dry_run: bool) -> Json:
        when = {side: parse_conditions(text) for side, text in typed.items() if text.strip()}
        options: Json = given | {"when": when, "version": conflict["version"], "dry_run": dry_run}
        return forge.resolve(conflict["path"], how, why, **options)

    is_git = conflict["kind"] == "git"  # Its reason belongs in the merge's commit.
    heading = f"{title}: {conflict['title']}"
    await RulingDialog(bench.session, heading, resolve, {} if is_git else fields, not is_git).open(bench)


async def keep(bench: "Workbench", side: str) -> None:
    await _rule(bench, f"Keep {side}", "keep", {}, keep=side)


async def both(bench: "Workbench") -> None:
    hints = {"A": "when A applies, such as version<2", "B": "when B applies, such as version>=2"}
    await _rule(bench, "Keep both", "both", hints)


async def defer(bench: "Workbench") -> None:
    await _rule(bench, "Defer", "defer", {})


async def merge(bench: "Workbench") -> None:
    if bench.tab is bench.inbox:
        await merge_into(bench)
        return
    conflict = await _conflict(bench)
    draft = await asyncio.to_thread(bench.session.forge.merge_draft, conflict["path"])

    def write(why: str) -> None:
        def save(forge: Forge, text: str) -> Json:
            return forge.resolve(conflict["path"], "merge", why, text=text, version=conflict["version"])

        title = "Make one text of the two: A is above the markers, B below"
        EditDialog(bench.session, title, draft, conflict["sides"]["A"].get("role", ""), save).open(bench)

    if conflict["kind"] == "git":
        write("")
        return
    preview = (
        f"Next you write one text for both. {conflict['sides']['A']['id']} takes it, and the other side is retired."
    )
    await Prompt(f"Merge: {conflict['title']}", "why?", required=True, preview=preview).open(bench, write)


def make_rule(bench: "Workbench") -> Awaitable[object]:
    conflict = bench.tab.seen

    def propose(prefer: str) -> None:
        bench.session.write(lambda f: f.propose_rule(conflict["path"], prefer), done=lambda r: bench.reveal(r["ids"]))

    choices = [(name, name, words) for name, words in conflict["could_prefer"].items()]
    return Picker(f"In low-risk {conflict['kind']} conflicts, keep", choices).open(bench, propose)


def advance(bench: "Workbench") -> None:
    path = bench.tab.selection[0].path

    def step(forge: Forge) -> Json:
        following = next((rule["next"] for rule in forge.rules()["items"] if rule["path"] == path), None)
        if not following:
            raise ForgeError("illegal_transition", "This rule is merged already.", "It can only be rolled back.")
        return forge.advance_rule(following, path)

    bench.session.write(step)


def roll_back(bench: "Workbench") -> None:
    path = bench.tab.selection[0].path
    bench.session.write(lambda forge: forge.advance_rule("rollback", path))


def scan(bench: "Workbench") -> None:
    bench.session.write(Forge.scan_conflicts, done=lambda result: bench.reveal(result["found"]))


def second_opinion(bench: "Workbench") -> None:
    session, path = bench.session, bench.tab.selection[0].path

    async def ask() -> None:
        try:
            opinion = await asyncio.to_thread(session.slow.second_opinion, path)
            session.tell(f"On {opinion['id']}, {advice_of(opinion)}", "warning")
        except ForgeError as error:
            session.complain(error)

    session.tell("Asking your model…")
    in_background(bench, ask, replacing="opinion")
