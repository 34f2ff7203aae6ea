"""`task`: progress that outlasts a conversation."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import many, one_of, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import TASK_STEPS
from forge_tui.facts import task_facts


@command(
    "task",
    "keep a task's progress, so that a new conversation can carry on",
    one_of("step", "STEP", TASK_STEPS, "what to do"),
    value("text", "GOAL_OR_ID", "for start, the goal; else the id, if several are open", nargs="*"),
    many("--done", "TEXT", "a step that is finished"),
    many("--next", "TEXT", "a step to come, replacing the earlier ones"),
    many("--blocker", "TEXT", 'what stands in the way, replacing the earlier ones ("" clears them)'),
    switch("--all", "for list: also those that are done"),
)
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
        return Reply(found, listed, [] if listed else ["No task is open."])
    if args.step == "resume":
        resumed = forge.resume_task(ref)
        kept = resumed["task"]
        heading: Line = [(kept["id"], "cyan"), " ", (kept["goal"], "bold"), (f"  {kept['status']}", "dim")]
        facts: list[Line] = [[(f"{label:<12}", "dim"), text] for label, text in task_facts(kept, resumed["since"])]
        return Reply(resumed, [heading, *facts, *filter(None, [kept["body"].strip()])])
    if args.step == "start":
        return changed(forge.start_task(ref or "", args.done, args.next, args.blocker))
    return changed(forge.checkpoint_task(ref, args.done, args.next or None, args.blocker or None, args.step == "done"))
