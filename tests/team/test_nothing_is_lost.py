"""What waits aside, when branches and worktrees come and go and two people decide."""

import pytest

from tests.gates.deposits import RETRY, change, proposal
from tests.team.conftest import Clone

CARTS = proposal("Keep carts in Redis", "Carts are slow.", "Fast.")
MAIL = proposal("Send mail from a queue", "Requests hung.", "Nobody waits.")


def waiting(clone):
    return [item["id"] for item in clone.forge.inbox()["items"]]


def test_a_sitting_never_rewrites_what_a_single_branch_clone_has_pushed(clone):
    ann = clone("ann")
    ann.git("remote", "set-branches", "origin", "main")
    ann.git("switch", "-qc", "feature")
    first, second = (ann.agent.deposit(each)["id"] for each in (CARTS, MAIL))
    ann.forge.begin_sitting()
    ann.forge.accept([first])
    ann.git("push", "-q", "origin", "feature")
    ann.forge.accept([second])
    assert ann.git("push", "--porcelain", "origin", "feature").endswith("Done\n")


def test_a_decision_leaves_another_branchs_open_task_to_its_agent(clone, tmp_path):
    ann = clone("ann")
    ann.git("worktree", "add", "-qb", "work", str(tmp_path / "work"))
    agent = Clone(tmp_path / "work", git_init=False).agent
    agent.start_task("Speed up refunds")
    ann.forge.accept([agent.deposit(CARTS)["id"]])
    ann.forge.commit()
    assert agent.resume_task()["task"]["goal"] == "Speed up refunds"


def test_what_a_deleted_branch_took_comes_back_and_the_default_branch_lets_it_go(clone):
    ann = clone("ann")
    ref = ann.agent.deposit(CARTS)["id"]
    ann.agent.note("The sandbox was slow")
    ann.git("switch", "-qc", "spike")
    ann.forge.reject([ref], "Not now")
    ann.git("switch", "-q", "main")
    assert waiting(ann) == []
    ann.git("branch", "-D", "spike")
    assert waiting(ann) == [ref]
    ann.forge.accept([ref])
    assert "The sandbox was slow" in ann.git("grep", "-h", "sandbox", "HEAD")
    assert ann.git("ls-tree", "-r", "refs/forge/aside") == ""


def test_a_conflict_that_is_committed_on_a_branch_is_still_open_elsewhere(clone):
    ann = clone("ann")
    ref = ann.agent.deposit(proposal(RETRY.replace("3", "9")))["id"]
    ann.git("switch", "-qc", "feature")
    ann.forge.commit()
    ann.git("switch", "-q", "main")
    assert [conflict["id"] for conflict in ann.forge.conflicts()["items"]] == [ref]
    ann.git("switch", "-q", "feature")
    ann.forge.resolve(ref, "keep", "Measured", keep="A")
    ann.git("switch", "-q", "main")
    assert ann.forge.conflicts()["items"] == []


@pytest.fixture
def shared(clone):
    ann, ben = clone("ann"), clone("ben")
    ref = ann.agent.deposit(CARTS)["id"]
    ann.forge.share()
    ben.git("fetch", "-q")
    return ann, ben, ref


def test_two_people_who_accept_one_candidate_merge(shared):
    ann, ben, ref = shared
    for person in (ann, ben):
        person.forge.accept([ref])
    ann.git("push", "-q")
    ben.git("pull", "-q", "--no-rebase", "--no-edit")
    assert ben.recall("carts in Redis") == [ref]
    assert ben.run("check").returncode == 0


def test_forget_reaches_the_authors_copy_of_what_a_colleague_forgot(shared):
    ann, ben, ref = shared
    assert ben.run("forget", ref, "--why", "private", "--yes").returncode == 0
    ben.git("push", "-q")
    ann.git("pull", "-q")
    assert ann.run("forget", ref, "--why", "private", "--yes").returncode == 0
    assert "Redis" not in ann.git("log", "-p", "refs/forge/aside")


@pytest.fixture
def clashing(clone):
    ann = clone("ann")
    ann.write(".forge/config.toml", 'format = 1\n[deposit]\nplace = "aside"\nauto_accept = ["rationale"]\n')
    ann.commit()
    ann.agent.deposit(change("D1", "supplements", "## Why\n\nThe provider bans us.\n"))
    file = ann.root / ann.forge.show("D1")["path"]
    file.write_text(file.read_text() + "\nIt was measured in March.\n")
    ann.commit()
    return ann


def stuck(clone):
    return len(clone.forge.waiting_elsewhere()["stuck"])


def test_an_edit_aside_that_clashes_is_not_overwritten_by_the_next(clashing):
    second = clashing.agent.deposit(change("D1", "supplements", "## Costs\n\nSome events are lost.\n"))["id"]
    assert (waiting(clashing), stuck(clashing)) == ([second], 1)


def test_an_edit_aside_that_clashes_outlasts_a_persons_change_and_commit_offers_it(clashing):
    clashing.forge.review(["D1"])
    assert stuck(clashing) == 1
    (offered,) = clashing.forge.commit()["ids"]
    assert (waiting(clashing), stuck(clashing), clashing.git("status", "--porcelain")) == ([offered], 0, "")
    candidate = clashing.forge.show(offered)
    assert (candidate["candidate"]["target"], candidate["candidate"]["by"]) == ("D1", "test-agent/1")
    assert "The provider bans us." in candidate["body"]


def test_the_candidate_that_a_clashing_edit_became_outlasts_its_branch(clashing):
    clashing.git("switch", "-qc", "spike")
    offered = clashing.forge.commit()["ids"]
    clashing.git("switch", "-q", "main")
    clashing.git("branch", "-D", "spike")
    assert (waiting(clashing), stuck(clashing)) == (offered, 0)


def test_of_a_task_that_clashes_the_branchs_version_stands_and_commit_names_the_other(clone):
    ann = clone("ann")
    ann.forge.start_task("Speed up refunds")
    ann.commit()
    ann.git("push", "-q")
    ben = clone("ben")
    ben.commit("Other work")
    ben.forge.checkpoint_task(done=["Asked the bank"])
    ben.commit()
    ben.git("push", "-q")
    ann.agent.checkpoint_task(done=["Read the code"])
    ann.git("pull", "-q")
    assert stuck(ann) == 1
    (warning,) = ann.forge.commit()["warnings"]
    assert stuck(ann) == 0
    assert "Read the code" in ann.git(*warning.split("`")[1].split()[1:])


def test_a_committed_candidate_says_where_it_has_been_decided(clone):
    ann = clone("ann")
    ref = ann.agent.deposit(CARTS)["id"]
    ann.forge.commit()
    ann.git("switch", "-qc", "review")
    ann.forge.reject([ref], "Not now")
    ann.git("switch", "-q", "main")
    assert "has been decided on review" in ann.forge.dossier(ref)["cautions"][0]
    assert "has been decided on review" in ann.forge.accept([ref])["warnings"][0]


def test_status_names_an_item_that_one_accepted_and_another_rejected(shared):
    ann, ben, ref = shared
    ben.forge.accept([ref])
    ben.git("push", "-q")
    ann.forge.reject([ref], "Too costly")
    ann.git("pull", "-q", "--no-rebase", "--no-edit")
    (part,) = (part for part in ann.forge.status()["parts"] if part["name"] == "disputed")
    assert [(entry["ref"], "Too costly" in entry["title"]) for entry in part["entries"]] == [(ref, True)]
