"""`note`, `promote` and `digest`: the daily log."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import count, one_of, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.format.text import plural
from forge_tui.core.model.roles import ROLES
from forge_tui.facts import digest_parts, tally

_SHOWN = 15


@command(
    "note",
    "append to the daily log",
    value("text", "TEXT", "the note (- for stdin)", nargs="+"),
    value("--task", "TASK", "what you were doing, in words or as a task's id", default=""),
    switch("--failure", "it is something that went wrong, which may become a diagnosis"),
)
def note(call: Call) -> Reply:
    return changed(call.forge.note(call.text, call.args.task, call.args.failure))


@command(
    "promote",
    "make a candidate of a note",
    value("id", "ID", "the note"),
    one_of("--role", "ROLE", ROLES, "if the guess is wrong"),
)
def promote(call: Call) -> Reply:
    return changed(call.forge.promote(call.args.id, call.args.role))


@command(
    "digest",
    "the latest notes, deposits, rulings and tasks, and what fell due",
    value("--days", "N", "how far back, such as 1, 7 or 30 (7)", type=count, default=7),
)
def digest(call: Call) -> Reply:
    found = call.forge.digest(call.args.days)
    lines: list[Line] = []
    for title, entries in digest_parts(found).items():
        lines += ["", [(title, "bold"), f"  {tally(entries)}"]]
        lines += [
            ["  ", (e["id"], "cyan"), (f"  {e['what']:<9} ", "dim"), e["title"], (f"  {e['detail']}", "dim")]
            for e in entries[:_SHOWN]
        ]
        if len(entries) > _SHOWN:
            lines.append(f"  and {len(entries) - _SHOWN} more, which --json lists")
    heading = f"Since {found['since']}" + ("" if lines else ", nothing has happened.")
    if found["due_earlier"]:
        lines += ["", f"{plural(found['due_earlier'], 'item')} fell due before that."]
    return Reply(found, [heading, *lines])
