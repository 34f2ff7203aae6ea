"""Deposits and a store to offer them to."""

CODE = "src/pay/hooks.py"
RETRY = "Retry a failed webhook at most 3 times"
VOUCHED = {"recurs": True, "standalone": True, "evidence": [f"{CODE}:2"]}


def body(decision, problem="Endless retries flooded the queue.", why="Later tries never succeed."):
    return f"## Problem\n\n{problem}\n\n## Decision\n\n{decision}\n\n## Why\n\n{why}\n"


def proposal(decision=RETRY, *reasons, **keys):
    fields = {"knowledge_role": "rationale", "summary": decision, "scope": "pay", "invalid_when": "Never"}
    return VOUCHED | fields | {"body": body(decision, *reasons)} | keys


def change(target, relation, text, **keys):
    return VOUCHED | {"target": target, "relation": relation, "body": text} | keys


def stock(project):
    """Some code, the decision D1, and the confirmed constraint C1."""
    project.write(CODE, "def send(event):\n    return post(event, tries=3)\n")
    project.add("D1", RETRY, body(RETRY), scope="pay", related_files=[CODE])
    project.add("C1", "Never log request bodies", role="constraint")
    project.commit()
    project.forge.confirm(["C1"])
    return project
