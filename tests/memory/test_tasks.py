import json

import pytest

from forge_tui.agents.hook import respond
from forge_tui.core.errors import ForgeError
from tests.gates.deposits import CODE, stock


def test_a_new_conversation_carries_on_and_is_told_what_changed(project):
    stock(project).write("src/draft.py", "half = 1\n")
    task = project.agent.start_task("Sign payloads", following=["Write the signer", "Test it"])["ids"][0]
    project.agent.checkpoint_task(done=["Write the signer"], blockers=["No test key"])
    assert project.agent.resume_task()["since"]["files"] == []
    project.write(CODE, "def send(event): ...\n")
    project.commit("Simplify send")
    found = project.agent.resume_task(task[:4])
    assert [found["task"][key] for key in ("done", "next", "blockers")] == [
        ["Write the signer"],
        ["Test it"],
        ["No test key"],
    ]
    assert found["since"]["files"] == [CODE]
    assert found["since"]["commits"][0]["subject"] == "Simplify send"
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"}).encode()
    assert f"task resume {task}`): an agent's notes" in json.dumps(respond(start, project.root))
    assert respond(start, project.root) is None


def test_checkpoints_wait_and_get_one_commit_before_the_next(project):
    stock(project)
    for step in (["start", "Sign", "payloads"], ["checkpoint", "--blocker", "keys"], ["checkpoint", "--blocker", ""]):
        assert json.loads(project.run("task", *step, "--json").stdout)["commit"] is None
    assert project.forge.tasks()["items"][0]["blockers"] == []
    project.forge.review(["D1"])
    assert "1 journal update" in project.git("log", "-1", "HEAD~1")
    assert project.git("status", "--porcelain") == ""
    assert project.run("task", "done").returncode == 0
    assert project.forge.tasks()["items"] == []


def test_a_task_is_never_guessed_among_several_or_from_another_branch(project):
    first = project.agent.start_task("One")["ids"][0]
    project.agent.start_task("Two")
    with pytest.raises(ForgeError, match="Several tasks are open"):
        project.agent.checkpoint_task(done=["x"])
    project.git("checkout", "-qb", "other")
    with pytest.raises(ForgeError, match="No task is open on other"):
        project.agent.resume_task()
    assert "last worked on in main" in project.agent.resume_task(first)["since"]["warnings"][0]


def test_a_commit_that_is_gone_is_said(project):
    file = project.root / project.agent.start_task("One")["task"]["path"]
    began = project.git("rev-parse", "HEAD").strip()
    project.forge.commit()
    file.write_text(file.read_text().replace(began, "a" * 40))
    assert "not in this clone" in project.agent.resume_task()["since"]["warnings"][0]


def test_a_step_that_was_done_once_can_come_again(project):
    project.agent.start_task("One", done=["Run the tests"])
    assert project.agent.checkpoint_task(following=["Run the tests"])["task"]["next"] == ["Run the tests"]
