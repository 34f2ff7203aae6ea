"""Keys that write or edit text."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.browse_views import CodePlace
from forge_tui.core.model.views.write_views import Written
from forge_tui.editor import open_in_editor
from forge_tui.forge import Forge
from forge_tui.screens.background import NoTerminal, outside
from forge_tui.screens.dialogs.dialog import Picker, Prompt
from forge_tui.screens.keys.selection import named
from forge_tui.screens.tab_deck import TabDeck


def new(deck: TabDeck) -> Awaitable[object]:
    from forge_tui.screens.dialogs.edit_dialog import EditDialog

    scopes, entry = deck.map.scopes, deck.tab.list.current
    scope = scopes.scope if deck.tab is deck.map and scopes.scope else "project"
    anchors = [entry.key.rstrip("/")] if entry and deck.tab.LABEL == "Files" else []

    def write(role: str) -> None:
        template = deck.session.forge.template(role, scope, anchors)
        title = f"New {role}: {ROLES[role].question}"
        dialog = EditDialog(deck.session, title, template, role, lambda forge, text: forge.new(role, text, accept=None))
        dialog.open(deck, lambda result: deck.reveal(result["ids"]))

    roles = [(role.name, role.name, role.question) for role in ROLES.values()]
    return Picker("What does it answer?", roles, "rationale").open(deck, write)


async def edit(deck: TabDeck, in_editor: bool = False) -> None:
    from forge_tui.screens.dialogs.edit_dialog import EditDialog, Overtaken

    entry = deck.tab.list.current
    if entry and entry.problem:
        return _mend(deck, entry.problem.file)
    row = deck.tab.selection[0]
    if not in_editor and (place := await asyncio.to_thread(deck.session.forge.followed_document, row.path)):
        with suppress(NoTerminal):  # The form is all that a browser has.
            return _edit_document(deck, place)
    seen = await asyncio.to_thread(deck.session.forge.editable, row.path)

    def save(forge: Forge, text: str) -> Written:
        nonlocal seen
        try:
            return forge.edit(row.path, text, version=seen["version"])
        except ForgeError as error:
            if error.code != "changed":
                raise
            seen = rebased = forge.rebased(row.path, seen["text"], text)
            raise Overtaken(rebased["merged"], rebased["clean"]) from None

    dialog = EditDialog(deck.session, f"Edit {named([row])}", seen["text"], row.role, save, in_editor)
    await dialog.open(deck, lambda result: deck.reveal(result["ids"], stay=True))
    return None


def _edit_document(deck: TabDeck, place: CodePlace) -> None:
    session = deck.session
    outside(deck.app, lambda: open_in_editor(session.forge.location.root / place["path"], place["line"]))
    own_keys = f"{session.keys['editor']} edits the item itself, such as its anchors."
    session.tell(f"This item follows {place['path']}, as that is committed. {own_keys}")


def _mend(deck: TabDeck, path: str) -> None:
    """The core cannot read this file, so its owner edits it by hand."""
    outside(deck.app, lambda: open_in_editor(deck.session.forge.location.stored(path)))
    deck.session.tell(f"Press {deck.session.keys['commit']} to commit your edit.")


def note(deck: TabDeck) -> Awaitable[object]:
    def write(text: str) -> None:
        def refused(error: ForgeError) -> None:
            Prompt("Add a note", "", text, required=True, preview=str(error)).open(deck, write)

        deck.session.write(
            lambda f: f.note(text), done=lambda done: deck.reveal(done["ids"], stay=True), refused=refused
        )

    return Prompt("Add a note", "something unproven or short-lived", required=True).open(deck, write)
