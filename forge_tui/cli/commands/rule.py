"""`rule`: the rules that settle low-risk conflicts."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import WHY, count, one_of, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import CONFLICT_KINDS, RULE_PREFERENCES, RULE_STEPS
from forge_tui.core.model.roles import ROLES
from forge_tui.facts import rule_record


@command(
    "rule",
    "list, propose and advance the rules that settle low-risk conflicts",
    one_of("step", "STEP", ("list", "propose", *RULE_STEPS), "what to do"),
    value("id", "ID", "the rule; for propose, a resolved conflict to learn from", nargs="?"),
    one_of("--prefer", "SIDE", RULE_PREFERENCES, "the side that it keeps"),
    one_of("--kind", "KIND", CONFLICT_KINDS, "only one kind of conflict"),
    one_of("--role", "ROLE", ROLES, "only one role"),
    value("--scope", "SCOPE", "only within a scope"),
    value("--share", "PERCENT", "for canary: how many of its cases it settles (25)", type=count),
    WHY,
)
def rule(call: Call) -> Reply:
    args = call.args
    if args.step == "list":
        answer = call.forge.rules()
        lines: list[Line] = [
            [
                (found["id"], "cyan"),
                (f"  {found['stage']:<12}", "dim"),
                found["summary"],
                (f"  {rule_record(found)}", "dim"),
            ]
            for found in answer["items"]
        ]
        return Reply(answer, lines, [] if lines else ["There are no rules yet."])
    if args.step == "propose":
        return changed(call.forge.propose_rule(args.id, args.prefer, args.kind, args.role, args.scope, args.why))
    if not args.id:
        raise ForgeError("usage", f"rule {args.step} needs a rule's id.", "`forge-memory rule list` shows them.")
    result = call.forge.advance_rule(args.step, args.id, args.why, args.share)
    return changed(result, *result["effects"])
