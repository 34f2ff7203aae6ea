import json
import sys

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.user import User
from forge_tui.forge import Forge
from tests.sources.long_sources import TOKEN, claude

# It takes the write lock, which it could not if the import held it, and then gives a prepared reply.
MODEL = """
import pathlib, sys
from forge_tui.core.store.write_lock import write_lock
folder = pathlib.Path(sys.argv[1])
with write_lock(pathlib.Path(sys.argv[2]), patience=0), open(folder / "prompts", "a") as prompts:
    prompts.write(sys.stdin.read())
print((folder / "reply").read_text())
"""
GOOD = {
    "passage": 1, "keep": True, "role": "diagnosis", "title": "CI runs out of connections", "line": 6,
    "summary": "Checkout times out since `src/money.py` opens a connection for each rate",
    "entities": ["checkout", "Kubernetes"], "quote": "opens a connection for each rate",
}  # fmt: skip
EXTRACTED = "src/money.py opens a connection for each rate"


@pytest.fixture
def ask(project, tmp_path):
    command = [sys.executable, "-c", MODEL, str(tmp_path), str(project.forge.location.state_dir)]
    (tmp_path / "config.toml").write_text(f"[model]\ncommand = {json.dumps(command)}\n")
    project.write("talk.jsonl", claude())
    forge = Forge(project.root, Actor.human(), user=User(tmp_path, {}))

    def run(*readings, **options):
        (tmp_path / "reply").write_text(json.dumps({"readings": readings}) if readings else "No idea")
        return forge.import_documents(["talk.jsonl"], **options)

    yield run
    forge.close()


def test_a_model_words_and_declines_but_only_proposes(ask, tmp_path):
    result = ask(GOOD, {"passage": 2, "keep": False}, {"passage": 3, "keep": False}, accept=True)
    (item,) = result["imported"]
    assert (item["title"], item["concepts"], item["withheld"]) == (GOOD["title"], ["checkout"], "inbox")
    assert "--no-model" in result["skipped"][0]["why"]
    prompts = (tmp_path / "prompts").read_text()
    assert TOKEN not in prompts
    assert "/home/ada" not in prompts
    assert (ask()["commit"], (tmp_path / "prompts").read_text()) == (None, prompts)
    assert len(ask(use_model=False)["imported"]) == 2


@pytest.mark.parametrize(
    "fault",
    [{"quote": "the disk was full all night"}, {"line": 2}, {"summary": "It opens 64 connections"}, {"role": "poem"}],
)
def test_what_the_source_does_not_bear_out_is_dropped(ask, fault):
    result = ask(GOOD | fault, limit=1)
    assert result["imported"][0]["summary"] == EXTRACTED
    assert any("does not bear the model out" in warning for warning in result["warnings"])


def test_a_model_can_find_what_the_wording_rules_miss(ask, project):
    said = "Rates come from the bank once a day, at six in the morning. " * 4
    project.write("talk.jsonl", claude([("user", "Tell me about rates"), ("assistant", said)]))
    assert ask(use_model=False)["imported"] == []
    reading = {"role": "model", "summary": "Rates come once a day", "quote": said[:40], "line": 3}
    assert ask(GOOD | reading)["imported"][0]["summary"] == "Rates come once a day"


@pytest.mark.parametrize("settings, warning", [(None, "no usable answer"), ("[model]\nurl = 7", "No model was used")])
def test_a_failing_model_leaves_the_sources_own_words(ask, tmp_path, settings, warning):
    if settings:
        (tmp_path / "config.toml").write_text(settings)
    result = ask()
    assert (result["imported"][0]["summary"], warning in result["warnings"][0]) == (EXTRACTED, True)
