"""`export`: the store as a site, a bundle, or an agent's own rules."""

from pathlib import Path

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import one_of, switch, value
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.exported_rules import RULE_FOLDERS, SHARED_FILES


@command(
    "export",
    "write the knowledge out, without what is private",
    value("--html", "DIR", "as a static, searchable site"),
    value("--okf", "DIR", "as an Open Knowledge Format bundle"),
    one_of("--rules", "AGENT", [*RULE_FOLDERS, *SHARED_FILES], "the confirmed constraints, as the own rules of"),
    switch("--remove", "with --rules, take them out again"),
)
def export(call: Call) -> Reply:
    args = call.args
    if sum(map(bool, (args.html, args.okf, args.rules))) != 1 or (args.remove and not args.rules):
        raise ForgeError("usage", "export needs one format.", "Give --html DIR, --okf DIR or --rules AGENT.")
    if args.rules:
        rules = call.forge.export_rules(args.rules, args.remove)
        kept = "" if args.remove else " `forge-memory check` says when they are behind."
        note = f"Review these files, and commit them.{kept}" if rules["changed"] else "Nothing to change."
        return Reply(rules, [f"changed {path}" for path in rules["changed"]], [note])
    result = call.forge.export_html(Path(args.html)) if args.html else call.forge.export_okf(Path(args.okf))
    return Reply(result, [f"Wrote {plural(result['items'], 'item')} to {result['path']}."], result["warnings"])
