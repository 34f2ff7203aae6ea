"""Commands by which knowledge is offered."""

from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line


def deposit(call: Call) -> Reply:
    args = call.args
    name = "stdin" if args.file == "-" else args.file
    result = call.forge.deposit(call.read(args.file), args.dry_run, args.note, name)
    outcome = (result["outcome"], "yellow" if result["outcome"] in ("skip", "conflict") else "green")
    lines: list[Line] = [
        ["dry run: " * args.dry_run, outcome, f" {result['id']}" if result["id"] else "", f": {result['reason']}"]
    ]
    if result.get("note"):
        lines.append(f"Its text is kept as the note {result['note']}.")
    return Reply(result, lines, [*result["flags"], *result["warnings"]])


def note(call: Call) -> Reply:
    return changed(call.forge.note(call.text, call.args.task, call.args.failure))
