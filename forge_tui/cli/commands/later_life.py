"""`health`, `graduate` and `forget`: finding what has had its day, and taking it out."""

from forge_tui.cli.call import Call, Reply, changed, command, commit_line
from forge_tui.cli.options import ID, REASON, WHY, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.facts import bar_of, sparkline

_IDS_SHOWN = 3


@command("health", "figures on the store, and what to keep, demote or retire")
def health(call: Call) -> Reply:
    answer, lines = call.forge.health(), list[Line]()
    for figure in answer["figures"]:
        most = max((bar["value"] for bar in figure["bars"]), default=0)
        lines.append([(figure["title"], "bold"), f"  {figure['headline']}"])
        for bar in figure["bars"]:
            plot = sparkline(bar["weeks"]) if "weeks" in bar else bar_of(bar["value"], most, 12)
            ids = " ".join(bar["ids"][:_IDS_SHOWN]) + (" …" if len(bar["ids"]) > _IDS_SHOWN else "")
            aside = f" {bar.get('note') or ids}"
            lines.append([f"  {bar['label'][:28]:<28}{bar['value']:>5} ", (f"{plot:<12}", "cyan"), (aside, "dim")])
    return Reply(answer, [*lines, *(f"{s['advice']} {s['id']}: {s['why']}" for s in answer["suggestions"])])


@command(
    "graduate",
    "turn an item into a check or a skill, or point to its test",
    ID,
    value("--forbid", "REGEX", "a constraint: no file of it may match"),
    value("--require", "REGEX", "a constraint: each file of it must match"),
    switch("--skill", "a runbook: write it as an agent skill"),
    value("--to", "PATH[::NAME]", "a test or lint rule that holds it already"),
    WHY,
)
def graduate(call: Call) -> Reply:
    given = {how: value for how in ("forbid", "require", "skill", "to") if (value := getattr(call.args, how))}
    if len(given) != 1:
        raise ForgeError("usage", "graduate takes one target.", "Give --forbid, --require, --skill or --to.")
    ((how, value),) = given.items()
    return changed(call.forge.graduate(call.args.id, how, str(value), call.args.why))


@command(
    "forget",
    "remove a record and its copies for good; a preview without --yes",
    value("id", "ID", "an item, a note or a task", nargs="?"),
    switch("--expired", "all that is past its retention"),
    REASON,
    switch("--yes", "do it"),
)
def forget(call: Call) -> Reply:
    args = call.args
    if bool(args.id) == args.expired:
        raise ForgeError("usage", "forget takes an id or --expired.", "Give one of the two.")
    result = call.forge.forget(args.id, args.why, dry_run=not args.yes)
    lines: list[Line] = [f"{'removed' if args.yes else 'would remove'} {path}" for path in result["removed"]]
    lines += filter(None, [result["history"], result["purge"]])
    data = {**result, "applied": args.yes}
    if args.yes or not result["removed"]:
        return Reply(data, [*lines, commit_line(result)], result["warnings"])
    return Reply(data, lines, [*result["warnings"], "This cannot be undone. Add --yes to do it."])
