import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.core.git import history
from forge_tui.core.git.history import FileChange
from forge_tui.core.git.repository import Git


@pytest.fixture
def git(repository):
    """Three commits: two files added, an empty one with no message, and a rename."""
    for name in ("a b.py", "[é].py"):
        (repository.root / name).write_text(f"print({name!r})\n")
    repository.git("add", ".")
    repository.git("commit", "-m", "Add two files\n\nR100\n\nBecause.", "--date=2024-03-01T23:30:00-05:00")
    repository.git("commit", "--allow-empty", "--allow-empty-message", "-m", "")
    repository.git("mv", "a b.py", "é.py")
    repository.git("commit", "-m", "Rename one")
    return Git(repository.forge.location)


def test_each_commit_has_its_own_message_and_files(git):
    renamed, empty, first = history.log(git, changes="renames")
    assert renamed.changes == [FileChange("R", "é.py", "a b.py")]
    assert (empty.subject, empty.changes) == ("", [])
    assert (first.subject, first.body) == ("Add two files", "R100\n\nBecause.\n")
    assert (first.author, first.day, first.files) == ("Maintainer", "2024-03-01", ["[é].py", "a b.py"])
    assert history.commit_at(git, first.short) == first._replace(changes=[])


def test_paths_narrow_the_log_and_a_file_is_followed_only_on_request(git, repository):
    repository.git("config", "log.follow", "true")
    assert len(history.log(git, paths=["é.py"])) == 1
    followed = history.log(git, paths=["é.py"], follow=True, changes="renames")
    assert [commit.files for commit in followed] == [["é.py"], ["a b.py"]]
    assert [commit.subject for commit in history.log(git, paths=[history.literal("[é].py")])] == ["Add two files"]


def test_renames_come_oldest_first_and_end_with_the_worktree(git, repository):
    repository.git("mv", "é.py", "c.py")
    assert history.renames(git, 10) == [("a b.py", "é.py"), ("é.py", "c.py")]


def test_a_log_that_git_cannot_give_is_empty_unless_it_is_strict(repository):
    git = Git(repository.forge.location)
    assert history.log(git) == []
    with pytest.raises(ForgeError):
        history.log(git, strict=True)
