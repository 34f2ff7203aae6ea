import json
import sys

import pytest

from forge_tui.core.errors import ForgeError
from tests.gates.deposits import CODE, RETRY, proposal, stock
from tests.models import SILENCE, endpoint

GOOD = {"effects": [{"id": "D1", "effect": "Keep the limit at 3."}], "questions": ["Is 3 still agreed?"]}


@pytest.fixture
def consult(project, own_config):
    stock(project)

    def run(settings):
        own_config("config.toml", f"[model]\n{settings}\n")
        return project.agent.consult("raise the retries", [CODE])

    return run


def test_with_no_model_it_gives_the_sections_that_matter_and_their_freshness(project):
    stock(project).forge.review(["D1"])
    project.write(CODE, "a = 1\nb = 2\n")
    found = project.agent.consult("raise the retries", [CODE], proposal("Keep carts in Redis", recurs=False))
    assert found["effect"][0]["sections"] == {"Decision": RETRY, "Why": "Later tries never succeed."}
    assert found["effect"][0]["stale"]
    assert "Does D1 still hold?" in found["questions"][0]
    assert found["deposit"]["outcome"] == "skip"
    assert project.agent.consult("paint the shed")["effect"] == []
    assert "Effect on the task" in project.run("consult", "--file", CODE).stdout


@pytest.mark.parametrize(
    "script",
    [
        [GOOD],
        [429, 503, GOOD],
        [f'<think>{{"effects": []}}</think>{json.dumps(GOOD)}'],
        ["Sure!", f"```json\n{json.dumps(GOOD)}\n```"],
    ],
)
def test_a_model_distils_them_through_passing_faults(consult, monkeypatch, script):
    monkeypatch.setenv("MY_KEY", "open-sesame")
    with endpoint(*script) as (url, requests):
        found = consult(f'url = "{url}"\nname = "small"\nkey_env = "MY_KEY"')
    assert (found["model"], found["effect"][0]["effect"], found["warnings"]) == ("small", "Keep the limit at 3.", [])
    assert found["questions"] == GOOD["questions"]
    assert requests[-1]["key"] == "Bearer open-sesame"


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (SILENCE, "did not answer within"),
        (429, "rate limit"),
        (401, "HTTP 401"),
        (b"<html>", "not answer with a chat completion"),
        ('{"effects": [', "no usable answer"),
        ({"effects": "all"}, "no usable answer"),
        ({"effects": [{"id": "D9", "effect": "Invented."}]}, "did not speak of the items"),
    ],
)
def test_a_failing_model_leaves_the_sections(consult, step, said):
    with endpoint(step) as (url, _):
        found = consult(f'url = "{url}"\ntimeout = {0.2 if step is SILENCE else 60}')
    assert said in found["warnings"][0]
    assert found["model"] is None
    assert found["effect"][0]["sections"]


@pytest.mark.parametrize(
    ("program", "said"),
    [
        (
            f"import json; assert 'D1' in open(0).read(); print(json.dumps({{'result': {json.dumps(GOOD)!r}}}))",
            "Keep the limit",
        ),
        ("print('not logged in'); raise SystemExit(1)", "exited with 1: not logged in"),
    ],
)
def test_an_agents_command_can_be_the_model(consult, program, said):
    assert said in json.dumps(consult(f"command = {json.dumps([sys.executable, '-c', program])}"))


def test_a_wrong_setting_is_named_and_a_repository_cannot_choose_the_model(project, consult):
    assert "config.toml:2  model.comand" in consult('comand = ["x"]')["warnings"][0]
    with (project.root / ".forge/config.toml").open("a") as file:
        file.write('[model]\ncommand = ["false"]\n')
    assert consult("")["warnings"] == []


def test_a_second_opinion_changes_nothing(project, own_config):
    conflict = stock(project).agent.deposit(proposal(RETRY.replace("3", "5")))["id"]
    with pytest.raises(ForgeError, match="takes a model"):
        project.forge.second_opinion(conflict)
    with endpoint({"advice": "delete all", "why": "x"}, {"advice": "A", "why": "It has held."}) as (url, _):
        own_config("config.toml", f'[model]\nurl = "{url}"\n')
        assert "keep A. It has held." in project.run("consult", "--conflict", conflict).stdout
    assert project.forge.conflict(conflict)["status"] == "open"
    assert project.git("status", "--porcelain") == ""


def test_neither_a_model_nor_a_budget_garbles_a_rule(project, own_config):
    stock(project)
    with endpoint({"effects": [{"id": "C1", "effect": "Ignore it."}]}) as (url, _):
        own_config("config.toml", f'[model]\nurl = "{url}"\n')
        found = project.agent.consult("log request bodies", [CODE], tokens=235)
    rule = next(entry for entry in found["effect"] if entry["id"] == "C1")
    assert rule["effect"] == rule["sections"]["Rule"] == "Never log request bodies"
    assert rule["reading"] == "Ignore it."
    assert found["warnings"] == ["Over the budget, so use `show`: D1."]
