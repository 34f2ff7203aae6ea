"""`why`: from a place in the code to the knowledge behind it."""

import re

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.item_lines import item_line
from forge_tui.cli.options import value
from forge_tui.cli.terminal import Line
from forge_tui.facts import gist_of


@command(
    "why", "the knowledge behind a file, a folder or a line", value("place", "PATH[:LINE]", "the code to ask about")
)
def why(call: Call) -> Reply:
    # Accept a.py:3, a.py:3:7: and a.py#L3-L9, as compilers, grep and code hosts write them.
    place = re.fullmatch(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?:?", call.args.place)
    call.link_code()
    answer = call.forge.why(place[1], int(place[2])) if place else call.forge.why(call.args.place)
    lines: list[Line] = []
    if answer["items"] and answer["symbols"]:
        lines.append([(f"{answer['path']}:{answer['line']} is in {answer['symbols'][-1]}", "bold")])
    for item in answer["items"]:
        lines.append(item_line(item))
        if gist := gist_of(item):
            lines.append(f"  {gist}")
        lines += [[(f"  stale: {detail}", "yellow")] for detail in item["stale_because"]]
        lines.append([(f"  why: {'; '.join(item['why'])}", "dim")])
    return Reply(answer, lines, [] if lines else [f"Nothing in the store is about {answer['path']}."])
