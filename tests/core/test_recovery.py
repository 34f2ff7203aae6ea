"""Writers that die, and writers that meet."""

import os
import signal
import subprocess
import sys

import pytest

from forge_tui.core.git import index_lock
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.write_lock import write_lock
from tests.core.helpers import commits, hook, refused, state, status

# These tests are of the next command's recovery, which the guardian would race for.
UNGUARDED = (
    "import contextlib; from forge_tui.core.store import applying; applying.guarded = contextlib.nullcontext;"
    "from forge_tui.__main__ import run; raise SystemExit(run())"
)


def heed_hangups():
    """Under `nohup`, a child would inherit that SIGHUP is ignored."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def start(project, *args):
    command = [sys.executable, "-c", UNGUARDED, *args]
    return subprocess.Popen(
        command, cwd=project.root, start_new_session=True, stdout=subprocess.DEVNULL, preexec_fn=heed_hangups
    )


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


def saved(project):
    return list((project.root / ".git/forge/saved").rglob("*.md"))


def test_recovery_saves_what_a_person_has_written_since_and_says_where(project, caplog):
    killed_in(project, "pre-commit")
    project.add("D2", "By hand")
    assert (project.forge.show("D1")["status"], status(project)) == ("active", "")
    [copy] = saved(project)
    assert "By hand" in copy.read_text()
    assert str(copy) in caplog.text
    assert str(copy) in project.forge.note("The next write")["warnings"][0]
    assert project.forge.note("And the one after")["warnings"] == []


def test_recovery_leaves_an_edit_of_the_only_file_in_place(project):
    project.add("D1", "Queue")
    project.commit()
    hook(project, "pre-commit", "kill -9 0")
    assert start(project, "edit", "D1", "--set", "key=set").wait() == -signal.SIGKILL
    with write_lock(project.forge.location.state_dir):
        project.add("D1", "By hand")
    assert (project.forge.show("D1")["summary"], saved(project)) == ("By hand", [])


def test_a_refusal_names_the_copy_of_what_was_saved_during_the_hook_and_forget_removes_it(project):
    file = project.add("D1", "Queue")
    project.commit()
    refuser = hook(project, "pre-commit", f"echo USERTEXT >> '{file}'; exit 1")
    with refused("hook_refused") as caught:
        project.forge.move("flag", ["D1"])
    [copy] = saved(project)
    assert "USERTEXT" in copy.read_text()
    assert str(copy) in str(caught.value)
    assert status(project) == ""
    refuser.unlink()
    assert start(project, "forget", "D1", "--why", "Private", "--yes").wait() == 0
    assert saved(project) == []


REFORMAT = "echo >> .forge/knowledge/rationale/D2.md; "


def test_a_kill_after_a_hook_has_reformatted_one_file_leaves_no_half(project):
    killed_in(project, "pre-commit", REFORMAT + "kill -9 0")
    assert (project.forge.show("D2")["supersedes"], status(project), len(saved(project))) == ([], "", 1)


@pytest.mark.parametrize("first", ["", REFORMAT])
@pytest.mark.parametrize("part", [".", ".forge/knowledge/rationale/D1.md"])
def test_a_killed_change_stands_once_the_user_has_committed_it(project, first, part):
    killed_in(project, "pre-commit", first + "kill -9 0")
    project.git("commit", "-m", "Mine", "--", part)
    before = state(project)
    assert (project.forge.show("D1")["status"], project.forge.show("D2")["supersedes"]) == ("superseded", ["D1"])
    assert state(project) == before


@pytest.mark.parametrize("name", ["pre-commit", "post-commit"])
def test_a_write_does_not_wait_for_a_hooks_background_job(project, name):
    project.add("D1", "Queue")
    project.commit()
    os.mkfifo(gate := project.root / ".git/gate")
    hook(project, name, "cat .git/gate &")
    try:
        assert start(project, "edit", "D1", "--set", "key=set").wait(timeout=60) == 0
    finally:
        gate.write_bytes(b"")
    assert (locks(project), status(project)) == ([], "")


def test_a_write_from_a_hook_is_told_why_it_cannot_have_the_lock(project, monkeypatch):
    project.add("D1", "Queue")
    project.commit()
    hook(project, "post-commit", 'printf %s "$FORGE_LOCK_HELD" > .git/seen')
    project.forge.move("flag", ["D1"])
    monkeypatch.setenv("FORGE_LOCK_HELD", (project.root / ".git/seen").read_text())
    monkeypatch.setattr("forge_tui.core.store.write_lock._PATIENCE_IN_HOOK", 0)
    with write_lock(project.forge.location.state_dir), refused("busy") as caught:
        project.forge.note("From the hook")
    assert "FORGE_LOCK_HELD" in caught.value.fix


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("name, whole", [("prepare-commit-msg", False), ("post-commit", True)])
def test_a_write_that_is_told_to_end_puts_git_in_order_first(project, number, name, whole):
    project.add("D1", "Queue")
    project.commit()
    hook(project, name, f"kill -{number.name[3:]} 0")
    assert start(project, "edit", "D1", "--set", "key=set").wait() == -number
    assert (locks(project), status(project), commits(project)) == ([], "", 2 + whole)


def test_a_write_restores_the_signal_handlers(project):
    before = signal.getsignal(signal.SIGTERM)
    project.forge.note("A write")
    assert signal.getsignal(signal.SIGTERM) == before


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
    monkeypatch.setattr(index_lock, "_ABANDONED_AFTER", 0)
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
