"""Keys that write or edit text."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.model.roles import ROLES
from forge_tui.editor import open_in_editor
from forge_tui.forge import Forge
from forge_tui.screens.background import outside
from forge_tui.screens.dialogs.edit import EditDialog, Overtaken
from forge_tui.screens.dialogs.small import Picker, Prompt
from forge_tui.screens.keys.deciding import named

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench


def new(bench: "Workbench") -> Awaitable[object]:
    grid, entry = bench.map.grid, bench.tab.list.current
    scope = (bench.tab is bench.map and grid.scope) or "project"
    anchors = [entry.key.rstrip("/")] if entry and bench.tab.LABEL == "Files" else []

    def write(role: str) -> None:
        template = bench.session.forge.template(role, scope, anchors)
        title = f"New {role}: {ROLES[role].question}"
        dialog = EditDialog(
            bench.session, title, template, role, lambda forge, text: forge.new(role, text, accept=None)
        )
        dialog.open(bench, lambda result: bench.reveal(result["ids"]))

    roles = [(role.name, role.name, role.question) for role in ROLES.values()]
    return Picker("What does it answer?", roles, grid.role or "rationale").open(bench, write)


async def edit(bench: "Workbench", in_editor: bool = False) -> None:
    entry = bench.tab.list.current
    if entry and entry.problem:
        return _mend(bench, entry.problem.file)
    row = bench.tab.current or bench.tab.selection[0]
    seen = await asyncio.to_thread(bench.session.forge.editable, row.path)

    def save(forge: Forge, text: str) -> Json:
        try:
            return forge.edit(row.path, text, version=seen["version"])
        except ForgeError as error:
            if error.code != "changed":
                raise
            seen.update(forge.rebased(row.path, seen["text"], text))
            raise Overtaken(seen["merged"], seen["clean"]) from None

    dialog = EditDialog(bench.session, f"Edit {named([row])}", seen["text"], row.role, save, in_editor)
    await dialog.open(bench, lambda result: bench.reveal(result["ids"], stay=True))
    return None


def _mend(bench: "Workbench", path: str) -> None:
    """The core cannot read this file, so its owner edits it by hand."""
    outside(bench.app, lambda: open_in_editor(bench.session.forge.location.stored(path)))
    bench.session.tell(f"Press {bench.session.keys['commit']} to commit your edit.")


def note(bench: "Workbench") -> Awaitable[object]:
    def write(text: str) -> None:
        def refused(error: ForgeError) -> None:
            Prompt("Add a note", "", text, True, str(error)).open(bench, write)

        bench.session.write(lambda f: f.note(text), done=lambda done: bench.reveal(done["ids"], True), refused=refused)

    return Prompt("Add a note", "something unproven or short-lived", required=True).open(bench, write)
