"""Two people rule on one conflict, each in their own clone."""

import subprocess

import pytest

from forge_tui.core.errors import ForgeError
from tests.gates.deposits import CODE, RETRY, body, change, proposal

FIVE = RETRY.replace("3", "5")
MERGES = {
    "merge": (["merge", "--no-edit"], ["commit", "--no-edit"]),
    "squash": (["merge", "--squash"], ["commit", "-m", "Take it in"]),
    "rebase": (["rebase"], ["-c", "core.editor=true", "rebase", "--continue"]),
}


@pytest.fixture
def pair(clone):
    return clone("ana"), clone("ben")


def raise_conflict(ana, ben, way):
    if way == "scanned":
        ana.add("D2", FIVE, body(FIVE), scope="pay", related_files=[CODE])
        ana.commit()
        conflict = ana.forge.scan_conflicts()["items"][0]["id"]
    else:
        offer = change("D1", "contradicts", f"## Decision\n\n{FIVE}\n") if way == "update" else proposal(FIVE)
        conflict = ana.agent.deposit(offer)["id"]
    if way == "shared":
        ana.forge.share()
    else:
        ana.forge.commit()
        ana.git("push", "-q")
    ben.git("pull", "-q")
    return conflict


def stop(ana, ben, how="merge"):
    ana.git("push", "-q")
    ben.git("fetch", "-q")
    assert subprocess.run(["git", *MERGES[how][0], "origin/main"], cwd=ben.root, capture_output=True).returncode


def knowledge(project):
    shown = (project.forge.show(item["id"]) for item in project.forge.items()["items"])
    items = {i["id"]: (i["status"], i["supersedes"], i["superseded_by"], i["applies_when"], i["body"]) for i in shown}
    return items, sorted(file.name for file in project.root.glob(".forge/rejected/*")), project.forge.inbox()["items"]


@pytest.mark.parametrize("winner", ["ana", "ben"])
@pytest.mark.parametrize(
    ("way", "how"),
    [("shared", "merge"), ("shared", "rebase"), ("committed", "squash"), ("scanned", "merge"), ("update", "rebase")],
)
def test_keeping_one_ruling_puts_its_items_as_that_side_left_them(pair, way, how, winner):
    ana, ben = pair
    conflict = raise_conflict(ana, ben, way)
    ana.forge.resolve(conflict, "keep", "Five is safer", keep="B")
    ben.forge.resolve(conflict, "keep", "Three will do", keep="A")
    wanted = knowledge(ana if winner == "ana" else ben)
    stop(ana, ben, how)
    ben.forge.resolve(conflict, "keep", "", keep="ours" if (winner == "ben") != (how == "rebase") else "theirs")
    assert ben.forge.unmerged() == []
    ben.git(*MERGES[how][1])
    assert knowledge(ben) == wanted
    assert ben.forge.conflict(conflict)["ruling"]["by"] == f"human:{winner}"
    assert ben.forge.check("origin/main")["problems"] == []
    assert ben.git("status", "--porcelain") == ""


def test_what_else_the_other_side_did_to_an_item_stays(pair):
    ana, ben = pair
    conflict = raise_conflict(ana, ben, "shared")
    ana.forge.edit("D1", settings={"owner": "@pay"})
    ana.forge.resolve(conflict, "keep", "Five is safer", keep="B")
    ben.forge.resolve(conflict, "keep", "Three will do", keep="A")
    stop(ana, ben)
    assert "D1 is active, as that side left it." in ben.forge.resolve(conflict, "keep", "", keep="ours")["effects"]
    assert [ben.forge.show("D1")[key] for key in ("status", "owner")] == ["active", "@pay"]


@pytest.mark.parametrize("ruling", ["merge", "both", "defer"])
@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_so_it_is_with_the_other_kinds_of_ruling(pair, ruling, side):
    ana, ben = pair
    conflict = raise_conflict(ana, ben, "shared")
    text = ana.forge.editable("D1")["text"].replace("3 times", "4 times")
    ana.forge.resolve(conflict, ruling, "So", text=text, when={"A": {"env": "prod"}, "B": {"env": "test"}})
    ben.forge.resolve(conflict, "keep", "Five is safer", keep="B")
    wanted = knowledge(ben if side == "ours" else ana)
    stop(ana, ben)
    ben.forge.resolve(conflict, "keep", "", keep=side)
    ben.git("commit", "--no-edit")
    assert knowledge(ben) == wanted
    assert ben.forge.check("origin/main")["problems"] == []


def test_an_edit_made_during_the_merge_is_not_thrown_away(pair):
    ana, ben = pair
    conflict = raise_conflict(ana, ben, "shared")
    accepted = ana.forge.resolve(conflict, "keep", "Five is safer", keep="B")["ids"][1]
    ben.forge.resolve(conflict, "keep", "Three will do", keep="A")
    stop(ana, ben)
    file = ben.root / ana.forge.show(accepted)["path"]
    file.write_text(file.read_text() + "Typed by hand.\n")
    with pytest.raises(ForgeError, match="would be lost"):
        ben.forge.resolve(conflict, "keep", "", keep="ours")
