"""`semantic`: switching recall by meaning on and off."""

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import value
from forge_tui.cli.terminal import progress_bar
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural


@command(
    "semantic",
    "also recall by meaning, with a small model that `on` fetches",
    value("switch", "STATE", "on, off or status", choices=["on", "off", "status"], nargs="?"),
    value("--model", "DIR", "with on: use the model in this folder, and fetch nothing"),
)
def semantic(call: Call) -> Reply:
    args = call.args
    if args.model and args.switch != "on":
        raise ForgeError("usage", "--model goes with `semantic on`.", "Run `forge-memory semantic on --model DIR`.")
    with progress_bar("Embedding") as progress:
        found = call.forge.semantic({"on": True, "off": False}.get(args.switch), args.model, progress)
    state = f"on: {plural(found['items'], 'item')} embedded with {found['model']}" if found["enabled"] else "off"
    return Reply(found, [f"Semantic recall is {state}"], found["warnings"])
