import subprocess
import sys

import pytest

from forge_tui.index.code_links.verdicts import Verdicts
from tests.project import Project

RANKER, RECORD = "src/net/ranker.py", "docs/adr/0001-rank.md"
CODE = (
    "class PeerRanker:\n    peers = []\n\n\n"
    "def score_peer(peer):\n    return peer.uptime * 2 - peer.faults\n\n\n"
    "def decay_scores(scores):\n    return [score / 2 for score in scores]\n"
)
NAMING = f"`PeerRanker` in `{RANKER}` calls `score_peer` and `decay_scores`."


def adopt(project, text=NAMING, files=None, title="Rank peers by uptime"):
    for path, content in ({RANKER: CODE, "src/net/dial.py": "def dial_peer(): ...\n"} | (files or {})).items():
        project.write(path, content)
    project.write(
        RECORD, f"# 1. {title}\n\n## Status\n\nAccepted\n\n## Context\n\nIt came up.\n\n## Decision\n\n{text}\n"
    )
    project.commit()
    return project.forge.import_documents(["docs/adr"], accept=True)["imported"][0]["id"]


def remove(project, *paths):
    project.git("rm", "-qr", *paths)
    project.commit("Stop ranking peers")


def details(project):
    return [reason["detail"] for item in project.forge.due()["items"] for reason in item["reasons"]]


def is_stale(project):
    return project.open(project.agent.actor).recall("rank peers by uptime")["hits"][0]["stale"]


def test_a_record_whose_code_is_removed_is_due_stale_a_warning_and_off_the_tour(project):
    adopt(project)
    assert details(project) == []
    assert project.forge.tour()["chapters"]
    remove(project, RANKER)
    (detail,) = details(project)
    assert f'removed in {project.git("rev-parse", "--short", "HEAD").strip()} "Stop ranking peers"' in detail
    assert is_stale(project)
    assert project.forge.tour()["chapters"] == []
    assert [problem["severity"] for problem in project.forge.check()["problems"]] == ["warning"]
    assert project.forge.drift(project.forge.due()["items"][0])[0]["commits"][0]["subject"] == "Stop ranking peers"


def test_recall_knows_straight_after_an_import_and_the_tour_by_itself(project):
    adopt(project)
    remove(project, RANKER)
    assert is_stale(project)
    Verdicts(project.forge.location).memo.discard()
    assert project.forge.tour()["chapters"] == []


def test_recall_notices_a_removal_and_its_revert_with_no_other_command(project):
    adopt(project)
    details(project)
    remove(project, RANKER)
    assert is_stale(project)
    project.git("revert", "--no-edit", "HEAD")
    assert not is_stale(project)


def test_recall_runs_no_git_for_a_verdict_that_stands(project):
    adopt(project)
    remove(project, RANKER)
    details(project)
    project.write("src/net/dial.py", "def dial_peer(): return 1\n")
    project.commit()
    script = (
        "import sys; from forge_tui.core.layout import Location; from pathlib import Path;"
        "from forge_tui.index.code_links.verdicts import Verdicts;"
        f"view = {project.forge.due()['items'][0]!r};"
        "print(len(Verdicts(Location.find(Path.cwd())).gone(view)), 'git' in sys.modules)"
    )
    project.commit("Move HEAD again")
    assert subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True) == "4 False\n"


def test_symbols_that_leave_a_file_that_stays_are_gone_though_a_comment_names_them(project):
    adopt(project, "We call `score_peer` and `decay_scores`.")
    project.write(RANKER, "# score_peer and decay_scores were here.\nclass PeerRanker:\n    peers = []\n")
    project.commit()
    assert "score_peer, decay_scores" in details(project)[0]


@pytest.mark.parametrize(
    "files",
    [
        {"src/peers/ranker.py": CODE},
        {"src/net/scoring.py": CODE},
        {RANKER: CODE.replace("score_peer", "rate_node").replace("decay_scores", "halve_all").replace("Peer", "Node")},
        {"src/net/dial.py": CODE + "def dial_peer(): ...\n" * 40},
        {"src/net/dial.py": "from ranking import PeerRanker, decay_scores, score_peer\n"},
    ],
    ids=["moved", "renamed", "symbols renamed", "merged", "now a library's"],
)
def test_code_that_lives_on_is_not_reported(project, files):
    adopt(project)
    details(project)
    (project.root / RANKER).unlink()
    for path, text in files.items():
        project.write(path, text)
    project.commit()
    assert not is_stale(project)
    assert details(project) == []


def test_planned_work_and_other_projects_code_are_not_gone(project):
    adopt(project, "We will add `src/net/gossip.py` with `GossipRouter`, like libp2p's `PeerScore`.")
    remove(project, RANKER)
    assert details(project) == []


def test_one_word_does_not_name_a_folder_that_lay_deep_in_the_tree(project):
    adopt(project, "We pin all but `actions/`.", {"ui/src/actions/save.py": "def save(): ...\n"})
    remove(project, "ui")
    assert details(project) == []


def test_a_decision_to_remove_code_is_not_outdated_by_the_removal(project):
    adopt(project, title="Remove the ranking of peers")
    remove(project, RANKER)
    assert details(project) == []


def test_what_had_gone_before_the_record_was_written_is_history(project):
    project.write("src/old/ledger.py", "class OldLedger: ...\n")
    project.commit()
    remove(project, "src/old")
    adopt(project, "`OldLedger` in `src/old/ledger.py` was too slow.")
    assert details(project) == []


@pytest.mark.parametrize(
    ("path", "before", "after", "command"),
    [
        ("Makefile", "rank:\n\tpython rank.py\nlint:\n\truff\n", "lint:\n\truff\n", "make rank"),
        ("package.json", '{"scripts": {"rank": "node rank.js"}}', '{"scripts": {}}', "npm run rank"),
    ],
)
def test_a_command_that_is_gone_counts(project, path, before, after, command):
    adopt(project, f"Run `{command}` each night.", {path: before})
    assert details(project) == []
    project.write(path, after)
    project.commit()
    assert command in details(project)[0]


def test_a_package_that_was_made_for_the_record_outweighs_the_names_around_it(project):
    project.write("src/net/dial.py", "def dial_peer(): ...\n")
    project.commit()
    text = "`src/net/rank/` is called from `dial_peer` in `src/net/dial.py`."
    adopt(project, text, {"src/net/rank/table.py": "class RankTable: ...\n"})
    remove(project, "src/net/rank")
    assert "src/net/rank," in details(project)[0]


def test_a_review_settles_it_until_more_goes(project):
    record = adopt(project, f"{NAMING} So does `dial_peer`.")
    remove(project, RANKER)
    assert details(project)
    project.forge.review([record])
    assert not is_stale(project)
    assert details(project) == []
    remove(project, "src/net/dial.py")
    assert "is gone: dial_peer, removed" in details(project)[0]


def test_a_shallow_clone_claims_nothing(project, tmp_path):
    adopt(project)
    remove(project, RANKER)
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    assert details(Project(tmp_path / "shallow", git_init=False)) == []


@pytest.mark.parametrize(
    ("anchors", "changed", "is_due"),
    [
        (["uv.lock"], "uv.lock", False),
        (["pyproject.toml", RANKER], "pyproject.toml", False),
        (["pyproject.toml", RANKER], RANKER, True),
        (["pyproject.toml"], "pyproject.toml", True),
    ],
)
def test_lock_files_and_manifests_do_not_make_a_wider_decision_due(project, anchors, changed, is_due):
    for path in anchors:
        project.write(path, "a = 1\n")
    project.add("D1", "Pin what we use", related_files=anchors)
    project.commit()
    project.forge.review(["D1"])
    project.write(changed, "a = 2\n")
    assert bool(details(project)) == is_due


def test_nor_does_a_file_that_most_commits_touch(project):
    project.write(RANKER, CODE)
    project.write("src/version.py", "N = 0\n")
    project.add("D1", "Rank peers", related_files=[RANKER, "src/version.py"])
    project.commit()
    project.forge.review(["D1"])
    for number in range(1, 21):
        project.write("src/version.py", f"N = {number}\n")
        project.commit()
    assert details(project) == []
