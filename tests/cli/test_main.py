import json
import os
import subprocess
import sys

import pytest

from forge_tui.cli.call import detect_actor
from forge_tui.cli.commands import COMMANDS
from forge_tui.cli.main import main
from tests.core.helpers import TEXT, TOKEN, hook, status


def test_every_command_has_help(capsys):
    assert main(["--help"]) == 0
    assert capsys.readouterr().out.count("\n  ") == 12
    assert main(["help"]) == 0
    overview = capsys.readouterr().out
    for name in COMMANDS:
        with pytest.raises(SystemExit) as stopped:
            main([name, "--help"])
        assert stopped.value.code == 0
        assert "--json" in capsys.readouterr().out
        assert f"\n  {name} " in overview


def test_a_task_is_named_by_its_id_or_in_words_and_options_go_by_their_other_names(project):
    def answer(*words):
        return json.loads(project.run(*words, "--json").stdout)

    task = project.forge.start_task("Move the mail queue")["task"]["id"]
    project.forge.start_task("Tidy the logs")
    contexts = [
        answer("context", *named) for named in (["--task", task], ["--task", "mail queue"], [f"--task-id={task}"])
    ]
    assert contexts[0] == contexts[1] == contexts[2]
    assert "Move the mail queue" in json.dumps(contexts[0])
    assert "Move the mail queue" not in json.dumps(answer("context", "--task", "something else"))
    assert (
        project.forge.log_entry(answer("note", "It is slow", "--task", task)["ids"][0])["task"] == "Move the mail queue"
    )
    project.add("D1", "Mail goes through a queue")
    assert answer("recall", "--task", "mail queue")["hits"][0]["id"] == "D1"
    assert answer("archive", "D1", "--reason", "Gone")["ids"] == ["D1"]


def test_a_refusal_is_1_and_misuse_is_2_in_text_and_json(cli):
    for words, exit_code, code in [
        ([], 2, "usage"), (["lst"], 2, "usage"), (["list", "--role", "x"], 2, "usage"), (["recall"], 2, "usage"),
        (["reject", "D"], 2, "usage"), (["search", "x", "--limit", "0"], 2, "usage"), (["new", "model"], 2, "usage"),
        (["edit", "N-", "--set", "owner"], 2, "usage"), (["show", "nope"], 1, "not_found"),
        (["flag", "N-"], 1, "illegal_transition"), (["new", "model", "--from", "absent.md"], 1, "invalid"),
        (["new", "model", "--from", "."], 1, "invalid"), (["list", "-C", "absent"], 1, "no_folder"),
        (["undo"], 1, "nothing_to_undo"), (["map", "--as-of", "nope"], 1, "bad_ref"),
    ]:  # fmt: skip
        text, data = cli(*words), cli(*words, "--json")
        error = data.json["error"]
        assert (text.code, data.code, error["code"], text.out, data.err) == (exit_code, exit_code, code, "", ""), words
        assert error["fix"]
        assert text.err == f"{error['message']}\n{error['fix']}\n"


def test_an_item_from_new_to_recall(cli, project):
    project.write("docs/note.md", TEXT)
    made = cli("-C", "docs", "new", "Rationale", "--from", "note.md", "--json").json
    assert made["commit"] == project.git("rev-parse", "HEAD").strip()
    (name,) = made["ids"]
    assert cli("recall", "retry webhooks")[:2] == (0, "")
    assert cli("accept", "--why", "agreed", name.lower()).code == 0
    for words in (["recall", "retry webhooks"], ["search", "webhooks"], ["list", "--status", "active"], ["show", name]):
        assert name in cli(*words).out
    assert cli("show", name, "--section", "decision").out == "Retry from a queue.\n"
    assert "agreed" in cli("history", name).out
    assert "1 item in force" in cli("map").out
    assert cli("undo", "--json").json["ids"] == [name]


def test_text_comes_from_stdin(project):
    assert project.run("new", "rationale", "--from", "-", "--accept", stdin=TEXT).returncode == 0
    assert project.forge.items(status="active")["items"][0]["summary"] == "Retry webhooks"


def test_outside_a_repository_git_init_is_only_offered(cli, tmp_path):
    (folder := tmp_path / "plain").mkdir()
    refusal = cli("init", "-C", str(folder))
    assert (refusal.code, "--git-init" in refusal.err, os.listdir(folder)) == (1, True, [])
    assert "commit = false" in cli("init", "--git-init", "-C", str(folder)).out


def test_a_broken_file_is_named_on_stderr(cli, project):
    project.add("D1", "Queue", status="actve")
    listed = cli("list", "--status", "draft")
    assert (listed.code, len(listed.out.splitlines())) == (0, 6)
    assert listed.err == '.forge/knowledge/rationale/D1.md:6  status: "actve" is not a status. Did you mean "active"?\n'


def test_escape_codes_never_reach_the_terminal(cli, project):
    evil = "queue \x1b[2J\x07\x9b31m\u202e"
    project.write("note.md", TEXT + evil)
    name = cli("new", "rationale", "--from", "note.md", "--accept", "--why", evil, "--json").json["ids"][0]
    shown = [cli("edit", name, *(f"--set={key}={evil}" for key in ("summary", "scope", "owner", "evidence")))]
    assert shown[0].code == 0
    for words in (
        ["list"],
        ["show", name],
        ["recall", "queue"],
        ["search", "queue"],
        ["history", name],
        ["show", evil],
    ):
        shown += [cli(*words), cli(*words, "--json")]
    text = "".join(result.out + result.err for result in shown) + project.git("log")
    assert "<U+001B>[2J" in text
    assert not set(text) & set("\x1b\x07\x9b\u202e")


def test_an_argument_that_is_not_utf8_is_stored_with_a_mark(cli, project):
    project.add("D1", "Queue")
    assert cli("edit", "D1", "--set", "owner=caf\udce9", "--why", "caf\udce9").code == 0
    assert (project.forge.show("D1")["owner"], status(project)) == ("caf?", "")


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere file names are always Unicode.")
def test_a_locale_that_cannot_spell_the_file_name_gets_a_fix(project):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = project.run("new", "rationale", "--from", "-", stdin="# 重试", env=env)
    assert (done.returncode, "PYTHONUTF8=1" in done.stderr, status(project)) == (1, True, "")


def test_an_error_never_echoes_a_secret(cli, project):
    hook(project, "pre-commit", f"echo found {TOKEN}; exit 1")
    for words in (["edit", "N-", "--set", TOKEN], ["show", TOKEN, "--json"], ["list", TOKEN], ["propose", "N-"]):
        result = cli(*words)
        assert result.code
        assert TOKEN[4:12] not in result.out + result.err


@pytest.mark.parametrize(
    "env, at_terminal, actor",
    [
        ({}, False, "human:"),
        ({"CLAUDECODE": "1"}, True, "human:"),
        ({"CLAUDECODE": "1"}, False, "claude-code/unknown"),
        ({"CURSOR_AGENT": "1", "FORGE_ACTOR": "human"}, False, "human:"),
        ({"OPENCODE": "1"}, False, "opencode/unknown"),
        ({"FORGE_ACTOR": "agent"}, True, "agent/unknown"),
        ({"AI_AGENT": "human:Boss\n/2"}, True, "human-Boss-/2"),
    ],
)
def test_who_is_acting(env, at_terminal, actor):
    assert str(detect_actor(env, at_terminal)) == actor


def test_recall_on_a_fresh_index_imports_nothing_slow(project):
    project.add("D1", "Retry webhooks")
    project.recall("retry webhooks")
    script = "import sys; from forge_tui.cli.main import main; main(['recall', 'retry webhooks']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True).split()
    assert "D1" in words
    assert not {"pydantic", "yaml", "git", "dataclasses", "rich", "textual"} & set(words)
    assert [word for word in words if word.startswith("forge_tui.cli.commands.")] == ["forge_tui.cli.commands.recall"]
