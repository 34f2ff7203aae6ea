"""Commands for the daily log and for tasks."""

from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.facts import DIGEST_PARTS, tally, task_facts

_SHOWN = 15


def promote(call: Call) -> Reply:
    return changed(call.forge.promote(call.args.id, call.args.role))


def digest(call: Call) -> Reply:
    found = call.forge.digest(call.args.days)
    lines: list[Line] = []
    for key, title in DIGEST_PARTS.items():
        if entries := found[key]:
            lines += ["", [(title, "bold"), f"  {tally(entries)}"]]
            lines += [
                ["  ", (e["id"], "cyan"), (f"  {e['what']:<9} ", "dim"), e["title"], (f"  {e['detail']}", "dim")]
                for e in entries[:_SHOWN]
            ]
            lines += [f"  and {len(entries) - _SHOWN} more, which --json lists"] * (len(entries) > _SHOWN)
    earlier = ["", f"{plural(found['due_earlier'], 'item')} fell due before that."] * bool(found["due_earlier"])
    return Reply(found, [f"Since {found['since']}" + ("" if lines else ", nothing has happened."), *lines, *earlier])


def task(call: Call) -> Reply:
    args, forge, ref = call.args, call.forge, call.text or None
    if args.step in ("list", "resume") and (args.done or args.next or args.blocker):
        raise ForgeError("usage", f"`task {args.step}` only reads.", "Record progress with `task checkpoint`.")
    if args.step == "list":
        found = forge.tasks(args.all)
        listed: list[Line] = [
            [(t["id"], "cyan"), (f"  {t['status']}  {t['at'][:10]}  ", "dim"), t["goal"], (f"  {t['branch']}", "dim")]
            for t in found["items"]
        ]
        return Reply(found, listed, ["No task is open."] * (not listed))
    if args.step == "resume":
        found = forge.resume_task(ref)
        kept = found["task"]
        heading: Line = [(kept["id"], "cyan"), " ", (kept["goal"], "bold"), (f"  {kept['status']}", "dim")]
        facts: list[Line] = [[(f"{label:<12}", "dim"), text] for label, text in task_facts(kept, found["since"])]
        return Reply(found, [heading, *facts, *filter(None, [kept["body"].strip()])])
    if args.step == "start":
        return changed(forge.start_task(ref or "", args.done, args.next, args.blocker))
    return changed(forge.checkpoint_task(ref, args.done, args.next or None, args.blocker or None, args.step == "done"))
