"""`eval`: the golden questions."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import FILES, SCOPE, SYMBOLS, many, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Problem
from forge_tui.core.format.text import plural
from forge_tui.core.model.views.recall_views import GoldenResult


@command(
    "eval",
    "run the golden questions; exit 1 if one fails",
    value("--add", "TEXT", "save this task as a golden question instead"),
    many("--expect", "ID", "with --add: an item that must be recalled; with none, silence"),
    FILES,
    SYMBOLS,
    SCOPE,
)
def evaluate(call: Call) -> Reply:
    args = call.args
    if args.add is not None:
        return changed(call.forge.save_golden(args.add, args.file, args.expect, args.symbol, args.scope))
    if args.expect or args.file or args.symbol or args.scope:
        raise ForgeError("usage", "Those options describe a new golden question.", "Give its task with --add TEXT.")
    report = call.forge.evaluate()
    notes = [str(Problem(**problem)) for problem in report["problems"]]
    if not report["cases"]:
        notes.append("There are no golden questions yet. Add one with `eval --add`, or from the workbench's Ask pane.")
    total = (
        f"{plural(len(report['cases']), 'question')}: {report['hits']} of {report['expected']} expected items found, "
        f"{report['first']} first; {plural(report['false_alarms'], 'false alarm')}"
    )
    return Reply(report, [*map(_case_line, report["cases"]), total], notes, 0 if report["passed"] else 1)


def _case_line(case: GoldenResult) -> Line:
    found = [f"{wanted} at rank {rank}" if rank else f"{wanted} missed" for wanted, rank in case["ranks"].items()]
    found += [f"{alarm} not expected" for alarm in case["false_alarms"]]
    mark = ("pass", "green") if case["passed"] else ("FAIL", "red")
    return [mark, f" {case['id']} {case['task']}  ", (", ".join(found) or "silent", "dim")]
