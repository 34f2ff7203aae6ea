import pytest

from tests.core.helpers import TEXT, hook, status


@pytest.fixture
def editor(tmp_path, monkeypatch):
    def script(text):
        file = tmp_path / "my editor"
        file.write_text(f'#!/bin/sh\ncase "$1" in --wait) shift;; esac\n{text}\n')
        file.chmod(0o755)
        monkeypatch.setenv("EDITOR", f'"{file}" --wait')

    return script


def drafts(home):
    return list(home.glob("forge-*.md"))


@pytest.fixture(autouse=True)
def drafts_at_home(isolated, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(isolated))


def test_new_and_edit_open_the_editor(cli, project, editor, isolated):
    editor('sed -i.old "s/^summary: /summary: Fix: retry/" "$1"')
    (name,) = cli("new", "runbook", "--json").json["ids"]
    editor('echo "Watch the queue." >> "$1"')
    assert cli("edit", name).code == 0
    item = project.forge.show(name, "verification")
    assert (item["summary"], item["body"], drafts(isolated)) == ("Fix: retry", "Watch the queue.", [])


def test_closing_the_editor_unchanged_commits_nothing(cli, editor):
    editor("true")
    assert cli("edit", "N-", "--json").json["commit"] is None


def test_text_that_is_refused_is_kept_and_can_be_passed_again(cli, project, editor, isolated):
    editor(f"printf %s '{TEXT}' > \"$1\"")
    refusing = hook(project, "pre-commit", "exit 1")
    result = cli("new", "rationale")
    (draft,) = drafts(isolated)
    assert (result.code, draft.read_text(), str(draft) in result.err, status(project)) == (1, TEXT, True, "")
    refusing.unlink()
    assert cli("new", "rationale", "--from", str(draft)).code == 0


def test_a_change_made_while_the_editor_is_open_is_not_overwritten(cli, project, editor):
    file = project.add("D1", "Queue")
    editor(f'echo Mine. >> "$1"; echo Theirs. >> "{file}"')
    assert cli("edit", "D1", "--json").json["error"]["code"] == "changed"
    assert file.read_text().endswith("Queue\nTheirs.\n")


def test_an_editor_that_fails_changes_nothing(cli, project, editor, monkeypatch):
    editor('echo More. >> "$1"; exit 3')
    assert "status 3" in cli("edit", "N-").err
    monkeypatch.setenv("EDITOR", "no-such-editor")
    assert "Set $EDITOR" in cli("edit", "N-").err
    assert status(project) == ""


def test_an_agent_is_refused_before_an_editor_opens(cli, editor, monkeypatch, isolated):
    editor("true")
    monkeypatch.setenv("FORGE_ACTOR", "agent")
    assert (cli("new", "model", "--json").json["error"]["code"], drafts(isolated)) == ("human_only", [])
