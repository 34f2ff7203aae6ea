"""Stores that are hard on a screen."""

from forge_tui.core.model.roles import ROLES
from tests.gates.deposits import proposal

ODD = "[/] [bold]支付 \x1b[31m重试"


def make_odd(project):
    """Markup, an escape code and Chinese in every field of every kind of record."""
    code = "src/[bold]/支付.py"
    project.write(code, f"def send():\n    return {ODD!r}  # \x1b[31m\n")
    keys = {"scope": ODD.replace("/", ""), "related_files": [code], "owner": ODD, "invalid_when": ODD, "title": ODD}
    keys |= {"evidence": [ODD], "symbols": ["send"], "triggers": [ODD], "applies_when": {ODD: ODD}}
    text = f"## Problem\n\n{ODD} 商户的接口很慢，会占住处理请求的进程，所以要从队列里重试。\n\n## Decision\n\n`{ODD}`\n"
    project.add("D1", f"Retry 3 times {ODD}", text, date="2025-04-01", supersedes=["[b]"], **keys)
    project.add("[b]", f"Poll {ODD}", text, date=ODD, **keys | {"status": "superseded"})
    project.add("C1", f"Never {ODD}", role="constraint", **keys)
    project.commit(ODD)
    project.forge.review(["D1"], ODD)
    cited = {"evidence": [f"{code}:2"], "task": ODD, "why": ODD}
    project.agent.deposit(proposal(f"Sign it {ODD}", ODD, ODD, **cited))
    for relation in ("supplements", "contradicts"):
        changed = {"target": "D1", "relation": relation, "body": f"## Decision\n\n{relation} {ODD}\n"}
        project.agent.deposit({"recurs": True, "standalone": True} | changed | cited)
    project.agent.note(f"{ODD}\n\n{ODD}", ODD, failure=True)
    project.write(code, f"def send():\n    return [{ODD!r}]  # \x1b[31m\n")
    project.commit(ODD)
    project.agent.start_task(ODD, [ODD + "1"], [ODD], [ODD])


def make_large(project):
    """Short items, since the screen shows one at a time and the index must read all."""
    roles = list(ROLES.values())
    for number in range(10_000):
        role, area = roles[min(number % 9, 4)], number % 97
        body = "".join(f"## {name}\n\nText {number}.\n" for name in role.required)
        keys = {"scope": f"area{area}", "date": f"{2016 + number % 10}-{1 + number % 12:02}-15"}
        keys |= {"related_files": [f"src/area{area}/main.py"]} if number % 10 == 0 else {}
        keys |= {"status": "superseded", "superseded_by": [f"I{number + 1}"]} if number % 18 == 4 else {}
        project.add(f"I{number}", f"Item {number} says how area {area} is kept", body, role.name, **keys)
    for area in range(95):
        project.write(f"src/area{area}/main.py", "")
