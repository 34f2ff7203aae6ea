import json

import pytest

from forge_tui.gates.budget import tokens
from tests.gates.deposits import CODE, RETRY, stock
from tests.project import Project

FIVE = "Retry a failed webhook at most 5 times"


@pytest.fixture
def shop(project, own_config):
    project.root.with_name("shop-other").mkdir()
    own_config(
        "preferences.md",
        f"# Mine\n\n- Write short commit subjects\n\n## In {project.root}\n\n- Name tests\n  for behaviour\n\n"
        f"## In {project.root}-other\n\n- Call the client Zebra\n",
    )
    return stock(project)


def test_each_layer_is_there_with_its_source_and_nothing_of_another_project(shop):
    task = shop.agent.start_task("Tune webhook retries")["ids"][0]
    found = shop.agent.context(files=[CODE], instructions=["Answer in French"])
    assert [(line["layer"], line["source"]) for line in found["lines"]] == [
        ("project", "D1"), ("project", "C1"), ("task", task), ("conversation", "instruction 1"),
        ("user", "preferences.md:3"), ("user", "preferences.md:7"),
    ]  # fmt: skip
    assert found["clashes"] == []
    assert "Zebra" not in json.dumps(found)


def test_a_small_budget_starves_no_layer_and_names_a_rule_that_it_cuts(shop):
    found = shop.agent.context(files=[CODE], instructions=[f"Step {n} is careful work" for n in range(50)], tokens=175)
    assert tokens(found) <= 175
    assert {line["layer"] for line in found["lines"]} == {"project", "conversation", "user"}
    assert found["omitted"]["conversation"] == 49
    assert shop.agent.context(files=[CODE], tokens=60)["warnings"] == ["Constraints over the budget: C1."]


def test_a_clash_is_put_to_the_user_and_leaves_no_trace(shop):
    found = shop.agent.context("tidy the docs", instructions=[FIVE, "Write long commit subjects"])
    assert [side["text"] for side in found["clashes"][0]["sides"]] == [RETRY, FIVE]
    assert "Ask the user" in found["clashes"][0]["advice"]
    assert {RETRY, FIVE} <= {line["text"] for line in found["lines"]}
    assert shop.git("status", "--porcelain") == ""
    assert not any(b"5 times" in file.read_bytes() for file in shop.root.rglob("*") if file.is_file())


def test_a_merged_rule_settles_a_clash_but_never_against_a_constraint(shop):
    rule = shop.forge.propose_rule(prefer="accepted")["ids"][0]
    for step in ("review", "eval", "canary", "merge"):
        shop.forge.advance_rule(step, rule)
    found = shop.agent.context(instructions=[FIVE, "Always log request bodies"])
    assert {clash["kept"]: clash["rule"] for clash in found["clashes"]} == {"D1": rule, None: None}
    assert [line["text"] for line in found["lines"] if line["layer"] == "conversation"] == ["Always log request bodies"]


@pytest.mark.parametrize(
    "heading", ["Acme (~/acme)", 'In "~/acme"', "In **~/acme**:", "In $HOME/acme (old)", "In acme/", "In ~/gone"]
)
def test_however_a_folder_is_written_its_preferences_stay_there(project, own_config, isolated, heading):
    Project(isolated / "acme").forge.init()
    own_config("preferences.md", f"## {heading}\n- Theirs\n## Python / Django\n- Keep __init__.py empty:\n  - always\n")
    assert [line["text"] for line in project.agent.context()["lines"]] == ["Keep __init__.py empty:\n  - always"]
    there = Project(isolated / "acme", git_init=False).agent.context()
    assert "names no folder" in there["warnings"][0] if "gone" in heading else there["lines"][0]["text"] == "Theirs"


@pytest.mark.parametrize(
    ("said", "preferred", "sure"),
    [
        ("Never commit without running the tests", "Run the tests before committing", []),
        ("Use fixtures for tests", "Use pytest for tests", [False]),
        ("Install it with npm", "Use pnpm, not npm", [False]),
        ("Answer in English", "Answer in French", [True]),
        ("Retry 5 times", "The worker retries a delivery at most 3 times", [False]),
    ],
)
def test_a_clash_is_called_sure_only_where_the_words_leave_no_doubt(project, own_config, said, preferred, sure):
    own_config("preferences.md", preferred)
    assert [clash["sure"] for clash in project.agent.context(instructions=[said])["clashes"]] == sure


def test_a_near_miss_is_a_lead_in_a_context_and_a_consultation(project):
    project.add("D1", "Retry a failed webhook at most 3 times")
    asked = "show webhook colours and icons"
    leads = project.agent.recall(asked)["leads"]
    assert project.agent.context(asked)["leads"] == project.agent.consult(asked)["leads"] == leads != []
