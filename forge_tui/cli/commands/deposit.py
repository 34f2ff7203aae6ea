"""`deposit`: offering knowledge to the gate."""

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import DRY_RUN, switch, value
from forge_tui.cli.terminal import Line


@command(
    "deposit",
    "offer knowledge to the gate, which writes nothing by default",
    value("file", "FILE", "Markdown with front matter, or JSON with `body` (- for stdin)"),
    DRY_RUN,
    switch("--note", "if it is skipped, leave its text in the daily log"),
)
def deposit(call: Call) -> Reply:
    args = call.args
    name = "stdin" if args.file == "-" else args.file
    result = call.forge.deposit(call.read(args.file), args.dry_run, args.note, name)
    outcome = (result["outcome"], "yellow" if result["outcome"] in ("skip", "conflict") else "green")
    lead, filed_as = "dry run: " if args.dry_run else "", f" {result['id']}" if result["id"] else ""
    lines: list[Line] = [[lead, outcome, filed_as, f": {result['reason']}"]]
    for near in result["near"] if result["outcome"] == "create" else ():
        lines += ["", [(near["id"], "cyan"), f" {near['title']} ", (near["status"], "dim")]]
        lines += [f"  {text}" for text in dict.fromkeys([near["summary"], *near["sentences"]]) if text != near["title"]]
    if result.get("note"):
        lines.append(f"Its text is kept as the note {result['note']}.")
    return Reply(result, lines, [*result["flags"], *result["warnings"]])
