import json
import subprocess
import sys

import pytest
from textual.events import Paste

from forge_tui.app import ForgeApp
from forge_tui.core.errors import BadFile
from forge_tui.editor import open_in_editor
from tests.gates.deposits import CODE, stock
from tests.workbench.driver import story, workbench
from tests.workbench.stores import make_odd


@story
async def test_a_form_completes_scopes_and_paths_and_says_what_is_missing(project):
    async with workbench(stock(project).forge) as bench:
        await bench.type(["n", *"runbook", "enter", *"Replay hooks", "enter", "ctrl+u", *"pa"])
        await bench.press("tab", "tab", *"nowhere")
        assert "No file matches nowhere" in bench.screen
        await bench.press("ctrl+u", *"hooks", "tab")
        assert "Still to write: Steps" in bench.screen
        await bench.press("ctrl+t")
        assert "summary: Replay hooks" in bench.screen
        await bench.press("ctrl+s")
    made = project.forge.search("replay")["items"][0]
    assert (made["scope"], made["related_files"], made["status"]) == (["pay"], [CODE], "draft")


@story
async def test_a_form_rewrites_only_the_fields_that_were_changed(project):
    file = project.add("D1", "Use a queue", evidence=["seen twice, by hand"], scope=["a", "b"], mine="kept")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"d1", "enter", "e", *["enter"] * 4, *", new", "ctrl+s"])
    assert project.forge.show("D1")["evidence"] == ["seen twice, by hand", "new"]
    assert 'scope: ["a", "b"]' in file.read_text()
    assert 'mine: "kept"' in file.read_text()


@story
async def test_one_key_sets_an_owner_on_many_and_another_copies_their_ids(project):
    project.add("D1", "Use a queue", scope="pay")
    project.add("D2", "Use cents", scope="pay")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"pay", "enter", "*", "y", "=", *"owner", "enter", *"@pay", "enter"])
        assert bench.app.clipboard == "D1 D2"
    assert [project.forge.show(key)["owner"] for key in ("D1", "D2")] == ["@pay", "@pay"]
    assert "set owner on 2 items" in project.git("log", "-1")


@story
async def test_one_key_promotes_a_note_and_the_journal_says_what_it_became(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["5", "/", *"proxy", "enter", "P"])
        assert "[2 Inbox 9]" in bench.screen
        assert "Root cause" in bench.screen
        await bench.press("escape", ",")
        assert "Became X-" in bench.screen
        await bench.type(["escape", "N", *"Seen again", "enter"])
        await bench.type(["/", *"sign", "enter", "D"])
    assert shop.forge.tasks()["items"] == []
    assert len(shop.forge.digest()["notes"]) == 3


@story
async def test_no_screen_lets_an_escape_code_or_markup_through(project):
    make_odd(project)
    async with workbench(project.forge) as bench:
        for view in "1tFW23456":
            for keys in ([view, "j"], ["G"], ["o"], ["escape", "H"], ["escape", "e"], ["escape", "O"], ["escape"]):
                await bench.type(keys)
                assert "\x1b" not in bench.screen
                assert bench.app.is_running


def test_the_code_opens_at_the_symbols_line(project, tmp_path, monkeypatch):
    stock(project).write(CODE, "import os\n\ndef send(): ...\n")
    project.forge.edit("D1", settings={"symbols": "send"})
    (place,) = project.forge.places("D1")["items"]
    vim = project.write("bin/vim", f'#!/bin/sh\necho "$@" > {tmp_path}/said\n')
    vim.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(vim))
    open_in_editor(project.root / place["path"], place["line"])
    assert (tmp_path / "said").read_text() == f"+3 {project.root / CODE}\n"


@story
async def test_own_keys_and_theme_reach_the_footer_and_the_hints(waiting, own_config):
    own_config("config.toml", '[theme]\nname = "nord"\nprimary = "red"\n[keys]\naccept = "X"\nimport = "ctrl+n"\n')
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "a")
        assert "X accept" in bench.screen
        assert "[2 Inbox 3]" in bench.screen
        await bench.press("*", "X")
        assert "Press ctrl+n to import" in bench.screen
        assert bench.app.current_theme.primary == "#FF0000"
        await bench.press("T", "T")
        assert bench.app.current_theme.primary == "#FF0000"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[keys]\nacept = "X"', 'config.toml:2  keys.acept.*\nDid you mean "accept"'),
        ('[keys]\naccept = "r"\nreject = "r"', "Give `reject` another key"),
        ('[keys]\naccept = "shout"', "not a key"),
        ('[theme]\nname = "nrod"', "not a theme"),
        ('[theme]\nprimary = "bleu"', "not a colour"),
        ('theme = "nord"', "not a table"),
    ],
)
def test_a_fault_in_own_settings_is_named_before_the_screen_opens(project, own_config, text, said):
    own_config("config.toml", text)
    with pytest.raises(BadFile, match=said):
        ForgeApp(project.forge)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rec", "recall"),
        ("list --ro", "--role"),
        ("undo --", "--help --json --skip"),
        ("list --role ra", "rationale"),
        ("show d", "D1"),
        ("map --scope p", "pay project"),
    ],
)
def test_bash_completes_commands_options_ids_and_scopes(project, typed, offered):
    stock(project).add("D$(x)", "An id that a shell would run")
    for skeleton in project.forge.items(status="draft")["items"]:
        (project.root / skeleton["path"]).unlink()
    script = json.loads(project.run("completion", "bash", "--json").stdout)["script"]
    program = (
        f'forge-memory() {{ "{sys.executable}" -m forge_tui "$@"; }}\n{script}\nCOMP_WORDS=(forge-memory {typed})\n'
    )
    program += f'COMP_CWORD={len(typed.split())}; _forge_memory; echo "${{COMPREPLY[@]}}"'
    assert (
        subprocess.run(["bash", "-c", program], cwd=project.root, capture_output=True, text=True).stdout.strip()
        == offered
    )


@story
async def test_keys_typed_during_a_save_go_where_they_were_meant(project):
    project.add("D1", "Use a queue")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"d1", "enter", "e", *" one", "ctrl+s", "e", *" two", "ctrl+s"])
    assert project.forge.show("D1")["summary"] == "Use a queue one two"


@story
async def test_a_pasted_text_keeps_all_its_lines_in_a_field(project):
    project.add("D1", "Use")
    async with workbench(project.forge) as bench:
        await bench.press("e")
        bench.app.post_message(Paste(" a\nqueue"))
        await bench.type(["ctrl+s"])
    assert project.forge.show("D1")["summary"] == "Use a queue"
