"""An agent's writes keep out of the way of the user's Git, and still reach one inbox."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.layout import CONFIG
from forge_tui.core.user import User
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, change, proposal, stock
from tests.project import Project

CARTS = proposal("Keep carts in Redis", "Carts were slow to load.", "It is fast.")
MORE = change("D1", "supplements", "## Costs\n\nA dead endpoint loses events.\n")


@pytest.fixture
def shop(project):
    return stock(project)


def state(project):
    return project.git("rev-parse", "HEAD"), project.git("status", "--porcelain"), project.git("ls-files", "--stage")


def inbox(project):
    return {item["id"]: item["waits_in"] for item in project.forge.inbox()["items"]}


def configure(project, old, new):
    project.write(CONFIG, (project.root / CONFIG).read_text().replace(old, new))
    project.commit()


def hook(project, name, script):
    project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def clone_of(project, folder):
    project.git("clone", "-q", project.git("remote", "get-url", "origin").strip(), str(folder))
    clone = Project(folder, git_init=False)
    clone.forge = Forge(folder, Actor.human("Colleague"))
    return clone


def test_nothing_of_the_users_is_touched_and_reads_see_it_at_once(shop):
    for name in ("pre-commit", "reference-transaction", "post-index-change"):
        hook(shop, name, 'test -z "$AGENT" || touch ran')
    before = state(shop)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AGENT", "1")
        answer = shop.agent.deposit(CARTS)
        shop.agent.deposit(proposal(RETRY.replace("3", "5")))
        shop.agent.feedback("D1", "refuted", "It is five now")
        shop.agent.checkpoint_task(shop.agent.start_task("Move the carts")["ids"][0], done=["Read"])
    assert (state(shop), inbox(shop)) == (before, {answer["id"]: "aside"})
    assert "only in this clone" in answer["warnings"][0]
    (hit,) = shop.forge.recall("retry a failed webhook")["hits"]
    assert (len(hit["conflicts"]), hit["stale"], shop.forge.tasks()["items"][0]["done"]) == (1, True, ["Read"])
    assert shop.agent.deposit(CARTS)["outcome"] == "skip"


def test_it_outlives_its_worktree_and_says_where_its_evidence_is(shop, tmp_path):
    shop.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    (tmp_path / "side/carts.py").write_text("pass\n")
    new = Forge(tmp_path / "side", Actor.agent()).deposit(CARTS | {"evidence": ["carts.py"]})["id"]
    shop.git("worktree", "remove", "--force", str(tmp_path / "side"))
    for command in ("branch -D side", "clean -fdxq", "reflog expire --expire=now --all", "gc -q --prune=now"):
        shop.git(*command.split())
    assert "not on this branch yet: it was cited on side" in shop.forge.dossier(new)["citations"][0]["detail"]
    shop.forge.accept([new])
    assert (inbox(shop), shop.git("ls-tree", "-r", "refs/forge/aside")) == ({}, "")
    shop.forge.undo()
    assert inbox(shop) == {new: None}


def test_notes_and_what_is_accepted_by_itself_land_with_the_next_decision(shop):
    configure(shop, "auto_accept = []", 'auto_accept = ["rationale"]')
    shop.agent.note("The sandbox is down on Mondays")
    shop.agent.deposit(MORE)
    shop.write(
        ".forge/knowledge/rationale/D1.md",
        (shop.root / ".forge/knowledge/rationale/D1.md").read_text().replace("Endless", "Many"),
    )
    shop.commit()
    assert all(words in shop.forge.show("D1")["body"] for words in ("dead endpoint", "Many retries"))
    shop.forge.review(["C1"])
    assert "dead endpoint" in shop.git("show", "HEAD:.forge/knowledge/rationale/D1.md")
    assert (shop.git("ls-tree", "-r", "refs/forge/aside"), shop.git("status", "--porcelain")) == ("", "")
    assert len(shop.forge.digest()["notes"]) == 1


BUSY = {
    "work is staged": lambda p: (p.write(CODE, "pass\n"), p.git("add", CODE)),
    "HEAD is detached": lambda p: p.git("checkout", "-q", "--detach"),
    "a bisect is under way": lambda p: p.git("bisect", "start"),
    "Git is busy": lambda p: p.write(".git/index.lock", ""),
    "hooks would run over uncommitted work": lambda p: (p.write(CODE, "a\nb\n"), hook(p, "pre-commit", "")),
}


@pytest.mark.parametrize("why", BUSY)
def test_a_store_that_commits_deposits_does_so_only_when_that_is_safe(shop, why):
    configure(shop, 'place = "aside"', "")
    assert shop.agent.deposit(MORE)["commit"] == shop.git("rev-parse", "HEAD").strip()
    BUSY[why](shop)
    answer = shop.agent.deposit(CARTS | {"evidence": [CODE]})
    assert (answer["commit"], inbox(shop)[answer["id"]]) == (None, "aside")
    assert why in answer["warnings"][0]


@pytest.mark.parametrize("decide", ["accept", "reject", "forget"])
def test_another_branchs_candidate_is_offered_until_somebody_decides(shop, decide):
    shop.git("checkout", "-q", "-b", "pull-request")
    new = Forge(shop.root, Actor.agent(), user=User(None, {"FORGE_DEPOSIT_PLACE": "branch"})).deposit(MORE)["id"]
    shop.git("checkout", "-q", "main")
    shop.git("branch", "later")
    assert inbox(shop) == {new: "pull-request"}
    getattr(shop.forge, decide)(new if decide == "forget" else [new], "So")
    assert inbox(shop) == {}
    shop.git("checkout", "-q", "later")
    assert inbox(shop) == {}


def test_sharing_reaches_a_colleague_whose_decision_comes_back(shop, tmp_path):
    shop.git("clone", "-q", "--bare", ".", str(tmp_path / "remote"))
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    colleague = clone_of(shop, tmp_path / "colleague")
    new = shop.agent.deposit(CARTS)["id"]
    conflict = shop.agent.deposit(proposal(RETRY.replace("3", "5")))["id"]
    shop.agent.deposit(proposal("Sign every receipt", "Forgeries.", "Trust.", private=True))
    shop.agent.note("Only for me")
    assert sorted(shop.forge.share()["ids"]) == [new, conflict]
    colleague.git("fetch", "-q")
    assert [(key, place.rpartition("-")[0]) for key, place in inbox(colleague).items()] == [
        (new, "origin/forge/inbox/maintainer")
    ]
    colleague.git("checkout", "-q", "-b", "triage")
    colleague.forge.reject([new], "Not now")
    colleague.forge.resolve(conflict, "keep", "Three will do", keep="A")
    colleague.git("push", "-q", "origin", "triage")
    shop.git("fetch", "-q")
    assert (new in inbox(shop), shop.forge.conflicts()["items"], shop.forge.share()["ids"]) == (False, [], [])


def test_forgetting_reaches_the_ref_and_its_history(shop):
    other, new = shop.agent.deposit(MORE)["id"], shop.agent.deposit(CARTS)["id"]
    shop.forge.forget(new, "Private")
    assert "Redis" not in shop.git("log", "--all", "-p")
    assert list(inbox(shop)) == [other]
    assert not [
        file
        for file in (shop.root / ".git/forge").rglob("*.sqlite")
        if "elsewhere" in file.name and b"Redis" in file.read_bytes()
    ]


def test_many_agents_at_once_lose_nothing_even_after_a_kill_left_a_lock(shop):
    shop.write(".git/refs/forge/aside.lock", "")
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: Forge(shop.root, Actor.agent()).note(f"Note {n}"), range(32)))
    assert len(shop.git("ls-tree", "-r", "refs/forge/aside").splitlines()) == 32


def test_a_read_still_answers_when_git_refuses(shop):
    shop.agent.deposit(CARTS)
    done = shop.run("recall", "retry a failed webhook", env=os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (done.returncode, "D1" in done.stdout) == (0, True)


def test_a_killed_write_frees_git_by_itself(shop):
    hook(shop, "prepare-commit-msg", "rm $0; kill -9 0")
    killed = subprocess.run([sys.executable, "-m", "forge_tui", "flag", "D1"], cwd=shop.root, start_new_session=True)
    assert killed.returncode == -9
    waiting = "while test -e .git/index.lock -o -e .git/forge/pending; do sleep 0.05; done"
    subprocess.run(["sh", "-c", waiting], cwd=shop.root, timeout=120, check=True)
    assert shop.git("status", "--porcelain") == ""
