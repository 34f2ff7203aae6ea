"""Commands that read."""

from functools import partial

from forge_tui.cli.call import Call, Reply
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Json, Problem
from forge_tui.core.format.text import plural, split_commas
from forge_tui.facts import facts_of, gist_of, origin_of


def recall(call: Call) -> Reply:
    args = call.args
    text = call.text
    if not (args.text or args.file or args.symbol or args.diff):
        fix = "Give a task, --file, --symbol or --diff." + " Put the task before --hub." * bool(args.hub)
        raise ForgeError("usage", "recall needs something to go on.", fix)
    ask = partial(call.forge.hub_recall, _projects(args.hub)) if args.hub else call.forge.recall
    answer = ask(
        text, args.file, args.symbol, args.scope, args.limit,
        explain=args.explain, diff=args.diff, tokens=args.budget, as_of=args.as_of,
    )  # fmt: skip
    lines = [line for hit in answer["hits"] for line in _hit_lines(hit)]
    if answer.get("near_misses"):
        lines += [[("Left out", "bold")], *(line for miss in answer["near_misses"] for line in _hit_lines(miss))]
    lines += [[(f"! {warning}", "yellow")] for warning in answer["warnings"]]
    return Reply(answer, lines, [] if answer["hits"] or answer["warnings"] else ["Nothing in the store bears on this."])


def _projects(named: list[str]) -> list[str]:
    if not (projects := split_commas(",".join(named))):
        raise ForgeError("usage", "--hub names no project.", "Name some, or give --hub alone for all the others.")
    return projects


def _provenance(item: Json) -> str:
    origin = item["hub"]
    when = origin["published_at"].replace("T", " ")[:16]
    return f"{origin['project']} at {origin['commit'][:7]}, published {when} UTC by {origin['published_by']}"


def _hit_lines(hit: Json) -> list[Line]:
    about = f"  {hit['role']} · {', '.join(hit['scope'])}"
    stale = ("  stale", "yellow") if hit["stale"] else ""
    lines: list[Line] = [[(hit["id"], "cyan"), " ", (hit["title"], "bold"), (about, "dim"), stale]]
    if "left_out" in hit:
        lines.append([(f"  left out: {hit['left_out']}", "yellow")])
    elif gist := gist_of(hit):
        lines.append(f"  {gist}")
    lines += [[(f"  stale: {detail}", "yellow")] for detail in hit.get("stale_because", ())]
    if hit["applies_when"]:
        lines.append("  when: " + ", ".join(f"{key} {value}" for key, value in hit["applies_when"].items()))
    if "signals" in hit:
        lines += [[(f"  {signal['score']:5.2f}  {signal['detail']}", "dim")] for signal in hit["signals"]]
        lines.append([(f"  {hit['score']:5.2f}  in all", "dim")])
    else:
        lines.append([(f"  why: {'; '.join(hit['why'])}", "dim")])
    if hit["source"]:
        lines.append([(f"  from: {hit['source']}", "dim")])
    if hit["from_pack"]:
        lines.append([(f"  from: the pack {origin_of(hit)}", "dim")])
    if "hub" in hit:
        lines.append([(f"  hub: {_provenance(hit)}", "dim")])
    return lines


def show(call: Call) -> Reply:
    args = call.args
    if not (args.id.lower().startswith("hub:") and "/" in args.id):
        item = call.forge.show(args.id, args.section, tokens=args.budget, as_of=args.as_of)
    elif args.as_of:
        raise ForgeError("usage", "The hub keeps one commit of each project.", "Leave --as-of out.")
    else:
        item = call.forge.hub_show(args.id, args.section, tokens=args.budget)
    lines: list[Line] = []
    if not args.section:
        about = f"{item['role']} · {', '.join(item['scope'])} · {item['status']}"
        lines += [[(item["id"], "cyan"), " ", (item["title"], "bold")], [(about, "dim")]]
        lines += filter(None, [gist_of(item)])
        facts = [("Hub", _provenance(item))] if "hub" in item else []
        lines += [[(f"{label:<13}", "dim"), text] for label, text in facts + facts_of(item)]
        lines.append("")
    cut = ["Cut to the budget. Ask for one --section: " + ", ".join(item["sections"])] if item.get("truncated") else []
    return Reply(item, [*lines, item["body"].strip("\n")], cut)


def item_line(item: Json, id_width: int = 7) -> Line:
    kind = item["candidate"]["kind"] if item["candidate"] and item["withheld"] == "inbox" else ""
    state = item["withheld"] if item["withheld"] in ("unconfirmed", "voided", "incomplete") else item["status"]
    scope = "" if item["scope"] == ["project"] else f"  {', '.join(item['scope'])}"
    columns = f"  {item['role']:<10}  {f'{kind} ' if kind else ''}{state:<12}  "
    origin = f"  ({_provenance(item)})" if "hub" in item else ""
    return [(item["id"].ljust(id_width), "cyan"), (columns, "dim"), item["title"], (scope + origin, "dim")]


def _listed(answer: Json, when_empty: str) -> Reply:
    width = max((len(item["id"]) for item in answer["items"]), default=0)
    notes = [str(Problem(**problem)) for problem in answer["problems"]] + answer.get("warnings", [])
    return Reply(answer, [item_line(item, width) for item in answer["items"]], notes + [when_empty] * (not width))


def items(call: Call) -> Reply:
    return _listed(call.forge.items(call.args.role, call.args.scope, call.args.status), "No item is like that.")


def inbox(call: Call) -> Reply:
    return _listed(call.forge.inbox(), "The inbox is empty.")


def search(call: Call) -> Reply:
    args = call.args
    ask = partial(call.forge.hub_search, _projects(args.hub)) if args.hub else call.forge.search
    return _listed(ask(" ".join(args.text), args.limit or 20), "No item has those words.")


def overview(call: Call) -> Reply:
    found = call.forge.map(call.args.scope, tokens=call.args.budget, as_of=call.args.as_of)
    lines: list[Line] = [
        [(found["project"], "bold"), f": {plural(found['items'], 'item')} in force, {found['inbox']} in the inbox"]
    ]
    for name, title in (("constraints", "Must hold everywhere"), ("start_here", "Start here"), ("scopes", "Scopes")):
        if found[name] or found["omitted"][name]:
            lines += ["", [(title, "bold")], *(_map_line(entry) for entry in found[name])]
            lines += [f"  and {found['omitted'][name]} more"] * bool(found["omitted"][name])
    return Reply(found, lines)


def _map_line(entry: Json) -> Line:
    if "id" in entry:
        return ["  ", (entry["id"], "cyan"), f" {entry['summary']}"]
    return ["  ", (entry["scope"], "cyan"), ": " + ", ".join(f"{n} {role}" for role, n in entry["counts"].items())]


def history(call: Call) -> Reply:
    found = call.forge.history(call.args.id, call.args.limit or 50)
    lines: list[Line] = [
        [
            (f"{step['at'][:10]}  ", "dim"),
            f"{step['op']:<10} {step['status'] or '':<13}",
            (step["by"], "cyan"),
            f"  {step['why']}",
        ]
        for step in reversed(found["revisions"])
    ]
    lines += [""] * bool(lines)
    lines += [
        [
            (f"{commit['at'][:10]}  ", "dim"),
            (commit["commit"][:7], "yellow"),
            f" {commit['subject']}  ",
            (commit["author"], "cyan"),
        ]
        for commit in found["commits"]
    ]
    return Reply(found, lines)
