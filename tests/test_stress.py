"""Short runs of the stress scripts, and proof that they can fail."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NO_ROLLBACK = (
    "from forge_tui.core.store.journal import Journal; Journal.roll_back = lambda self, *a, **k: self.abandon()"
)
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def stress(script, *args, fault="pass", wrapper=()):
    code = f"{fault}; from benchmarks.trust.{script} import main; raise SystemExit(main())"
    done = subprocess.run([*wrapper, sys.executable, "-c", code, *args], cwd=ROOT, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@needs_fork
def test_a_killed_write_of_each_kind_is_whole_or_absent():
    code, said = stress("crashes", "--kills=9")
    assert code == 0, said
    assert "9  kills" in said, said


@needs_fork
def test_the_kills_show_a_recovery_that_does_not_roll_back():
    code, said = stress("crashes", "--kills=2", "--before-commit")
    assert code == 0, said
    assert "2  the change is absent" in said, said
    code, said = stress("crashes", "--kills=2", "--before-commit", fault=NO_ROLLBACK)
    assert code == 1, said
    assert said.count("the files, the index and HEAD disagree") == 2, said


def test_writers_beside_the_users_commits_all_arrive():
    code, said = stress("crowd", "--writers=3", "--writes=5")
    assert code == 0, said
    assert "15  writes in HEAD" in said, said


def test_a_read_that_changes_overtake_answers_or_refuses():
    code, said = stress("overtaken", "--rounds=1")
    assert code == 0, said
    assert "reads that answered" in said, said


@needs_fork
def test_agents_writes_aside_outlive_kills_a_crowd_and_their_worktree():
    code, said = stress("aside", "--kills=3", "--writers=4", "--writes=2")
    assert code == 0, said
    assert "8  writes aside" in said, said


def test_a_write_on_a_full_disk_is_whole_or_refused(tmp_path):
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m none "$0" && exec "$@"', str(tmp_path)]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("cannot mount a small disk here")
    code, said = stress("full_disk", str(tmp_path), "--writes=edit", "--step=4", wrapper=mount)
    assert code == 0, said
    assert "refused" in said, said
    assert "1  done" in said, said
