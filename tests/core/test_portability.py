"""What differs on Windows, as far as it can be shown on another system."""

import json
import os
import sys
from types import SimpleNamespace

import pytest

from forge_tui.core import atomic_files as files
from forge_tui.core.format import text
from forge_tui.core.layout import require_portable
from tests.core.helpers import BODY, refused, state
from tests.gates.deposits import CODE, proposal
from tests.sources.documents import adr


def test_the_main_job_relies_on_no_default_encoding(repository):
    """As `-X warn_default_encoding -W error`, under a locale that knows only ASCII."""
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    env |= {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "error,ignore::EncodingWarning:regex._main"}

    def run(*args, stdin=""):
        done = repository.run(*args, "--json", stdin=stdin, env=env)
        assert (done.returncode, "Warning" in done.stderr) == (0, False), done.stdout + done.stderr
        return json.loads(done.stdout)

    repository.write(CODE, "# 重试\ndef send(): pass\n")
    repository.write("docs/adr/0001-mail.md", adr("Mail") + "\nSee the café.\n")
    repository.commit()
    run("init")
    run("setup", "claude")
    assert run("import", "docs/adr", "--accept")["imported"]
    offered = proposal("Retry webhooks thrice", "Retries flooded the café — 队列.", related_files=[CODE])
    item = run("deposit", "-", stdin=json.dumps(offered, ensure_ascii=False))["id"]
    run("accept", item)
    run("note", "-", stdin="队列")
    assert item in [hit["id"] for hit in run("recall", "--file", CODE)["hits"]]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "retry webhooks 队列"}, ensure_ascii=False)
    assert item in str(run("hook", stdin=event))
    assert "café — 队列" in run("show", item)["body"]
    for command in ("due", "check", "undo"):
        run(command)


@pytest.mark.parametrize("name", ["CON.md", "nul.x.md", "com1.md", "a:b.md", "a?.md", 'a".md', "a\\b.md", "a./b.md"])
def test_a_name_that_windows_forbids_is_refused(name):
    with refused("invalid"):
        require_portable(f".forge/inbox/{name}")


def test_no_such_file_is_made_and_like_names_are(project):
    before = state(project)
    with refused("invalid") as caught:
        project.forge.new("rationale", f"---\nid: 'D:1'\nsummary: Queue\n---\n{BODY}")
    assert "Windows" in caught.value.message
    assert state(project) == before
    assert project.forge.new("rationale", f"---\nid: CON\nsummary: Queue\n---\n{BODY}")["ids"] == ["CON"]


def test_a_file_that_another_program_has_open_is_waited_for(tmp_path, monkeypatch):
    refusals = [PermissionError(), PermissionError()]

    def replace(source, target):
        if refusals:
            raise refusals.pop()
        os.replace(source, target)

    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    monkeypatch.setattr(files, "os", SimpleNamespace(replace=replace, fsync=os.fsync))
    files.write_atomically(tmp_path / "a.md", b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.md", b"new")]


def test_a_write_and_its_undo_need_no_hard_links(project, monkeypatch):
    def link(source, target):
        raise PermissionError

    project.add("D1", "Queue")
    project.commit()
    monkeypatch.setattr(os, "link", link)
    before = state(project)
    assert project.forge.move("flag", ["D1"])["commit"]
    assert project.forge.undo()["commit"]
    assert (state(project)[0], state(project)[2:]) == (before[0], before[2:])


def test_a_windows_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(text, "os", SimpleNamespace(name="nt"))
    assert text.split_command(r'"C:\Program Files\e.exe" --wait a\b') == [r"C:\Program Files\e.exe", "--wait", r"a\b"]


@pytest.mark.parametrize("path", [".GIT/config", "a\0b", *["\ud800"] * (sys.platform != "win32")])
def test_no_spelling_leads_into_the_git_directory_or_fails(project, path):
    assert project.forge.location.inside(path) is None


def test_recall_takes_a_path_that_this_system_cannot_spell(project):
    project.add("D1", "Queue", related_files=["src"])
    assert project.recall("", "src/\ud800.py") == ["D1"]
