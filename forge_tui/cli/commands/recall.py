"""`recall`: what bears on a task."""

from functools import partial

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.item_lines import lead_line, provenance
from forge_tui.cli.options import AS_OF, BUDGET, FILES, HUB, LIMIT, SCOPE, SYMBOLS, TASK, hub_projects, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.views.recall_views import Scored
from forge_tui.facts import conditions_of, gist_of, origin_of, passage_beyond_summary


@command(
    "recall",
    "the few items that bear on a task, or nothing",
    TASK,
    FILES,
    SYMBOLS,
    SCOPE,
    LIMIT,
    value("--diff", "REF", "add the files and symbols changed since REF (HEAD)", nargs="?", const="HEAD"),
    switch("--explain", "show each hit's signals, and why near misses were left out"),
    BUDGET,
    AS_OF,
    HUB,
)
def recall(call: Call) -> Reply:
    args = call.args
    text = call.text
    if not (args.text or args.file or args.symbol or args.diff):
        fix = "Give a task, --file, --symbol or --diff."
        if args.hub:
            fix += " Put the task before --hub."
        raise ForgeError("usage", "recall needs something to go on.", fix)
    ask = partial(call.forge.hub_recall, hub_projects(args.hub)) if args.hub else call.read_gate.recall
    answer = ask(
        text, args.file, args.symbol, args.scope, args.limit,
        explain=args.explain, diff=args.diff, tokens=args.budget, as_of=args.as_of,
    )  # fmt: skip
    lines: list[Line] = []
    for hit in answer["hits"]:
        lines.append(_heading(hit))
        if gist := gist_of(hit):
            lines.append(f"  {gist}")
        if passage := passage_beyond_summary(hit):
            lines.append(f'  "{passage}"')
        lines += [[(f"  stale: {detail}", "yellow")] for detail in hit["stale_because"]]
        lines += _grounds(hit)
    lines += [lead_line(lead) for lead in answer["leads"] if not args.explain]
    if misses := answer.get("near_misses"):
        lines.append([("Left out", "bold")])
        for miss in misses:
            lines += [_heading(miss), [(f"  left out: {miss['left_out']}", "yellow")], *_grounds(miss)]
    lines += [[(f"! {warning}", "yellow")] for warning in answer["warnings"]]
    return Reply(
        answer,
        lines,
        [] if answer["hits"] or answer["leads"] or answer["warnings"] else ["Nothing in the store bears on this."],
    )


def _heading(hit: Scored) -> Line:
    about = f"  {hit['role']} · {', '.join(hit['scope'])}"
    stale = ("  stale", "yellow") if hit["stale"] else ""
    return [(hit["id"], "cyan"), " ", (hit["title"], "bold"), (about, "dim"), stale]


def _grounds(hit: Scored) -> list[Line]:
    lines: list[Line] = []
    if hit["applies_when"]:
        lines.append("  when: " + conditions_of(hit["applies_when"]))
    if "signals" in hit:
        lines += [[(f"  {signal['score']:5.2f}  {signal['detail']}", "dim")] for signal in hit["signals"]]
        lines.append([(f"  {hit['score']:5.2f}  in all", "dim")])
    else:
        lines.append([(f"  why: {'; '.join(hit['why'])}", "dim")])
    if hit["source"]:
        lines.append([(f"  from: {hit['source']}", "dim")])
    if hit["unreviewed"]:
        lines.append([("  unreviewed: the default branch does not have this yet", "yellow")])
    if pack := hit["from_pack"]:
        lines.append([(f"  from: the pack {origin_of(pack)}", "dim")])
    if "hub" in hit:
        lines.append([(f"  hub: {provenance(hit['hub'])}", "dim")])
    return lines
