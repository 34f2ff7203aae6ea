import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from forge_tui.index.database import FILE_NAME, Index
from forge_tui.index.store_files import WorktreeFiles
from tests.gates.deposits import proposal, stock

RETRY, CENTS = "Retry webhooks from a queue", "Amounts are in whole cents."


def summaries(project):
    return [item["summary"] for item in project.forge.items(status="active")["items"]]


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("watching", [False, True])
def test_the_index_follows_a_checkout_a_revert_and_a_removal(project, watching):
    if watching:
        project.forge.watch()
    project.add("D1", RETRY)
    project.commit()
    project.git("checkout", "-qb", "other")
    file = project.add("D1", CENTS)
    project.commit()
    assert summaries(project) == [CENTS]
    project.git("checkout", "-q", "main")
    assert project.recall("webhook retry") == ["D1"]
    project.git("merge", "-q", "other")
    assert project.recall("webhook retry") == []
    project.git("revert", "--no-edit", "HEAD")
    assert summaries(project) == [RETRY]
    file.unlink()
    assert summaries(project) == []


def test_an_edit_of_the_same_size_and_time_is_seen(project):
    assert len(RETRY) == len(CENTS)
    before = project.add("D1", RETRY).stat()
    for summary in (CENTS, RETRY) * 5:
        summaries(project)
        os.utime(project.add("D1", summary), ns=(before.st_atime_ns, before.st_mtime_ns))
        assert summaries(project) == [summary]


def test_one_changed_file_costs_one_parse_and_keeps_the_word_counts_right(project):
    files = [project.add(f"D{number}", RETRY) for number in range(5)]
    index = Index(WorktreeFiles(project.forge.location), None)
    assert index.read(lambda catalog: catalog.frequencies(["queue", "cent"])) == {"queue": 5}
    before = index.parsed
    project.add("D0", CENTS)
    files[1].touch()
    files[2].unlink()
    assert index.read(lambda catalog: catalog.frequencies(["queue", "cent"])) == {"queue": 3, "cent": 1}
    assert index.parsed == before + 1
    index.close()


def drop_a_table(file):
    db = sqlite3.connect(file)
    db.execute("DROP TABLE terms")
    db.close()


def block(file):
    """No index can be written here, even by root."""
    shutil.rmtree(file.parent)
    file.parent.write_text("")


DAMAGE = {
    "missing": lambda file: shutil.rmtree(file.parent),
    "rubbish": lambda file: file.write_bytes(b"rubbish" * 999),
    "cut short": lambda file: os.truncate(file, 9000),
    "zeroed": lambda file: file.write_bytes(file.read_bytes()[:8192].ljust(file.stat().st_size, b"\0")),
    "a table gone": drop_a_table,
    "read-only": lambda file: (file.chmod(0o400), file.parent.chmod(0o500)),
    "unwritable": block,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_never_fails_a_read(project, damage):
    project.add("D1", CENTS)
    summaries(project)
    project.forge.close()
    DAMAGE[damage](project.forge.location.state_dir / FILE_NAME)
    project.add("D2", RETRY)
    assert project.recall("webhook retry") == ["D2"]
    assert "D2" in project.run("recall", "webhook retry").stdout


def test_an_unreadable_item_is_named_and_the_rest_are_served(project):
    project.add("D1", RETRY)
    project.write(".forge/knowledge/rationale/bad.md", "---\nid: [\n---\n")
    answer = project.forge.recall("webhook retry")
    assert len(answer["hits"]) == 1
    assert "bad.md" in answer["warnings"][0]


def test_processes_can_build_the_index_at_once(project):
    project.add("D1", RETRY)
    with ThreadPoolExecutor(3) as pool:
        assert all("D1" in done.stdout for done in pool.map(project.run, ["recall"] * 3, ["webhook retry"] * 3))


def test_a_watcher_spares_the_listing_and_still_sees_an_edit_in_place(project, monkeypatch):
    def lists_nothing():
        listings.clear()
        summaries(project)
        return not listings

    listings, listing = [], WorktreeFiles.listing
    monkeypatch.setattr(WorktreeFiles, "listing", lambda files: listings.append(1) or listing(files))
    project.add("D1", RETRY)
    project.forge.watch()
    assert eventually(lists_nothing)
    project.add("D1", CENTS)
    assert eventually(lambda: summaries(project) == [CENTS])


@pytest.mark.parametrize("helper_starts", [True, False])
def test_a_large_build_is_the_same_with_a_helper_or_with_one_that_fails(project, monkeypatch, helper_starts):
    def built():
        index = Index(WorktreeFiles(project.forge.location), None)
        found = index.read(lambda c: (c.views(c.rows("knowledge")), c.problems(), c.frequencies(["queue"])))
        index.close()
        return found, index.parsed

    for number in range(9):
        project.add(f"D{number}", RETRY)
        project.write(f".forge/knowledge/model/bad{number}.md", "---\nid: [\n---\n")
    alone = built()
    monkeypatch.setattr("forge_tui.index.database._LARGE_BUILD", 1)
    if not helper_starts:
        monkeypatch.setattr("sys.executable", str(project.root / "absent"))
    assert built() == alone


def test_an_index_that_has_silently_lost_entries_does_not_let_a_contradiction_in_as_new(project):
    stock(project).recall("webhook")
    project.forge.close()
    with closing(sqlite3.connect(project.forge.location.state_dir / FILE_NAME)) as db, db:
        db.execute("DELETE FROM live")
    opposite = proposal("Retry a failed webhook at most 5 times")
    assert project.agent.deposit(opposite)["outcome"] == "conflict"
