"""`export`: the store as a site or a bundle."""

from pathlib import Path

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import value
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural


@command(
    "export",
    "write the knowledge out, without what is private",
    value("--html", "DIR", "as a static, searchable site"),
    value("--okf", "DIR", "as an Open Knowledge Format bundle"),
)
def export(call: Call) -> Reply:
    args = call.args
    if bool(args.html) == bool(args.okf):
        raise ForgeError("usage", "export needs one format and its folder.", "Give --html DIR or --okf DIR.")
    result = call.forge.export_html(Path(args.html)) if args.html else call.forge.export_okf(Path(args.okf))
    return Reply(result, [f"Wrote {plural(result['items'], 'item')} to {result['path']}."], result["warnings"])
