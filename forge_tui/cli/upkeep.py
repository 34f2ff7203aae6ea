"""Commands that keep the store current."""

from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Problem
from forge_tui.core.format.text import plural
from forge_tui.facts import bar_of, sparkline


def due(call: Call) -> Reply:
    answer = call.forge.due(call.args.owner, call.args.reason, call.args.snoozed)
    lines: list[Line] = []
    for item in answer["items"]:
        lines.append([(item["id"], "cyan"), " ", (item["title"], "bold"), (f"  {item['owner'] or ''}", "dim")])
        lines += [[(f"  {entry['kind']:<12}", "yellow"), entry["detail"]] for entry in item["reasons"]]
    return Reply(answer, lines, [] if lines else ["Nothing is due."])


def snooze(call: Call) -> Reply:
    return changed(call.forge.snooze(call.args.ids, call.args.days, call.args.why))


def anchor(call: Call) -> Reply:
    return changed(call.forge.anchor_mentions(call.args.ids))


def feedback(call: Call) -> Reply:
    return changed(call.forge.feedback(call.args.id, call.args.verdict, call.args.why))


def health(call: Call) -> Reply:
    answer, lines = call.forge.health(), list[Line]()
    for figure in answer["figures"]:
        most = max((bar["value"] for bar in figure["bars"]), default=0)
        lines.append([(figure["title"], "bold"), f"  {figure['headline']}"])
        for bar in figure["bars"]:
            plot = sparkline(bar["weeks"]) if "weeks" in bar else bar_of(bar["value"], most, 12)
            aside = f" {bar.get('note') or ' '.join(bar['ids'][:3]) + ' …' * (len(bar['ids']) > 3)}"
            lines.append([f"  {bar['label'][:28]:<28}{bar['value']:>5} ", (f"{plot:<12}", "cyan"), (aside, "dim")])
    return Reply(answer, [*lines, *(f"{s['advice']} {s['id']}: {s['why']}" for s in answer["suggestions"])])


def graduate(call: Call) -> Reply:
    given = {how: value for how in ("forbid", "require", "skill", "to") if (value := getattr(call.args, how))}
    if len(given) != 1:
        raise ForgeError("usage", "graduate takes one target.", "Give --forbid, --require, --skill or --to.")
    ((how, value),) = given.items()
    return changed(call.forge.graduate(call.args.id, how, str(value), call.args.why))


def forget(call: Call) -> Reply:
    args = call.args
    if bool(args.id) == args.expired:
        raise ForgeError("usage", "forget takes an id or --expired.", "Give one of the two.")
    result = call.forge.forget(args.id, args.why, dry_run=not args.yes)
    lines: list[Line] = [f"{'removed' if args.yes else 'would remove'} {path}" for path in result["removed"]]
    lines += filter(None, [result["history"], result["purge"]])
    if args.yes or not result["removed"]:
        return changed(result | {"applied": args.yes}, *lines)
    return Reply(
        result | {"applied": False}, lines, [*result["warnings"], "This cannot be undone. Add --yes to do it."]
    )


def check(call: Call) -> Reply:
    fixed = call.forge.reanchor() if call.args.fix else None
    answer = call.forge.check(call.args.base)
    problems = [Problem(**problem) for problem in answer["problems"]]
    errors = sum(problem.severity == "error" for problem in problems)
    lines: list[Line] = [*changed(fixed).lines] if fixed else []
    for problem in problems:
        tone = "red" if problem.severity == "error" else "yellow"
        lines.append(
            _annotation(problem) if call.args.format == "github" else [(f"{problem.severity}: ", tone), str(problem)]
        )
    if call.args.format == "markdown":
        lines = [
            answer.get("markdown", ""),
            *(["", "```", *(f"{p.severity}: {p}" for p in problems), "```"] if problems else []),
        ]
    elif call.args.base:
        lines += [""] * bool(lines) + [answer["markdown"]]
    total = f"{plural(errors, 'error')} and {plural(len(problems) - errors, 'warning')}."
    return Reply(answer | ({"fixed": fixed["ids"]} if fixed else {}), lines, [total], 1 if errors else 0)


def _annotation(problem: Problem) -> str:
    def escaped(text: str, characters: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in characters else c for c in text)

    text = f"{problem.why} {problem.fix}" + (f" (ask {problem.owner})" if problem.owner else "")
    file, message = escaped(problem.file, "%\r\n:,"), escaped(text, "%\r\n")
    return f"::{problem.severity} file={file},line={problem.line}::{message}"
