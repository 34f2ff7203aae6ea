from datetime import timedelta

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, proposal, stock
from tests.project import NOW

FAILURE = f"Webhooks hang behind the proxy\n\nread ECONNRESET at {CODE}:2"


def test_notes_from_two_branches_at_one_moment_merge_cleanly(project):
    for branch in ("one", "two"):
        project.git("checkout", "-qb", branch, "main")
        project.agent.note(f"Seen on {branch}")
        project.forge.commit()
    project.git("merge", "-q", "--no-edit", "one")
    assert sorted(note["title"] for note in project.forge.digest(1)["notes"]) == ["Seen on one", "Seen on two"]


def test_a_failure_is_recalled_only_once_it_is_a_verified_lesson(project):
    note = stock(project).agent.note(FAILURE, failure=True)["ids"][0]
    assert project.recall("read ECONNRESET") == []
    with pytest.raises(ForgeError, match="Only a person"):
        project.agent.promote(note)
    lesson = project.forge.promote(note)["ids"][0]
    assert project.recall("read ECONNRESET") == []
    assert project.forge.log_entry(note)["became"] == [lesson]
    with pytest.raises(ForgeError, match="lacks Root cause"):
        project.forge.accept([lesson])
    with pytest.raises(ForgeError, match=f"has become {lesson}"):
        project.forge.promote(note)
    project.forge.edit(lesson, project.forge.editable(lesson)["text"] + "\nThe proxy drops idle links.\n")
    project.forge.accept([lesson])
    shown = project.forge.show(lesson)
    assert project.recall("read ECONNRESET") == [lesson]
    assert FAILURE in shown["body"]
    assert (shown["role"], list(shown["verified"]["anchors"])) == ("diagnosis", [CODE])


def test_a_skipped_deposit_can_be_promoted_whole(project):
    note = stock(project).agent.deposit(proposal("Keep carts in Redis", recurs=False), note=True)["note"]
    made = project.forge.show(project.forge.promote(note)["ids"][0])
    assert (made["role"], made["summary"], made["missing"]) == ("rationale", "Keep carts in Redis", [])


def test_a_digest_sums_up_its_days_and_no_others(project, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", NOW.isoformat())
    stock(project).add("D2", "Use cents", review_at="2026-03-01")
    project.add("D3", "Use UTC", review_at="2020-01-01")
    project.commit()
    project.agent.note("Looked at the queue")
    project.forge.accept([project.agent.deposit(proposal("Keep carts in Redis", "Slow.", "Fast."))["id"]])
    project.forge.reject([project.agent.deposit(proposal("Sign each payload", "Forged.", "Safe."))["id"]], "No")
    project.forge.resolve(project.agent.deposit(proposal(RETRY.replace("3", "5")))["id"], "keep", "Enough", keep="A")
    project.forge.review(["D1"])
    project.write(CODE, "x = 1\n")
    project.commit()
    week = project.forge.digest(7)
    assert {"accepted", "rejected", "conflict"} == {entry["what"] for entry in week["deposits"]}
    assert [(e["what"], e["detail"]) for e in week["rulings"]] == [("keep A", "Enough")]
    assert len(week["notes"]) == 1
    assert {"D1", "D2"} <= {entry["id"] for entry in week["due"]}
    assert week["due_earlier"] == 1
    later = Forge(project.root, Actor.human(), lambda: NOW + timedelta(days=7)).digest(7)
    assert [later[part] for part in ("notes", "deposits", "rulings", "due")] == [[], [], [], []]


def test_a_pasted_trace_gives_its_place_and_its_error(project):
    trace = f"It broke\n  File \"{project.root}/{CODE}\", line 2\nKeyError: 'merchant'\nEXPECTED ENVIRONMENT"
    made = project.forge.show(project.forge.promote(stock(project).agent.note(trace)["ids"][0])["ids"][0])
    assert (made["evidence"], made["triggers"]) == ([f"{CODE}:2"], ["KeyError: 'merchant'"])
