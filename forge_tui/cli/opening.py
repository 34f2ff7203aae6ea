"""Commands that open the workbench."""

import gc

from forge_tui.cli.call import Call, Reply
from forge_tui.cli.terminal import Line, is_interactive
from forge_tui.forge import Forge


def tour(call: Call) -> Reply:
    call.forge.location.require_store()
    if is_interactive() and not call.args.json:
        return open_workbench(call.forge, read_only=True)
    found = call.forge.tour()
    lines: list[Line] = []
    for chapter in found["chapters"]:
        lines.append([(f"{chapter['scope']}: {chapter['title']}", "bold")])
        lines += [
            [" ✓ " if stop["read"] else "   ", (stop["id"], "cyan"), f" {stop['title']}"] for stop in chapter["stops"]
        ]
    return Reply(found, lines, ["There is nothing to tour yet."] * (not lines))


def open_workbench(forge: Forge, read_only: bool = False) -> Reply:
    # Python's default has the collector walk every row of a large store again and again, and keys wait meanwhile.
    gc.set_threshold(100_000, 20, 100)
    from forge_tui.app import ForgeApp

    _ = forge.config  # A store that cannot be read is refused here, in plain text.
    app = ForgeApp(forge, read_only)
    try:
        app.run()
    finally:
        forge.close()
    return Reply({}, exit_code=app.return_code or 0)
