"""`new` and `edit`: an item's text, from a file or from the editor."""

import os
from collections.abc import Callable

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import FROM, ID, RECORD, WHY, many, one_of, switch
from forge_tui.cli.terminal import agrees, is_interactive, tell
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.write_views import Written
from forge_tui.editor import draft_file, run_editor


@command(
    "new",
    "write an item",
    one_of("role", "ROLE", ROLES, "its role"),
    FROM,
    switch("--accept", "make it active, not a draft"),
    RECORD,
    WHY,
)
def new(call: Call) -> Reply:
    args = call.args

    def save(text: str, name: str) -> Written:
        return call.forge.new(args.role, text, args.accept or args.record, args.why, name, record=args.record)

    if args.source:
        return changed(save(call.read(args.source), args.source))
    call.forge.location.require_store()
    return changed(_in_editor(call, call.forge.template(args.role), save))


@command(
    "edit",
    "change an item or a candidate",
    ID,
    FROM,
    many("--set", "KEY=VALUE", "set a key; an empty value removes it"),
    WHY,
)
def edit(call: Call) -> Reply:
    args = call.args
    if bare := next((setting for setting in args.set if "=" not in setting), None):
        raise ForgeError("usage", f'--set "{bare}" has no value.', "Write KEY=VALUE, or KEY= to remove the key.")
    settings = dict(setting.split("=", 1) for setting in args.set)
    if args.source or settings:
        text = call.read(args.source) if args.source else None
        return changed(call.forge.edit(args.id, text, settings, args.why, name=args.source or ""))
    seen = call.forge.editable(args.id)

    def save(text: str, name: str) -> Written:
        return call.forge.edit(seen["path"], text, why=args.why, version=seen["version"], name=name)

    return changed(_in_editor(call, seen["text"], save))


def _in_editor(call: Call, text: str, save: Callable[[str, str], Written]) -> Written:
    """Let a person edit until the text is taken or they give up. What they typed is never lost."""
    call.forge.require_person(call.name)
    if not is_interactive() and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise ForgeError("usage", "There is no terminal to open an editor in.", "Give the text with --from FILE.")
    file = draft_file(text)
    while True:
        typed = run_editor(file)
        try:
            result = save(typed, str(file))
        except ForgeError as error:
            if is_interactive():
                tell(str(error))
            if agrees("Edit it again?"):
                continue
            kept = f"Your text is in {file}: pass it with --from."
            raise ForgeError(error.code, error.message, f"{error.fix} {kept}") from None
        file.unlink()
        return result
