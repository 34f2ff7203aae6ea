import pytest

from forge_tui.core.model.lifecycle import STATUSES, moves_from
from tests.core.helpers import TEXT, commits, refused, state, status

LIVE = {"review", "supersede", "expire", "graduate"}
ALLOWED = {
    "draft": {"propose", "accept", "archive"},
    "proposed": {"accept", "archive"},
    "active": {"flag", "archive", *LIVE},
    "needs-review": {"archive", *LIVE},
    "superseded": {"archive"},
    "expired": {"review", "archive"},
    "graduated": {"archive"},
    "archived": {"restore"},
}


def test_the_lifecycle_table():
    assert {name: set(moves_from(name)) for name in STATUSES} == ALLOWED


def test_each_move_is_one_commit_and_one_revision(project):
    project.add("D1", "Queue", status="draft")
    steps = {"propose": "proposed", "accept": "active", "flag": "needs-review", "expire": "expired"}
    steps |= {"review": "active", "archive": "archived", "restore": "proposed"}
    for name in steps:
        if name in ("accept", "review"):
            getattr(project.forge, name)(["D1"], "a reason")
        else:
            project.forge.move(name, ["D1"], "a reason")
    history = project.forge.history("D1")
    assert [(step["op"], step["status"]) for step in history["revisions"]] == list(steps.items())
    assert {(step["by"], step["why"]) for step in history["revisions"]} == {("human:Maintainer", "a reason")}
    assert (len(history["commits"]), status(project)) == (7, "")


def test_one_illegal_move_refuses_the_whole_batch(project):
    project.add("D1", "Queue")
    project.add("D2", "Cache", status="archived")
    before = state(project)
    with refused("illegal_transition") as caught:
        project.forge.move("expire", ["D1", "D2"])
    assert "restore" in caught.value.fix
    with refused("incomplete"):
        project.forge.accept(["N-"])
    assert state(project) == before


def test_supersede_links_both_ways(project):
    project.add("D1", "Old")
    project.add("D2", "New")
    with refused("cycle"):
        project.forge.supersede("D1", "D1")
    project.forge.supersede("D1", "D2")
    old, new = project.forge.show("D1"), project.forge.show("D2")
    assert (old["status"], old["superseded_by"], new["supersedes"]) == ("superseded", ["D2"], ["D1"])
    with refused("not_in_force"):
        project.forge.supersede("D2", "D1")


def test_review_clears_only_the_dates_that_have_passed(project):
    project.add("D1", "Queue", review_at="2026-01-01", expires_at="2030-01-01")
    project.forge.review(["D1"])
    item = project.forge.show("D1")
    assert (item["review_at"], item["expires_at"]) == (None, "2030-01-01")


def test_rewording_voids_a_confirmation_and_rewrapping_does_not(project):
    file = project.add("C1", "Cards", "## Rule\n\nNever log a card number.\n", role="constraint")
    assert project.forge.show("C1")["withheld"] == "unconfirmed"
    project.forge.confirm(["C1"])
    assert project.forge.confirm(["C1"])["commit"] is None
    file.write_bytes(file.read_bytes().replace(b"log a", b"log\na").replace(b"\n", b"\r\n"))
    assert project.forge.show("C1")["withheld"] is None
    file.write_bytes(file.read_bytes().replace(b"Never", b"Rarely"))
    assert project.forge.show("C1")["withheld"] == "voided"


@pytest.mark.parametrize("key, result", [("scope", "voided"), ("related_files", "voided"), ("owner", "confirmed")])
def test_an_edit_of_the_meaning_voids_a_confirmation_and_says_so(project, key, result):
    project.add("C1", "Cards", role="constraint", status="draft")
    project.forge.accept(["C1"], confirm=True)
    warnings = project.forge.edit("C1", settings={key: "other"})["warnings"]
    assert (project.forge.show("C1")["confirmation"], bool(warnings)) == (result, result == "voided")


def test_a_confirmation_cannot_be_typed_in(project):
    file = project.add("C1", "Cards", role="constraint")
    project.forge.confirm(["C1"])
    project.forge.new("constraint", file.read_text().replace('"C1"', "C2"))
    assert project.forge.show("C2")["confirmation"] == "unconfirmed"
    with refused("managed_key"):
        project.forge.edit("C2", settings={"confirmed": "{by: me}"})


def test_a_change_since_the_caller_looked_refuses_the_write(project):
    project.add("C1", "Cards", role="constraint")
    seen = project.forge.show("C1")["version"]
    project.add("C1", "Other cards", role="constraint")
    with refused("changed"):
        project.forge.confirm(["C1"], versions={"C1": seen})


def test_an_agent_cannot_curate(project):
    project.add("C1", "Cards", role="constraint")
    before, agent = state(project), project.agent
    for call, *args in [
        (agent.new, "rationale", TEXT), (agent.edit, "C1", TEXT), (agent.accept, ["C1"]), (agent.reject, ["C1"], "no"),
        (agent.confirm, ["C1"]), (agent.review, ["C1"]), (agent.move, "archive", ["C1"]),
        (agent.supersede, "C1", "C1"), (agent.undo,), (agent.commit,),
    ]:  # fmt: skip
        with refused("human_only"):
            call(*args)
    assert state(project) == before


def test_an_agent_may_set_up_and_import_only_into_the_inbox(repository):
    repository.agent.init()
    repository.write("docs/adr/0001-queue.md", "# Use a queue\n\n## Context\n\nSlow.\n\n## Decision\n\nA queue.\n")
    with refused("human_only"):
        repository.agent.import_documents(["docs/adr"], accept=True)
    repository.agent.import_documents(["docs/adr"])
    assert (len(repository.forge.inbox()["items"]), commits(repository)) == (1, 2)
    assert "Forge-Actor: test-agent/1" in repository.git("log", "-1")
