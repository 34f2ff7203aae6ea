"""`due`, `snooze`, `anchor` and `feedback`: what may have gone stale."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import ID, IDS, WHY, count, many, one_of, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import FEEDBACK, URGENCY


@command(
    "due",
    "the items that may have gone stale, most urgent first",
    value("--owner", "NAME", "only this owner's"),
    one_of("--reason", "KIND", URGENCY, "only one reason"),
    switch("--snoozed", "also those that are snoozed"),
)
def due(call: Call) -> Reply:
    answer = call.forge.due(call.args.owner, call.args.reason, call.args.snoozed)
    lines: list[Line] = []
    for item in answer["items"]:
        lines.append([(item["id"], "cyan"), " ", (item["title"], "bold"), (f"  {item['owner'] or ''}", "dim")])
        lines += [[(f"  {entry['kind']:<12}", "yellow"), entry["detail"]] for entry in item["reasons"]]
    return Reply(answer, lines, [] if lines else ["Nothing is due."])


@command(
    "snooze",
    "keep items out of that queue for a while",
    IDS,
    value("--days", "N", "for how long (14)", type=count, default=14),
    WHY,
)
def snooze(call: Call) -> Reply:
    return changed(call.forge.snooze(call.args.ids, call.args.days, call.args.why))


@command(
    "anchor",
    "make anchors of an item's links, or of the paths that imported items mention",
    IDS,
    many("--file", "PATH", "a link or any other path to anchor one item to"),
)
def anchor(call: Call) -> Reply:
    ids, paths = call.args.ids, call.args.file
    if paths and len(ids) > 1:
        raise ForgeError("usage", "--file anchors one item.", "Name one id.")
    return changed(call.forge.anchor_paths(ids[0], paths) if paths else call.forge.anchor_mentions(ids))


@command(
    "feedback",
    "say how an item did when it was used",
    ID,
    one_of("verdict", "VERDICT", FEEDBACK, "what you found"),
    WHY,
)
def feedback(call: Call) -> Reply:
    return changed(call.forge.feedback(call.args.id, call.args.verdict, call.args.why))
