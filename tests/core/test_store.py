"""Finding the store, its settings, and its files."""

import os

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.model.config import load_config
from forge_tui.core.model.roles import ROLES
from forge_tui.forge import Forge
from tests.core.helpers import TEXT, commits, configure, refused, state, status


def test_init_commits_one_draft_a_role_once(project):
    assert [(item["role"], item["status"]) for item in project.forge.items()["items"]] == [(r, "draft") for r in ROLES]
    assert project.forge.init()["created"] is False
    assert (commits(project), status(project)) == (1, "")
    assert sorted(os.listdir(project.root)) == [".forge", ".git"]


def test_outside_a_repository_git_init_is_offered(tmp_path):
    with refused("no_repository") as caught:
        Forge(tmp_path, Actor.human())
    assert "git init" in caught.value.fix


def test_with_no_store_reads_and_writes_point_to_init(repository):
    for call in (repository.forge.items, repository.forge.history, repository.forge.undo):
        with refused("no_store"):
            call()


def test_a_newer_format_is_refused_and_not_rewritten(project):
    configure(project, "format = 2\n[git]\ncommit = 'new'\n")
    before = state(project)
    for call in (project.forge.items, project.forge.init, project.forge.commit, project.forge.undo):
        with refused("newer_format"):
            call()
    assert state(project) == before


@pytest.mark.parametrize(
    "text, line, said",
    [
        ("format = 1\n[git]\ncommit = 'often'", 3, "curated"),
        ("format = 1\n[git]\ncomit = false", 3, "`commit` under [git]"),
        ("format = 1\ncommit = false", 2, "`commit` under [git]"),
        ("[deposit]\nauto-accept = []", 2, "`auto_accept`"),
        ("[deposit]\nauto_accept = ['constraint']", 2, "without constraint"),
        ("[recall]\nlimit = 0", 2, "above 0"),
        ("format = 1\nproject = shop", 2, "TOML"),
        ("format = 1\nproject\xa0= 'shop'", 2, "typographic"),
    ],
)
def test_a_wrong_setting_names_its_line(repository, text, line, said):
    repository.write(".forge/config.toml", text)
    with refused("invalid") as caught:
        load_config(repository.forge.location)
    assert caught.value.problem.line == line
    assert said in str(caught.value)


def test_settings_are_read_from_a_windows_file_with_unknown_keys(repository):
    repository.write(".forge/config.toml", "[Git]\r\ncommit = 'False'\r\n[hub]\r\nlimit = 3\r\n".encode("utf-16"))
    config = repository.forge.config
    assert (config.git_commit, config.project, config.recall_limit) == (False, "shop", 5)


def test_broken_files_are_reported_and_hide_no_other(project, tmp_path):
    project.add("D1", "Sound")
    project.add("D2", "Misspelt", status="actve")
    project.add("D3", "Huge", body="x" * 2**21)
    outside = project.add("D4", "Outside").rename(tmp_path / "outside.md")
    folder = project.root / ".forge/knowledge/rationale"
    (folder / "D4.md").symlink_to(outside)
    os.mkfifo(folder / "D5.md")
    answer = project.forge.items(status="active")
    assert [item["id"] for item in answer["items"]] == ["D1"]
    assert {problem["file"][-5:-3]: (problem["line"], problem["why"]) for problem in answer["problems"]} == {
        "D2": (6, '"actve" is not a status.'),
        "D3": (1, "It is larger than 2 MiB."),
        "D4": (1, "The store follows no symbolic link."),
        "D5": (1, "This is not a regular file."),
    }
    assert project.forge.move("flag", ["D1"])["commit"]


def test_no_link_or_path_leads_a_write_out_of_the_store(repository, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    repository.add("D1", "Sound")
    (repository.root / ".forge/knowledge/runbook").symlink_to(outside)
    with refused("invalid"):
        repository.forge.new("runbook", TEXT)
    with refused("invalid"):
        repository.forge.new("rationale", "---\nid: ../../x\nsummary: Out\n---\n")
    with refused("invalid"):
        repository.forge.edit(".forge/knowledge/../../README.md", TEXT)
    assert not os.listdir(outside)


def test_an_item_too_large_to_read_back_is_not_written(project):
    with refused("invalid") as caught:
        project.forge.new("rationale", TEXT + "word " * 2**19)
    assert "2 MiB" in caught.value.message
    assert status(project) == ""


def test_an_id_is_found_by_any_unambiguous_prefix_in_any_case(project):
    for name in ("ADR-1", "ADR-10", "ADR-25", "007"):
        project.add(name, "A decision")
    for ref, found in {"adr-1": "ADR-1", "adr-2": "ADR-25", "007": "007"}.items():
        assert project.forge.editable(ref)["id"] == project.forge.show(ref)["id"] == found
    for ref, code in {"adr": "ambiguous", "7": "not_found", "": "not_found"}.items():
        with refused(code):
            project.forge.move("flag", [ref])


def test_two_files_with_one_id_both_stay_visible(project):
    first = project.add("D1", "First")
    project.write(".forge/knowledge/rationale/copy.md", first.read_text().replace("First", "Second"))
    assert [item["summary"] for item in project.forge.items(status="active")["items"]] == ["First", "Second"]
    with refused("duplicate_id"):
        project.forge.move("archive", ["D1"])
    project.forge.move("archive", [".forge/knowledge/rationale/copy.md"])
    assert project.forge.items(status="archived")["items"][0]["summary"] == "Second"
