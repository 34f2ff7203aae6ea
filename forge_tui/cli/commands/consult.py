"""`context` and `consult`: what an agent needs for a task, assembled."""

from textwrap import indent

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.item_lines import lead_line
from forge_tui.cli.options import BUDGET, FILES, TASK, many, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.facts import advice_of

_TOKENS = 2000


@command(
    "context",
    "project knowledge, task progress, instructions and preferences, with sources",
    TASK,
    FILES,
    value("--task", "TASK", "the task whose progress to add, in words or as its id"),
    many("--instruction", "TEXT", "something the user has said in this conversation"),
    BUDGET,
)
def context(call: Call) -> Reply:
    args = call.args
    found = call.forge.context(call.text, args.file, args.task, args.instruction, args.budget or _TOKENS)
    lines: list[Line] = [
        [
            (f"{line['layer']:<13}", "dim"),
            line["text"],
            ("  [" + "; ".join([line["source"], *line.get("remarks", ())]) + "]", "cyan"),
        ]
        for line in found["lines"]
    ]
    lines += map(lead_line, found["leads"])
    for clash in found["clashes"]:
        lines += [
            "",
            [(f"{'Clash' if clash['sure'] else 'May clash'}: {clash['because']}. {clash['advice']}", "yellow")],
        ]
        lines += [[f"  {side['text']}", (f"  [{side['source']}]", "cyan")] for side in clash["sides"]]
    lines += [[(f"! {warning}", "yellow")] for warning in found["warnings"]]
    cut = ", ".join(f"{count} of {layer}" for layer, count in found["omitted"].items())
    if cut:
        return Reply(found, lines, [f"Lines over the budget: {cut}."])
    return Reply(found, lines, [] if lines else ["No layer has anything."])


@command(
    "consult",
    "what the store means for a task, and the questions that it leaves open",
    TASK,
    FILES,
    value("--deposit", "FILE", "also offer this to the deposit gate (- for stdin)"),
    value("--conflict", "ID", "instead, ask your model for a second opinion on a conflict"),
    switch("--no-model", "give the sections themselves, though a model is configured"),
    BUDGET,
)
def consult(call: Call) -> Reply:
    args = call.args
    if args.conflict:
        opinion = call.forge.second_opinion(args.conflict)
        return Reply(opinion, [advice_of(opinion)], ["That is only advice. A person rules with `resolve`."])
    if not (args.text or args.file):
        raise ForgeError("usage", "consult needs something to go on.", "Give a task, --file or --conflict.")
    deposit = call.read(args.deposit) if args.deposit else None
    found = call.forge.consult(call.text, args.file, deposit, not args.no_model, args.budget or _TOKENS)
    told_by = f"  as {found['model']} puts it" if found["model"] else ""
    lines: list[Line] = [[("Effect on the task", "bold"), (told_by, "dim")]]
    for entry in found["effect"]:
        about = [entry["role"], entry["status"], "stale" if entry["stale"] else "fresh", entry["source"]]
        about += [f"when {key} {value}" for key, value in entry["applies_when"].items()]
        lines.append([(entry["id"], "cyan"), f" {entry['effect']}", (f"  {' · '.join(filter(None, about))}", "dim")])
        if "reading" in entry:
            lines.append([("  For this task: ", "dim"), entry["reading"]])
        for name, text in entry["sections"].items():
            lines += [[(f"  {name}", "dim")], indent(text, "    ")]
    if not found["effect"]:
        lines.append("None: nothing in the store bears on this.")
    lines += map(lead_line, found["leads"])
    lines += ["", [("Deposit", "bold")]]
    if offered := found["deposit"]:
        lines.append(f"{offered['outcome']} {offered['id'] or ''}".strip() + f": {offered['reason']}")
    else:
        lines.append("None was offered.")
    lines += ["", [("Open questions", "bold")], *([f"- {question}" for question in found["questions"]] or ["None."])]
    return Reply(found, lines, found["warnings"])
