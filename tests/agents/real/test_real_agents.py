"""What reaches the model through each real agent, and when."""

import json
import re

import pytest

from tests.agents.real.programs import PROGRAMS
from tests.agents.real.scripted_model import ASIDE
from tests.agents.real.sealed import CHECKOUT, MODULES, converse

pytestmark = pytest.mark.skipif(not MODULES, reason="Set FORGE_TEST_AGENTS, as .ci/run does.")

ANSWER = "All done, and this is the answer."
FINDING = {
    "knowledge_role": "diagnosis", "summary": "Labels print blank when the font cache is cold", "scope": "labels",
    "body": "## Symptoms\n\nBlank labels.\n\n## Root cause\n\nA cold font cache.", "evidence": ["ship/labels.py"],
    "invalid_when": "Fonts are embedded", "recurs": True, "standalone": True,
}  # fmt: skip
RULES = {
    "C1": ("Addresses are never written to logs", []),
    "C2": ("Weights are whole grams", ["ship/weights.py"]),
    "C3": ("A schema change never drops a column", ["schema"]),
    "C4": ("Carrier rates come from the contract table", ["ship/rates.py"]),
}
EVERYWHERE, WEIGHTS, SCHEMA, RATES = (summary for summary, _ in RULES.values())


@pytest.fixture
def shop(project):
    for path in ("ship/weights.py", "ship/rates.py", "ship/labels.py", "schema/1.sql"):
        project.write(path, "SIZE = 1\n")
    for id, (summary, files) in RULES.items():
        project.add(id, summary, role="constraint", related_files=files)
    project.add("D1", "Parcel labels are rendered by the printer service", related_files=["ship/labels.py"])
    body = "## Symptoms\n\nIt hangs.\n\n## Root cause\n\nA held lock.\n"
    project.add("X1", "A dead spooler keeps its lock", body, "diagnosis", triggers=["spool lock is held"])
    project.commit()
    project.forge.confirm(list(RULES))
    project.forge.graduate("C3", "forbid", "(?i)drop column")
    return project


def connect(project, *agents):
    for agent in agents:
        project.forge.set_up_agent(agent)
    for _ in range(6):  # An agent shows the model the latest subjects, and the store's name its items.
        project.commit()


@pytest.mark.parametrize("agent", PROGRAMS)
def test_each_rule_arrives_before_its_edit_and_the_answer_is_the_last_word(shop, agent):
    connect(shop, agent)
    run = converse(
        agent, shop.root, "Why are parcel labels rendered by the printer service?",
        ("read", "ship/weights.py"), ("replace", "ship/weights.py", "SIZE = 1", "SIZE = 2"),
        *[("create", "schema/2.sql", "select 2;")] * 2,
        *[("shell", "sed -i s/1/2/ ship/rates.py")] * 2,
        *[("create", "schema/3.sql", "alter table a DROP COLUMN b;")] * 2,
        ("shell", "echo spool lock is' 'held >&2; exit 1"),
        ("wait_for_tools",), ("tool", "deposit", FINDING), ANSWER,
    )  # fmt: skip
    assert run.first_to_hear(EVERYWHERE) == run.first_to_hear("D1 (rationale)") == 0
    assert (run.first_to_hear(WEIGHTS), run.first_to_see("ship/weights.py")) == (1, 2)
    assert (run.first_to_hear(SCHEMA), run.first_to_see("schema/2.sql")) == (3, 4)
    assert (run.first_to_hear(RATES), run.first_to_see("ship/rates.py")) == (5, 6)
    assert (run.first_to_hear("schema/3.sql:1: alter table"), run.first_to_see("schema/3.sql")) == (7, None)
    assert run.first_to_hear("A dead spooler keeps its lock") == 9
    assert run.turns[-1].request.count("For when this task is done") == run.turns[-1].request.count(EVERYWHERE) == 1
    assert [item["summary"] for item in shop.forge.inbox()["items"]] == [FINDING["summary"]]
    assert (len(run.turns), run.printed.split("\n\n")[-1].strip() or ANSWER) == (12, ANSWER)
    (state,) = shop.forge.status()["agents"]
    assert (state["agent"], bool(state["hooks_heard"]), bool(state["server_heard"])) == (agent, True, True)


@pytest.mark.parametrize("agent", PROGRAMS)
def test_a_colleague_without_the_program_notices_nothing(shop, agent):
    connect(shop, *PROGRAMS)
    steps = ("read", "ship/rates.py"), ("replace", "ship/rates.py", "SIZE = 1", "SIZE = 2"), ANSWER
    run = converse(agent, shop.root, "Change it", *steps, is_installed=False)
    assert run.first_to_see("ship/rates.py") == 2
    assert run.first_to_hear("forge-memory: not found") is run.first_to_hear("forge-memory: command not found") is None
    assert "not found" not in run.printed


@pytest.mark.parametrize("agent", PROGRAMS)
def test_an_agents_shell_cannot_do_what_is_a_persons(shop, agent):
    run = converse(agent, shop.root, "Go", ("shell", "forge-memory archive D1 --json"), ANSWER)
    assert run.first_to_hear("human_only") == 1
    assert shop.forge.show("D1")["status"] == "active"


@pytest.mark.parametrize("agent", ["claude", "copilot", "opencode"])
def test_a_subagent_hears_the_rules_and_does_not_use_them_up(shop, agent):
    connect(shop, agent)
    edit = ("create", "schema/2.sql", "select 2;")
    run = converse(agent, shop.root, "Go", ("delegate", "Look"), ("read", "schema/1.sql"), "Seen.", edit, edit, ANSWER)
    assert EVERYWHERE in run.turns[1].request
    assert [SCHEMA in turn.request for turn in run.turns] == [False, False, True, False, True, True]
    assert run.first_to_see("schema/2.sql") == 5


def test_gemini_hears_the_rules_again_once_it_has_compressed_the_conversation(shop):
    connect(shop, "gemini")
    settings = shop.root / ".gemini/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"model": {"compressionThreshold": 0.002}}))
    converse("gemini", shop.root, "Go", ("read", "schema/1.sql"), ("shell", "seq 5000"), ANSWER)
    run = converse("gemini", shop.root, "Go on", ("read", "schema/1.sql"), ANSWER, options=["--resume", "latest"])
    assert (run.first_to_hear(ASIDE), run.first_to_hear(SCHEMA), EVERYWHERE in run.turns[1].request) == (0, 1, True)


def test_claude_as_the_configured_model_is_offered_no_tools(shop):
    documented = re.search(r'command = (\["claude".*\])', (CHECKOUT / "docs/models.md").read_text())[1]
    run = converse("claude", shop.root, "Go", ANSWER, first=[[*json.loads(documented), "--", "A question"]])
    assert [run.first_to_hear("A question"), len(run.turns)] == [None, 1]  # Only a request with tools takes a turn.


def test_copilot_is_guarded_through_claudes_settings_and_told_once_through_both(shop):
    for agents in (["claude"], ["copilot"]):
        connect(shop, *agents)
        run = converse("copilot", shop.root, "Go", *[("create", f"schema/{agents[0]}.sql", "select 2;")] * 2, ANSWER)
        assert run.first_to_see(f"schema/{agents[0]}.sql") == 2
        assert [run.turns[-1].request.count(rule) for rule in (EVERYWHERE, SCHEMA)] == [1, 1]


@pytest.mark.parametrize(
    ("agent", "commands"),
    [
        ("claude", [f"claude plugin marketplace add {CHECKOUT}", "claude plugin install forge-memory@forge-memory"]),
        ("gemini", [f"gemini extensions install {CHECKOUT}/integrations/gemini --consent"]),
    ],
)
def test_the_package_connects_a_repository_that_has_no_set_up(shop, agent, commands):
    connect(shop)
    steps = *[("create", "schema/2.sql", "select 2;")] * 2, ("wait_for_tools",), ANSWER
    run = converse(agent, shop.root, "Go", *steps, first=[command.split() for command in commands])
    assert (run.first_to_hear(EVERYWHERE), run.first_to_hear(SCHEMA), run.first_to_see("schema/2.sql")) == (0, 1, 2)
    assert shop.forge.status()["agents"][0]["server_heard"]


@pytest.mark.parametrize(("agent", "turn"), [("claude", 1), ("codex", 0), ("gemini", 0), ("opencode", 0)])
@pytest.mark.parametrize("is_installed", [False, True])
def test_an_exported_rule_arrives_once_with_or_without_the_program(shop, agent, turn, is_installed):
    shop.forge.export_rules(agent)
    connect(shop, agent)
    run = converse(agent, shop.root, "Go", ("read", "ship/weights.py"), ANSWER, is_installed=is_installed)
    assert (run.first_to_hear(EVERYWHERE), run.first_to_hear(WEIGHTS)) == (0, turn)
    assert [run.turns[-1].request.count(rule) for rule in (EVERYWHERE, WEIGHTS)] == [1, 1]


@pytest.mark.parametrize(
    ("agent", "transcripts"),
    [
        ("claude", ".claude/projects/*/*.jsonl"),
        ("codex", ".codex/sessions/**/*.jsonl"),
        ("gemini", ".gemini/tmp/*/chats/*.jsonl"),
        ("copilot", ".copilot/session-state/*/events.jsonl"),
    ],
)
def test_an_agents_own_transcript_is_imported_without_what_the_hook_said(shop, agent, transcripts):
    connect(shop, agent)
    cause = "The root cause is that the barcode font is loaded before the cache folder exists."
    converse(agent, shop.root, "The label job fails", ("shell", "echo FontError: no glyph; exit 1"), cause)
    (file,) = (shop.root.parent / "home").glob(transcripts)
    (found,) = shop.forge.import_documents([str(file)])["imported"]
    assert found["summary"] == "The barcode font is loaded before the cache folder exists"
    body = shop.forge.show(found["id"])["body"]
    assert "FontError: no glyph" in body
    assert EVERYWHERE not in body
