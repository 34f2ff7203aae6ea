"""`list`, `inbox` and `search`: items, a line each."""

from collections.abc import Collection
from functools import partial

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.item_lines import item_line
from forge_tui.cli.options import HUB, LIMIT, hub_projects, one_of, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import Problem
from forge_tui.core.format.text import plural
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.lifecycle import STATUSES
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.item_views import ItemList
from forge_tui.facts import place_of
from forge_tui.index.catalog import EMPTY_SKELETON


@command(
    "list",
    "list items",
    one_of("--role", "ROLE", ROLES, "one role"),
    value("--scope", "SCOPE", "a scope and those under it"),
    one_of("--status", "STATUS", STATUSES, "one status"),
)
def items(call: Call) -> Reply:
    answer = call.forge.items(call.args.role, call.args.scope, call.args.status)
    has_drafts = not call.args.status and any(item["status"] == "draft" for item in answer["items"])
    rows = call.forge.listing([KNOWLEDGE]).rows if has_drafts else []
    return _listed(answer, "No item is like that.", {row.path for row in rows if row.origin == EMPTY_SKELETON})


@command("inbox", "the candidates that wait for a person")
def inbox(call: Call) -> Reply:
    answer = call.forge.inbox()
    width, lines = max((len(item["id"]) for item in answer["items"]), default=0), list[Line]()
    for item in answer["items"]:
        lines.append(item_line(item, width))
        if place := item["waits_in"]:
            lines.append([(f"  {place_of(place)}", "dim")])
    notes = [str(Problem(**problem)) for problem in answer["problems"]]
    return Reply(answer, lines, notes if lines else [*notes, "The inbox is empty."])


@command(
    "search",
    "find items of any status, forgiving typos",
    value("text", "TEXT", "words, or an id", nargs="+"),
    LIMIT,
    HUB,
)
def search(call: Call) -> Reply:
    args = call.args
    ask = partial(call.forge.hub_search, hub_projects(args.hub)) if args.hub else call.forge.search
    return _listed(ask(" ".join(args.text), args.limit or 20), "No item has those words.")


def _listed(answer: ItemList, when_empty: str, skeletons: Collection[str] = ()) -> Reply:
    shown = [item for item in answer["items"] if item["path"] not in skeletons]
    width = max((len(item["id"]) for item in shown), default=0)
    notes = [str(Problem(**problem)) for problem in answer["problems"]] + answer.get("warnings", [])
    if left_out := len(answer["items"]) - len(shown):
        notes.append(f"Not listed: {plural(left_out, 'empty skeleton')}. `--status draft` lists every draft.")
    elif not shown:
        notes.append(when_empty)
    return Reply(answer, [item_line(item, width) for item in shown], notes)
