"""Two people work apart, and then merge."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.config import load_config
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


def merges(ours, theirs, how="--no-rebase"):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["git", "pull", "-q", how, "--no-edit", str(theirs.root), "main"]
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
    assert merges(*clones)
    assert errors(ours) == []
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


def test_changes_to_different_parts_of_one_item_and_two_reviews_merge_with_plain_git(apart):
    for clone in apart:
        clone.forge.review(["D1"], "Still so")
    assert merges(*apart)
    assert has_both(apart[0])
    assert [step["op"] for step in apart[0].forge.history("D1")["revisions"]].count("review") == 3
    assert (errors(apart[0]), apart[0].forge.due()["items"]) == ([], [])


@pytest.fixture
def side_by_side(apart):
    """Each has also added a key, and so at the same line."""
    apart[1].forge.edit("D1", settings={"private": "true"})
    return apart


def test_with_the_driver_neighbouring_keys_merge_too(side_by_side):
    apart = side_by_side
    assert apart[0].run("setup", "git").returncode == 0
    assert apart[0].forge.use_merge_driver()["changed"] == []
    assert merges(*apart)
    assert has_both(apart[0])
    assert errors(apart[0]) == []
    assert len(apart[0].forge.use_merge_driver(removing=True)["changed"]) == 2


@story
async def test_without_it_the_workbench_keeps_both_on_one_key(side_by_side):
    ours = side_by_side[0]
    assert not merges(*side_by_side)
    assert "A merge left its markers" in ours.forge.recall("", [CODE])["warnings"][0]
    async with workbench(ours.forge) as bench:
        await bench.press("3")
        assert "[3 Conflicts 1]" in bench.screen
        assert "The changes fit together" in bench.screen
        await bench.type(["b", "enter"])
        assert "No conflict is open" in bench.screen
    ours.git("commit", "-q", "--no-edit")
    assert has_both(ours)
    assert errors(ours) == []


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
        assert "Retry 4 times" in bench.screen
        assert "Retry 6 times" in bench.screen
        await bench.type(["m", "ctrl+s"])
        assert "left its markers" in bench.screen
        await bench.type(["escape", ">", "enter"])
    assert ours.forge.show("D1")["summary"] == "Retry 6 times"
    assert has_both(ours)


@pytest.fixture
def clashing(clones):
    for clone, tries in zip(clones, "46", strict=True):
        clone.forge.edit("D1", settings={"summary": f"Retry {tries} times"})
    return clones


def test_what_was_typed_into_a_stopped_file_is_never_overwritten(clashing):
    ours = clashing[0]
    assert not merges(*clashing)
    path = ours.forge.conflict("D1")["path"]
    typed = (ours.root / path).read_text() + "Typed by hand.\n"
    (ours.root / path).write_text(typed)
    with pytest.raises(ForgeError, match="lines that neither side has"):
        ours.forge.resolve(path, "keep", "", keep="ours")
    assert (ours.root / path).read_text() == ours.forge.merge_draft(path) == typed


def test_in_a_rebase_each_side_says_whose_it_is(clashing):
    ours = clashing[0]
    assert not merges(*clashing, "--rebase")
    upstream, own = ours.run("conflicts", "D1").stdout.split("Side B")
    assert "A Git rebase has stopped" in upstream
    assert "Retry 6 times" in upstream
    assert "Retry 4 times" in own
    assert "A ours (upstream), " in upstream
    assert "B theirs (your commit), " in upstream
    assert "finish the rebase" in ours.run("resolve", "D1", "--keep", "B").stdout
    assert ours.forge.show("D1")["summary"] == "Retry 4 times"


@pytest.mark.parametrize("driver", [False, True])
def test_their_comments_and_spelling_come_through_a_merge(clones, driver):
    ours, theirs = clones
    path = ours.forge.show("D1")["path"]
    typed = "# Legal asked for this\nprivate: true\nweight: 3  # of 5\nticket:\n"
    text = (theirs.root / path).read_text().replace("\n---\n", f"\n{typed}# Oldest first\n---\n")
    (theirs.root / path).write_text(text)
    theirs.forge.edit("D1", settings={"summary": "Retry 6 times"})
    ours.forge.use_merge_driver(removing=not driver)
    ours.forge.edit("D1", settings={"owner": "@pay"})
    if not merges(*clones):
        ours.forge.resolve(path, "both", "")
    merged = (ours.root / path).read_text()
    assert typed in merged
    assert "# Oldest first\n" in merged
    assert ours.forge.show("D1")["owner"] == "@pay"


@pytest.mark.parametrize("driver", [False, True])
@pytest.mark.parametrize("side", ["A", "B"])
def test_one_accepts_what_the_other_rejects(clones, side, driver):
    ours, theirs = clones
    problem = "".join(f"Cart {number} is slow to load.\n" for number in range(40))  # So that Git sees a rename.
    candidate = ours.agent.deposit(proposal("Keep carts in Redis", problem, "Fast."))["id"]
    ours.forge.commit()
    assert merges(theirs, ours)
    ours.forge.accept([candidate])
    theirs.forge.reject([candidate], "No")
    ours.forge.use_merge_driver(removing=not driver)
    assert not merges(*clones)
    (file,) = ours.forge.unmerged()
    kept = file["sides"][side]["path"]
    wanted = ours.git("show", f"{'HEAD' if side == 'A' else 'MERGE_HEAD'}:{kept}")
    ours.forge.resolve(candidate, "keep", "", keep=side)
    ours.git("commit", "-q", "--no-edit")
    assert file["clashes"] == ["where the file belongs"]
    assert ours.git("show", f"HEAD:{kept}") == wanted
    assert list(ours.root.glob(f".forge/**/{candidate}*")) == [ours.root / kept]
    assert errors(ours) == []


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_each_pins_another_pack(clones, style):
    ours = clones[0]
    for clone, name in zip(clones, "ab", strict=True):
        with (clone.root / CONFIG).open("a") as config:
            config.write(f'\n[packs.{name}]\nurl = "../{name}"\ncommit = "{name * 40}"\nref = "main"\n')
        clone.git("commit", "-qam", "Pin a pack")
    ours.git("config", "merge.conflictStyle", style)
    assert not merges(*clones)
    assert ours.forge.recall("", [CODE])["hits"]
    ours.forge.resolve(CONFIG, "both", "")
    ours.git("commit", "-q", "--no-edit")
    assert {name: pin.url for name, pin in load_config(ours.forge.location).packs.items()} == {"a": "../a", "b": "../b"}
