import json

import pytest

from forge_tui.agents.hook import respond
from tests.gates.deposits import CODE, stock


@pytest.fixture
def event(project):
    stock(project).add("C2", "Amounts are cents", role="constraint", related_files=["src/pay/**"])
    project.add(
        "X1", "The proxy drops idle links", "## Symptoms\nx\n## Root cause\ny\n", "diagnosis", triggers=["ECONNRESET"]
    )
    project.forge.confirm(["C2"])

    def send(name, **fields):
        return json.dumps(
            respond(json.dumps({"hook_event_name": name, "session_id": "s"} | fields).encode(), project.root)
        )

    return send


@pytest.mark.parametrize(
    ("name", "fields", "told"),
    [
        ("SessionStart", {}, "Never log request bodies"),
        ("UserPromptSubmit", {"prompt": "retry failed webhooks"}, "D1"),
        ("PreToolUse", {"tool_name": "apply_patch", "tool_input": {"command": f"*** Update File: {CODE}\n"}}, "C2"),
        ("postToolUse", {"tool_name": "Shell", "tool_output": "read ECONNRESET"}, '"additional_context": "From'),
    ],
)
def test_each_thing_is_said_once_until_a_compaction(event, name, fields, told):
    assert told in event(name, **fields)
    assert event(name, **fields) == "null"
    assert told in event("SessionStart", source="compact") + event(name, **fields)


def test_the_questions_come_once_and_only_if_files_changed(project, event):
    event("SessionStart")
    project.forge.review(["D1"])
    assert event("Stop") == "null"
    project.write(CODE, "x = 1\n")
    assert event("stop", status="aborted") == "null"
    assert event("Stop", stop_hook_active=True) == "null"
    assert '"block"' in event("Stop")
    assert event("Stop") == "null"


@pytest.mark.parametrize("text", ["", "[]", '{"hook_event_name": "PreToolUse", "tool_input": 3}'])
def test_a_fault_never_blocks_the_agent(project, text):
    done = project.run("hook", "--unknown", stdin=text)
    assert (done.returncode, done.stdout) == (0, "")


def test_at_a_file_only_warnings_about_rules_are_passed_on(project, event):
    project.add("C3", "Never retry a refund", role="constraint", related_files=[CODE])
    project.write(".forge/knowledge/rationale/confirm-orders.md", "---\nstatus: actve\n---\n")
    told = event("PreToolUse", tool_name="Edit", tool_input={"file_path": CODE})
    assert "C3 is a rule that may apply here" in told
    assert "cannot be read" not in told


def test_a_short_follow_up_is_asked_with_the_prompt_before_it(event, project):
    assert event("UserPromptSubmit", prompt="look into the ledger export for the quarterly audit report") == "null"
    project.add("D7", "The ledger export for the audit report stays in CSV")
    assert "D7 (rationale)" in event("UserPromptSubmit", prompt="go ahead")


def test_a_prompt_is_asked_with_the_files_that_were_read(event):
    assert event("UserPromptSubmit", prompt="make it five") == "null"
    assert "D1 (rationale)" not in event("PostToolUse", tool_name="Read", tool_input={"file_path": CODE})
    assert "D1 (rationale)" in event("UserPromptSubmit", prompt="make it five")


def test_a_lead_costs_one_line_and_is_said_once(event):
    prompt = "show webhook colours and icons"
    assert "- maybe D1: Retry a failed webhook at most 3 times" in event("UserPromptSubmit", prompt=prompt)
    assert "D1" not in event("UserPromptSubmit", prompt=prompt)
