import json

import pytest

from tests.core.helpers import BODY, refused, state, status


def propose(project, name, text, **about):
    front = f"---\nid: {name}\ncandidate: {json.dumps(about or {'kind': 'create'})}\n"
    project.write(f".forge/inbox/{name}.md", front + text.split("\n", 2)[2])
    project.commit()


@pytest.fixture
def target(project):
    return project.add("D1", "Queue", BODY, scope="payments", concepts=["a", "b"])


def update(project, target, name, old, new):
    text = target.read_text()
    propose(project, name, text.replace(old, new), kind="update", target="D1", base=text)


def change(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_an_accepted_candidate_keeps_its_id(project, target):
    propose(project, "D2", target.read_text().replace("active", "proposed"))
    with refused("candidate"):
        project.forge.move("archive", ["D2"])
    project.forge.accept(["D2"])
    item = project.forge.show("D2")
    assert (item["status"], item["candidate"], item["path"]) == (
        "active",
        None,
        ".forge/knowledge/rationale/D2-queue.md",
    )
    assert (project.forge.inbox()["items"], status(project)) == ([], "")


def test_a_rejection_keeps_who_and_why(project, target):
    propose(project, "D2", target.read_text())
    with refused("no_reason"):
        project.forge.reject(["D2"], " ")
    with refused("not_a_candidate"):
        project.forge.reject(["D1"], "no")
    project.forge.reject(["D2"], "Known: see #12")
    rejected = {"by": "human:Maintainer", "at": "2026-03-02T09:30:00Z", "why": "Known: see #12"}
    assert project.forge.show("D2")["rejected"] == rejected
    assert (project.forge.inbox()["items"], status(project)) == ([], "")


def test_updates_merge_with_each_other_and_with_later_edits(project, target):
    update(project, target, "U1", "from a queue", "from Redis")
    update(project, target, "U2", '["a", "b"]', '["b", "c"]')
    change(target, "time out", "hang")
    change(target, '"b"]', '"b", "d"]')
    assert project.forge.accept(["U1", "U2"])["ids"] == ["D1"]
    item = project.forge.show("D1")
    assert item["body"] == BODY.replace("time out", "hang").replace("a queue", "Redis")
    assert (item["concepts"], status(project)) == (["b", "d", "c"], "")


def test_a_single_value_merges_as_a_list_of_one(project, target):
    update(project, target, "U1", '"payments"', "[billing]")
    change(target, '"payments"', "[payments, api]")
    project.forge.accept(["U1"])
    assert project.forge.show("D1")["scope"] == ["api", "billing"]


def test_a_clash_is_refused_until_a_person_settles_it(project, target):
    update(project, target, "U1", "a queue", "Redis")
    change(target, "a queue", "Kafka")
    before = state(project)
    with refused("moved"):
        project.forge.accept(["U1"])
    assert state(project) == before
    text = project.forge.editable("U1")["text"]
    assert "<<<<<<< now\nRetry from Kafka.\n=======\nRetry from Redis.\n" in text
    project.forge.edit("U1", text.partition("<<<<<<<")[0] + "Retry from both.\n")
    project.forge.accept(["U1"])
    assert project.forge.show("D1")["body"] == BODY.replace("a queue", "both")


def test_a_clash_in_a_key_is_named(project, target):
    update(project, target, "U1", '"Queue"', "Theirs")
    change(target, '"Queue"', "Ours")
    with refused("moved") as caught:
        project.forge.accept(["U1"])
    assert "summary" in caught.value.message
