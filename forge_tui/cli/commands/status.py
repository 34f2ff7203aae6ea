"""`status`: all that waits, on one screen."""

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.terminal import Line
from forge_tui.core.format.text import one_line
from forge_tui.core.model.chore_marks import CONNECT, START_CHORES
from forge_tui.core.model.views.upkeep_views import AgentState, StatusPart
from forge_tui.facts import contact_of

_TITLE_WIDTH = 70


@command("status", "all that waits for a person, each with its next step")
def status(call: Call) -> Reply:
    answer = call.forge.status()
    lines = [line for part in answer["parts"] if part["count"] for line in (*_part_lines(part), "")]
    unchecked: list[Line] = [[(part["unchecked"], "yellow")] for part in answer["parts"] if part["unchecked"]]
    if not lines:
        lines = [*unchecked, "Nothing else waits." if unchecked else "Nothing waits."]
    else:
        lines = [*lines, *unchecked] if unchecked else lines[:-1]
    is_empty = not any(part["count"] for part in answer["parts"]) and not call.forge.map()["items"]
    if is_empty:
        lines += ["", f"The store is empty. Run `forge-memory import`. For first items from history, {START_CHORES}."]
    agents = [line for state in answer["agents"] for line in _agent_lines(state)]
    if not agents:
        return Reply(answer, lines, [f"No agent is connected. Run {CONNECT}."])
    return Reply(answer, [*lines, "", [("Agents in this clone", "bold")], *agents])


def _agent_lines(state: AgentState) -> list[Line]:
    head: Line = [(f"  {state['agent']:<8}  ", "cyan"), (contact_of(state), "yellow" if state["steps"] else "green")]
    steps: list[Line] = [[(f"    {step}", "dim")] for step in state["steps"]]
    return [head, *steps]


def _part_lines(part: StatusPart) -> list[Line]:
    lines: list[Line] = [
        [(f"{part['title']}: {part['count']}", "bold")],
        [(f"  (`{part['next']}` to {part['purpose']})", "dim")],
    ]
    width = max(len(entry["why"]) for entry in part["entries"])
    for entry in part["entries"]:
        why = f"{entry['why']:<{width}}  " if width else ""
        lines.append(["    ", (why, "yellow"), (entry["ref"], "cyan"), "  ", one_line(entry["title"], _TITLE_WIDTH)])
    if more := part["count"] - len(part["entries"]):
        lines.append([(f"    and {more} more", "dim")])
    return lines
