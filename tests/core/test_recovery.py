"""Writers that die, and writers that meet."""

import signal
import subprocess
import sys

import pytest

from forge_tui.core import git_locks
from forge_tui.core.journal import Journal
from forge_tui.core.lock import write_lock
from tests.core.helpers import commits, hook, status


def start(project, *args):
    command = [sys.executable, "-m", "forge_tui", *args]
    return subprocess.Popen(command, cwd=project.root, start_new_session=True, stdout=subprocess.DEVNULL)


def killed_in(project, name, script="kill -9 0"):
    """The writer has a process group of its own, which the hook kills."""
    project.add("D1", "Old")
    project.add("D2", "New")
    project.commit()
    file = hook(project, name, script)
    assert start(project, "supersede", "D1", "D2").wait() == -signal.SIGKILL
    file.unlink()
    with write_lock(project.forge.location.state_dir):  # Until Git has died too.
        pass


@pytest.mark.parametrize(
    "name, whole",
    [("pre-commit", False), ("prepare-commit-msg", False), ("reference-transaction", False), ("post-commit", True)],
)
def test_after_a_kill_even_a_read_finds_the_change_whole_or_absent(project, name, whole):
    killed_in(project, name)
    found = project.forge.show("D1")["status"], project.forge.show("D2")["supersedes"]
    assert found == (("superseded", ["D1"]) if whole else ("active", []))
    assert locks(project) == []
    assert (status(project), commits(project)) == ("", 2 + whole)
    assert project.forge.move("flag", ["D2"])["commit"]


def test_a_write_recovers_too_and_the_change_can_be_undone(project):
    killed_in(project, "post-commit")
    project.forge.undo()
    assert (project.forge.show("D1")["status"], status(project)) == ("active", "")


def test_recovery_spares_what_a_person_has_written_since(project):
    killed_in(project, "pre-commit")
    project.add("D2", "By hand")
    assert (project.forge.show("D1")["status"], project.forge.show("D2")["summary"]) == ("active", "By hand")


def test_writers_at_once_lose_nothing(project):
    project.add("D1", "Queue")
    writers = [start(project, "edit", "D1", "--set", f"key{number}=set") for number in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert project.forge.editable("D1")["text"].count(": set\n") == 4
    assert (commits(project), status(project)) == (5, "")


def locks(project):
    return sorted(lock.name for lock in (project.root / ".git").rglob("*.lock"))


@pytest.mark.parametrize(
    "hook_name, left", [("prepare-commit-msg", "HEAD.lock refs/heads/main.lock"), ("post-commit", "HEAD.lock")]
)
def test_locks_that_git_had_not_yet_filled_are_released(project, monkeypatch, hook_name, left):
    monkeypatch.setattr(git_locks, "_ABANDONED_AFTER", 0)
    killed_in(project, hook_name, f"(cd .git; touch {left}); kill -9 0")
    project.forge.show("D1")
    assert (locks(project), status(project)) == ([], "")


def test_the_lock_of_another_command_on_the_branch_is_left(project):
    killed_in(project, "prepare-commit-msg")
    project.write(".git/HEAD.lock", "")
    project.write(".git/refs/heads/main.lock", project.git("rev-parse", "HEAD"))
    assert project.forge.show("D1")["status"] == "active"
    assert locks(project) == ["HEAD.lock", "main.lock"]


@pytest.mark.parametrize("commits_it", [False, True])
def test_a_person_may_remove_the_lock_and_work_on(project, commits_it):
    killed_in(project, "prepare-commit-msg")
    (project.root / ".git/index.lock").unlink()
    project.write("mine.txt", "work")
    project.git("add", "mine.txt")
    if commits_it:
        project.git("commit", "-m", "Mine")
    assert project.forge.show("D1")["status"] == ("superseded" if commits_it else "active")
    assert status(project) == ("" if commits_it else "A  mine.txt\n")


def test_the_index_has_the_change_before_the_branch_does(project):
    """Else a commit of the user's could read the new HEAD with the old index, and revert it."""
    project.add("D1", "Queue")
    project.commit()
    hook(project, "post-commit", "GIT_INDEX_FILE=.git/index git diff --cached --name-only > .git/seen")
    project.forge.move("flag", ["D1"])
    assert (project.root / ".git/seen").read_bytes() == b""


def test_a_git_that_dies_after_moving_the_branch_has_made_the_change(project):
    project.add("D1", "Queue")
    project.commit()
    hook(project, "post-commit", "kill -9 $PPID")
    assert project.forge.move("flag", ["D1"])["commit"] == project.git("rev-parse", "HEAD").strip()
    assert (locks(project), status(project)) == ([], "")


def test_a_forget_that_is_killed_still_leaves_the_undo_log(project):
    project.add("D1", "Queue")
    project.commit()
    project.forge.move("archive", ["D1"])
    file = hook(project, "post-commit", "kill -9 0")
    assert start(project, "forget", "D1", "--why", "Private", "--yes").wait() == -signal.SIGKILL
    file.unlink()
    project.forge.note("The next command")
    assert list(Journal(project.forge.location).entries()) == []
