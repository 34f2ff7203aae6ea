import pytest

from tests.core.helpers import TEXT, commits, configure, refused, state, status


def test_undo_walks_back_as_new_commits(project):
    start = state(project)[0]
    ids = project.forge.new("rationale", TEXT)["ids"]
    drafted = state(project)[0]
    project.forge.accept(ids)
    project.forge.undo()
    assert state(project)[0] == drafted
    project.forge.undo()
    assert (state(project)[0], commits(project), status(project)) == (start, 5, "")
    with refused("nothing_to_undo"):
        project.forge.undo()


def test_undo_refuses_after_a_change_and_can_skip_it(project):
    first, second = (project.forge.new("rationale", TEXT)["ids"][0] for _ in range(2))
    file = project.root / project.forge.show(second)["path"]
    file.write_text(file.read_text() + "A colleague's line.\n")
    with refused("changed"):
        project.forge.undo()
    assert project.forge.undo(skip=True)["commit"] is None
    assert project.forge.undo()["ids"] == [first]
    assert "colleague" in file.read_text()


def test_commit_takes_hand_edits_and_nothing_else(project):
    project.add("D1", "Queue")
    (project.root / project.forge.show("N-")["path"]).unlink()
    project.write("app.py", "")
    project.write(".forge/knowledge/.D1.md.swp", "")
    assert project.forge.commit()["ids"] == ["D1"]
    assert status(project) == "?? .forge/knowledge/.D1.md.swp\n?? app.py\n"
    assert project.forge.commit()["commit"] is None


def test_commit_refuses_a_broken_file(project):
    project.add("D1", "Queue", status="actve")
    with refused("invalid") as caught:
        project.forge.commit()
    assert (caught.value.problem.line, commits(project)) == (6, 1)


@pytest.mark.parametrize("mode, waits", [("false", True), ('"curated"', False)])
def test_git_commit_decides_whether_a_persons_change_waits(project, mode, waits):
    configure(project, f"[git]\ncommit = {mode}\n")
    assert (project.forge.new("rationale", TEXT)["commit"] is None) is waits
    assert bool(project.forge.commit()["commit"]) is waits
    project.forge.undo()
    assert (project.forge.items(role="rationale")["items"][1:], bool(status(project))) == ([], waits)


def test_an_ignored_store_is_written_and_never_added(repository):
    repository.write(".gitignore", ".forge/\n")
    assert "Git ignores" in repository.forge.init()["warnings"][0]
    result = repository.forge.new("rationale", TEXT, accept=True)
    assert repository.forge.show(result["ids"][0])["status"] == "active"
    assert (repository.forge.commit()["commit"], commits(repository), repository.git("ls-files")) == (None, 0, "")
