"""Two people work apart, and then merge."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, body, proposal, stock
from tests.project import NOW, Project
from tests.workbench.driver import story, workbench


@pytest.fixture
def clones(project, tmp_path):
    stock(project).forge.review(["D1"])
    project.git("clone", "-q", ".", str(tmp_path / "other"))
    other = Project(tmp_path / "other", git_init=False)
    other.forge, other.agent = (Forge(other.root, actor, lambda: NOW) for actor in (Actor.human("B"), Actor.agent()))
    return project, other


def merges(ours, theirs):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["git", "pull", "-q", "--no-rebase", "--no-edit", str(theirs.root), "main"]
    return subprocess.run(command, cwd=ours.root, env=env, capture_output=True).returncode == 0


def errors(project):
    return [problem["why"] for problem in project.forge.check()["problems"] if problem["severity"] == "error"]


def test_adding_editing_noting_and_ruling_apart_merges_cleanly(clones):
    for clone, tries, item in zip(clones, ("5", "7"), ("D1", "C1"), strict=True):
        clone.forge.new("rationale", f"---\nsummary: Thing {tries}\n---\n{body('It.')}", accept=True)
        clone.forge.edit(item, settings={"owner": "@pay"})
        clone.agent.note("Seen today")
        clone.agent.start_task("Go on")
        conflict = clone.agent.deposit(proposal(RETRY.replace("3", tries)))["id"]
        clone.forge.resolve(conflict, "keep", "Three will do", keep="A")
    ours = clones[0]
    assert merges(*clones) and errors(ours) == []
    assert [len(ours.forge.digest()[part]) for part in ("notes", "rulings", "tasks")] == [2, 2, 2]


@pytest.fixture
def apart(clones):
    """Both have changed one item, in different places."""
    clones[0].forge.edit("D1", settings={"owner": "@pay"})
    clones[1].forge.edit("D1", clones[1].forge.editable("D1")["text"].replace("never succeed", "rarely succeed"))
    return clones


def has_both(project):
    item = project.forge.show("D1")
    steps = [step["op"] for step in project.forge.history("D1")["revisions"]]
    return item["owner"] == "@pay" and "rarely succeed" in item["body"] and steps.count("edit") >= 2


def test_with_the_driver_changes_to_different_parts_of_one_item_merge_cleanly(apart):
    assert apart[0].run("setup", "git").returncode == 0 and apart[0].forge.use_merge_driver()["changed"] == []
    assert merges(*apart) and has_both(apart[0]) and errors(apart[0]) == []
    assert len(apart[0].forge.use_merge_driver(removing=True)["changed"]) == 2


@story
async def test_without_it_the_workbench_keeps_both_on_one_key(apart):
    ours = apart[0]
    assert not merges(*apart) and "A merge left its markers" in ours.forge.recall("", [CODE])["warnings"][0]
    async with workbench(ours.forge) as bench:
        await bench.press("3")
        assert "[3 Conflicts 1]" in bench.screen and "The changes fit together" in bench.screen
        await bench.type(["b", "enter"])
        assert "No conflict is open" in bench.screen
    ours.git("commit", "-q", "--no-edit")
    assert has_both(ours) and errors(ours) == []


@pytest.mark.parametrize("driver", [False, True])
@story
async def test_a_clash_on_the_same_lines_is_a_conflict_to_settle(apart, driver):
    ours, theirs = apart
    ours.forge.use_merge_driver(removing=not driver)
    ours.forge.edit("D1", settings={"summary": "Retry 4 times"})
    theirs.forge.edit("D1", settings={"summary": "Retry 6 times"})
    assert not merges(*apart)
    with pytest.raises(ForgeError, match="Both sides changed summary"):
        ours.forge.resolve(ours.forge.unmerged()[0]["path"], "both", "")
    async with workbench(ours.forge) as bench:
        await bench.press("3")
        assert "Retry 4 times" in bench.screen and "Retry 6 times" in bench.screen
        await bench.type(["m", "ctrl+s"])
        assert "left its markers" in bench.screen
        await bench.type(["escape", ">", "enter"])
    assert ours.forge.show("D1")["summary"] == "Retry 6 times" and has_both(ours)


def test_one_accepts_what_the_other_rejects(clones):
    ours, theirs = clones
    candidate = ours.agent.deposit(proposal("Keep carts in Redis", "Slow.", "Fast."))["id"]
    assert merges(theirs, ours)
    ours.forge.accept([candidate])
    theirs.forge.reject([candidate], "No")
    assert not merges(*clones)
    for file in ours.forge.unmerged():
        assert ours.run("resolve", file["path"], "--keep", "ours", "--why", "It is needed").returncode == 0
    ours.git("commit", "-q", "--no-edit")
    assert ours.forge.show(candidate)["status"] == "active" and errors(ours) == []
