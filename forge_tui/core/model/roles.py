"""The six roles, and the sections that each is made of."""

from typing import Literal, NamedTuple

RoleName = Literal["navigation", "model", "runbook", "diagnosis", "rationale", "constraint"]


class Role(NamedTuple):
    name: RoleName
    letter: str
    short: str
    type: str
    question: str
    sections: tuple[str, ...]
    required: tuple[str, ...]


# In the order that a newcomer reads them.
ROLES: dict[str, Role] = {
    role.name: role
    for role in (
        Role("navigation", "N", "nav", "guide", "where do I start?", ("Start here", "Reading order"), ("Start here",)),
        Role(
            "model", "M", "mod", "architecture", "how does it fit together?",
            ("Responsibilities", "Boundaries", "Dependencies", "Flows"), ("Responsibilities",),
        ),
        Role(
            "runbook", "R", "run", "procedure", "how do I do it?",
            ("When", "Preconditions", "Steps", "Verification"), ("Steps",),
        ),
        Role(
            "diagnosis", "X", "dia", "lesson", "why does it break?",
            ("Symptoms", "Hypotheses", "How to verify", "Root cause", "Regression spots"), ("Symptoms", "Root cause"),
        ),
        Role(
            "rationale", "D", "why", "decision", "why is it so?",
            ("Problem", "Options", "Decision", "Why", "Costs", "Revisit when"), ("Problem", "Decision"),
        ),
        Role(
            "constraint", "C", "must", "rule", "what must hold?",
            ("Rule", "Scope", "Basis", "Exceptions", "Revisit when"), ("Rule",),
        ),
    )
}  # fmt: skip


SKELETON_SUMMARIES = {
    "navigation": "Where to start reading this project",
    "model": "How the parts of this project fit together",
    "runbook": "A procedure that is easy to get wrong",
    "diagnosis": "A failure that keeps coming back",
    "rationale": "A decision that newcomers ask about",
    "constraint": "A rule that must never be broken",
}


def skeleton(role: str) -> str:
    return "\n".join(f"## {name}\n\n" for name in ROLES[role].sections).rstrip() + "\n"
