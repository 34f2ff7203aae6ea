"""Commands that start from the code."""

import re

from forge_tui.cli.asking import item_line
from forge_tui.cli.call import Call, Reply
from forge_tui.cli.terminal import Line
from forge_tui.facts import gist_of


def why(call: Call) -> Reply:
    # As compilers, grep and code hosts spell a place.
    place = re.fullmatch(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?:?", call.args.place)
    answer = call.forge.why(place[1], int(place[2])) if place else call.forge.why(call.args.place)
    lines: list[Line] = []
    if answer["items"] and answer["symbols"]:
        lines.append([(f"{answer['path']}:{answer['line']} is in {answer['symbols'][-1]}", "bold")])
    for item in answer["items"]:
        lines.append(item_line(item))
        lines += [f"  {gist}" for gist in [gist_of(item)] if gist]
        lines += [[(f"  stale: {detail}", "yellow")] for detail in item["stale_because"]]
        lines.append([(f"  why: {'; '.join(item['why'])}", "dim")])
    return Reply(answer, lines, [] if lines else [f"Nothing in the store is about {answer['path']}."])
