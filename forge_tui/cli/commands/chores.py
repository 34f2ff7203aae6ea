"""`chores`: work that needs judgement, for an agent or a model."""

import json

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import LIMIT, one_of, switch, value
from forge_tui.cli.terminal import Line, progress_bar
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.chore_marks import CHORE_KINDS, START_CHORES
from forge_tui.core.model.views.chore_views import AnswerOutcome

_COLOURS = {"waits": "green", "nothing": "dim", "refused": "yellow"}
_HOW_TO_ANSWER = "Answer with `forge-memory chores --answer FILE`: a JSON list of objects, each with its chore's `id`."


@command(
    "chores",
    "work for your agent or model that improves the store",
    one_of("--kind", "KIND", CHORE_KINDS, "only one kind"),
    LIMIT,
    value("--answer", "FILE", "hand in answers, as JSON (- for stdin)"),
    switch("--run", "have the configured model answer them; Ctrl+C stops, and the next run goes on"),
)
def chores(call: Call) -> Reply:
    args = call.args
    if args.answer and args.run:
        raise ForgeError("usage", "--answer and --run do not go together.", "Give one of them.")
    if args.answer:
        result = call.forge.answer_chores(call.read(args.answer), "stdin" if args.answer == "-" else args.answer)
        notes = [*result["warnings"], *_next_step(result["items"])]
        is_refused = any(entry["outcome"] == "refused" for entry in result["items"])
        return Reply(result, _outcome_lines(result["items"]), notes, int(is_refused))
    return _run(call) if args.run else _hand_out(call)


def _hand_out(call: Call) -> Reply:
    """A person who only looks takes no chore from an agent."""
    is_taking = call.args.json or not call.actor.is_human
    found = call.forge.chores(call.args.kind, call.args.limit, lease=is_taking)
    if not found["items"]:
        return Reply(found, notes=["No chore is free."])
    lines: list[Line] = [f"{kind}: {ask}" for kind, ask in found["asks"].items() if is_taking]
    for chore in found["items"]:
        lines.append([(chore["id"], "cyan"), f" {chore['title']}"])
        if is_taking:
            lines.append(json.dumps(chore["material"], ensure_ascii=False))
    if found["remaining"]:
        lines.append([(f"and {found['remaining']} more", "dim")])
    return Reply(found, lines, [_HOW_TO_ANSWER if is_taking else f"To have them done, {START_CHORES}."])


def _run(call: Call) -> Reply:
    with progress_bar("Doing chores") as progress:
        result = call.forge.run_chores(call.args.kind, call.args.limit, progress)
    notes = [result["stopped"]] if result["stopped"] else []
    notes.append(f"{result['remaining']} left: run it again to go on." if result["remaining"] else "No chore is left.")
    is_futile = bool(result["items"]) and all(entry["outcome"] == "refused" for entry in result["items"])
    lines = _outcome_lines(result["items"])
    return Reply(result, lines, [*notes, *_next_step(result["items"])], int(is_futile or bool(result["stopped"])))


def _outcome_lines(outcomes: list[AnswerOutcome]) -> list[Line]:
    return [
        [(entry["id"], "cyan"), " ", (entry["outcome"], _COLOURS[entry["outcome"]]), f" {entry['reason']}".rstrip()]
        for entry in outcomes
    ]


def _next_step(outcomes: list[AnswerOutcome]) -> list[str]:
    count = sum(len(entry["candidates"]) for entry in outcomes)
    return [f"A person decides on {plural(count, 'answer')} in the Inbox of `forge-memory`."] if count else []
