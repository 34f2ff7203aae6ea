"""Random operations, by a person and by an agent, through the real core."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import PLAIN_MOVES, RULE_STEPS, is_step
from tests.gates.deposits import RETRY, body, change, proposal, stock
from tests.project import Project

DECISIONS = [
    RETRY,
    RETRY.replace("3", "5"),
    RETRY.replace("3", "8"),
    "Always log request bodies",
    "Keep carts in Redis",
]
RELATIONS = ["supplements", "corrects", "contradicts", "unsure"]


def pick(choices, number):
    return choices[number % len(choices)] if choices else "none"


def ids(forge, *areas):
    return sorted(row.id for row in forge.listing(areas).rows if row.status != "draft")


def item(forge, number):
    return pick(ids(forge, "knowledge", "inbox"), number)


OPERATIONS = {
    "deposit": lambda f, a, b: f.deposit(proposal(pick(DECISIONS, a), supersedes=[item(f, b)] * (b % 3 == 0))),
    "deposit a change": lambda f, a, b: f.deposit(change(item(f, a), pick(RELATIONS, b), f"## Rule\n\nIt is {b}.\n")),
    "deposit a rule": lambda f, a, b: f.deposit(
        proposal(pick(DECISIONS, a), knowledge_role="constraint", body="## Rule\n\nx\n", confirmed={"by": "me"})
    ),
    "accept": lambda f, a, b: f.accept([pick(ids(f, "inbox"), a)], confirm=b % 2 == 0),
    "reject": lambda f, a, b: f.reject([pick(ids(f, "inbox"), a)], "no"),
    "confirm": lambda f, a, b: f.confirm([item(f, a)]),
    "move": lambda f, a, b: f.move(pick(PLAIN_MOVES, b), [item(f, a)]),
    "review": lambda f, a, b: f.review([item(f, a)]),
    "supersede": lambda f, a, b: f.supersede(item(f, a), item(f, b)),
    "edit": lambda f, a, b: f.edit(item(f, a), settings=pick([{"status": "active"}, {"summary": f"Now {b}"}], b)),
    "merge into": lambda f, a, b: f.merge_into(pick(ids(f, "inbox"), a), item(f, b)),
    "scan": lambda f, a, b: f.scan_conflicts(),
    "resolve": lambda f, a, b: f.resolve(
        pick(ids(f, "conflicts"), a),
        pick(["keep", "both", "merge", "keep", "defer"], b),
        "so",
        keep="AB"[b % 2],
        text=body("x"),
    ),
    "rule": lambda f, a, b: f.advance_rule(pick(list(RULE_STEPS), b), pick(ids(f, "rules"), a)),
    "undo": lambda f, a, b: f.undo(),
}
NAMES = [*OPERATIONS, *["deposit", "deposit a change", "resolve", "accept"] * 2]
STEPS = st.tuples(st.booleans(), st.sampled_from(NAMES), st.integers(0, 59), st.integers(0, 59))


def knowledge(project):
    return {view["id"]: view for view in project.forge.items()["items"]}


def files(project):
    return {file: file.read_bytes() for file in project.root.glob(".forge/**/*.md")}


def start(folder):
    project = Project(folder)
    project.forge.init()
    stock(project)
    # As much as possible happens with no person: trusted roles, and a merged rule that favours deposits.
    project.write(".forge/config.toml", 'format = 1\n[git]\ncommit = false\n[deposit]\nauto_accept = ["rationale"]\n')
    rule = project.forge.propose_rule(prefer="more-evidence")["ids"][0]
    for step in ("review", "eval", "canary", "merge"):
        project.forge.advance_rule(step, rule)
    return project


@seed(1)
@settings(
    max_examples=8, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(st.lists(STEPS, min_size=30, max_size=30))
def test_no_sequence_reaches_an_illegal_state_or_changes_a_confirmed_constraint_without_a_person(steps):
    with tempfile.TemporaryDirectory() as folder:
        project = start(Path(folder))
        for by_person, name, first, second in steps:
            before, files_before, refused = knowledge(project), files(project), True
            with suppress(ForgeError):
                OPERATIONS[name](project.forge if by_person else project.agent, first, second)
                refused = False
            after = knowledge(project)
            assert not refused or files(project) == files_before
            assert project.forge.problems() == []
            everything = [row.id for row in project.forge.listing(["knowledge", "inbox"]).rows]
            assert len(everything) == len(set(everything))
            for view in after.values():
                assert view["status"] not in ("active", "needs-review") or not view["missing"]
                assert view["status"] != "superseded" or view["superseded_by"]
            if name not in ("undo", "rule"):  # Those two take changes back.
                assert all(is_step(view["status"], after[key]["status"]) for key, view in before.items())
            if not by_person:
                rules = [{k: v for k, v in side.items() if v["role"] == "constraint"} for side in (before, after)]
                assert rules[0] == rules[1]
        project.forge.close()
        project.agent.close()
