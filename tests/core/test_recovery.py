"""Writers that die, and writers that meet."""

import signal
import subprocess
import sys

import pytest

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
    # Git's next-index-PID.lock is a scratch file, and blocks nothing.
    assert [lock for lock in (project.root / ".git").rglob("*.lock") if "next-index" not in lock.name] == []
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
