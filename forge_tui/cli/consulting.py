"""Commands that assemble what an agent needs for a task."""

from textwrap import indent

from forge_tui.cli.call import Call, Reply
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Json
from forge_tui.facts import advice_of


def _budget(call: Call) -> Json:
    return {"tokens": call.args.budget} if call.args.budget else {}


def context(call: Call) -> Reply:
    args = call.args
    found = call.forge.context(call.text, args.file, args.task, args.instruction, **_budget(call))
    lines: list[Line] = [
        [
            (f"{line['layer']:<13}", "dim"),
            line["text"],
            ("  [" + "; ".join([line["source"], *line.get("remarks", ())]) + "]", "cyan"),
        ]
        for line in found["lines"]
    ]
    for clash in found["clashes"]:
        lines += [
            "",
            [(f"{'Clash' if clash['sure'] else 'May clash'}: {clash['because']}. {clash['advice']}", "yellow")],
        ]
        lines += [[f"  {side['text']}", (f"  [{side['source']}]", "cyan")] for side in clash["sides"]]
    lines += [[(f"! {warning}", "yellow")] for warning in found["warnings"]]
    cut = ", ".join(f"{count} of {layer}" for layer, count in found["omitted"].items())
    return Reply(found, lines, [f"Lines over the budget: {cut}."] if cut else ["No layer has anything."] * (not lines))


def consult(call: Call) -> Reply:
    args = call.args
    if args.conflict:
        opinion = call.forge.second_opinion(args.conflict)
        return Reply(opinion, [advice_of(opinion)], ["That is only advice. A person rules with `resolve`."])
    if not (args.text or args.file):
        raise ForgeError("usage", "consult needs something to go on.", "Give a task, --file or --conflict.")
    deposit = call.read(args.deposit) if args.deposit else None
    found = call.forge.consult(call.text, args.file, deposit, not args.no_model, **_budget(call))
    lines: list[Line] = [
        [("Effect on the task", "bold"), (f"  as {found['model']} puts it" * bool(found["model"]), "dim")]
    ]
    for entry in found["effect"]:
        about = [entry["role"], entry["status"], "stale" if entry["stale"] else "fresh", entry["source"]]
        about += [f"when {key} {value}" for key, value in entry["applies_when"].items()]
        lines.append([(entry["id"], "cyan"), f" {entry['effect']}", (f"  {' · '.join(filter(None, about))}", "dim")])
        lines += [[("  For this task: ", "dim"), entry["reading"]]] if "reading" in entry else []
        for name, text in entry["sections"].items():
            lines += [[(f"  {name}", "dim")], indent(text, "    ")]
    lines += ["None: nothing in the store bears on this."] * (not found["effect"])
    offered = found["deposit"]
    lines += ["", [("Deposit", "bold")]]
    lines.append(
        f"{offered['outcome']} {offered['id'] or ''}".strip() + f": {offered['reason']}"
        if offered
        else "None was offered."
    )
    lines += ["", [("Open questions", "bold")], *([f"- {question}" for question in found["questions"]] or ["None."])]
    return Reply(found, lines, found["warnings"])
