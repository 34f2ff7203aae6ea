"""The `export` command."""

from forge_tui.cli.call import Call, Reply
from forge_tui.core.errors import ForgeError
from forge_tui.core.text import plural


def export(call: Call) -> Reply:
    args = call.args
    if not args.html:
        raise ForgeError("usage", "export needs a format and a folder.", "Give --html DIR.")
    result = call.forge.export_html(call.folder.resolve() / args.html)
    return Reply(result, [f"Wrote {plural(result['items'], 'item')} to {result['path']}."], result["warnings"])
