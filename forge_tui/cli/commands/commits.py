"""`history`, `undo` and `commit`: the store's commits."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import ID, LIMIT, WHY, switch, value
from forge_tui.cli.terminal import Line


@command("history", "an item's revisions and commits, or the store's", value("id", "ID", ID.help, nargs="?"), LIMIT)
def history(call: Call) -> Reply:
    found = call.forge.history(call.args.id, call.args.limit or 50)
    lines: list[Line] = [
        [
            (f"{step['at'][:10]}  ", "dim"),
            f"{step['op']:<10} {step['status'] or '':<13}",
            (step["by"], "cyan"),
            f"  {step['why']}",
        ]
        for step in reversed(found["revisions"])
    ]
    if lines:
        lines.append("")
    lines += [
        [
            (f"{commit['at'][:10]}  ", "dim"),
            (commit["commit"][:7], "yellow"),
            f" {commit['subject']}  ",
            (commit["author"], "cyan"),
        ]
        for commit in found["commits"]
    ]
    return Reply(found, lines)


@command(
    "undo",
    "take back your latest change, as a new commit",
    switch("--skip", "leave that change as it is, so that the one before can be undone"),
)
def undo(call: Call) -> Reply:
    return changed(call.forge.undo(call.args.skip))


@command("commit", "validate and commit what waits, hand edits too", WHY)
def commit(call: Call) -> Reply:
    return changed(call.forge.commit(call.args.why))
