"""`show` and `map`: one item in full, and the store at a glance."""

from typing import cast

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.item_lines import provenance
from forge_tui.cli.options import AS_OF, BUDGET, ID, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.chore_marks import CARD_OR_VERDICT
from forge_tui.core.model.views.browse_views import MapEntry, MapList, ScopeCounts
from forge_tui.core.model.views.item_views import CutItem, ShownItem
from forge_tui.facts import facts_of, gist_of
from forge_tui.sharing.hub.hub_ids import split_id


@command("show", "one item in full", ID, value("--section", "NAME", "one section"), BUDGET, AS_OF)
def show(call: Call) -> Reply:
    args = call.args
    item: ShownItem | CutItem
    if not split_id(args.id):
        call.link_code()
        item = call.forge.show(args.id, args.section, tokens=args.budget, as_of=args.as_of)
        if call.actor.is_human and not (args.section or args.as_of or item.get("truncated")):
            call.forge.remember_reading(cast(ShownItem, item))
    elif args.as_of:
        raise ForgeError("usage", "The hub keeps one commit of each project.", "Leave --as-of out.")
    else:
        item = call.forge.hub_show(args.id, args.section, tokens=args.budget)
    lines: list[Line] = []
    if not args.section:
        about = f"{item['role']} · {', '.join(item['scope'])} · {item['status']}"
        lines += [[(item["id"], "cyan"), " ", (item["title"], "bold")], [(about, "dim")]]
        lines += filter(None, [gist_of(item)])
        facts = [("Hub", provenance(item["hub"]))] if "hub" in item else []
        facts += _proposal(call, item)
        lines += [[(f"{label:<13}", "dim"), text] for label, text in facts + facts_of(item)]
        lines.append("")
    cut = ["Cut to the budget. Ask for one --section: " + ", ".join(item["sections"])] if item.get("truncated") else []
    return Reply(item, [*lines, item["body"].strip("\n")], cut)


def _proposal(call: Call, item: ShownItem | CutItem) -> list[tuple[str, str]]:
    """What accepting an answer to a chore would do, which its text does not show."""
    about = cast(ShownItem, item).get("candidate")
    if not about or about["relation"] not in CARD_OR_VERDICT:
        return []
    facts = []
    for row in (row for row in call.forge.chore_batch()["items"] if row["path"] == item["path"]):
        facts += [("Proposes", f"{row['about']} {found['key']}: {found['after']}") for found in row["differences"]]
        facts += [("Warning", flag) for flag in row["flags"]]
    return facts


@command(
    "map",
    "the project's rules, where to start, and what each scope holds",
    value("--scope", "SCOPE", "look inside one scope"),
    BUDGET,
    AS_OF,
)
def overview(call: Call) -> Reply:
    found = call.forge.map(call.args.scope, tokens=call.args.budget, as_of=call.args.as_of)
    lines: list[Line] = [
        [(found["project"], "bold"), f": {plural(found['items'], 'item')} in force, {found['inbox']} in the inbox"]
    ]
    parts: dict[MapList, tuple[str, list[Line]]] = {
        "constraints": ("Must hold everywhere", [_entry_line(entry) for entry in found["constraints"]]),
        "start_here": ("Start here", [_entry_line(entry) for entry in found["start_here"]]),
        "scopes": ("Scopes", [_scope_line(scope) for scope in found["scopes"]]),
    }
    for name, (title, listed) in parts.items():
        if omitted := found["omitted"][name]:
            listed.append(f"  and {omitted} more")
        if listed:
            lines += ["", [(title, "bold")], *listed]
    lines += [[(f"! {warning}", "yellow")] for warning in found["warnings"]]
    return Reply(found, lines)


def _entry_line(entry: MapEntry) -> Line:
    return ["  ", (entry["id"], "cyan"), f" {entry['summary']}", ("  stale", "yellow") if entry.get("stale") else ""]


def _scope_line(entry: ScopeCounts) -> Line:
    return ["  ", (entry["scope"], "cyan"), ": " + ", ".join(f"{n} {role}" for role, n in entry["counts"].items())]
