"""Whatever the text, each parser gives a result or a refusal."""

import json

import pytest

from benchmarks.trust.fuzz import fuzz
from benchmarks.trust.parsers import PARSERS, Parser, prepare
from forge_tui.agents.hook import respond
from forge_tui.connecting import jsonc
from forge_tui.core.format import markdown
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.index import anchors
from tests.core.helpers import TOKEN


@pytest.fixture
def root(tmp_path):
    prepare(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", PARSERS)
def test_a_spoiled_sample_is_read_or_refused(root, name):
    assert fuzz(root, name, examples=40, start=1) >= 40


def test_a_parser_that_crashes_is_found(root, monkeypatch):
    monkeypatch.setitem(PARSERS, "naive", Parser("12", lambda root, text: int(text)))
    with pytest.raises(ValueError, match="invalid literal"):
        fuzz(root, "naive", examples=40, start=1)


# Each of these took minutes, or ended in a traceback. A parser may not get out of that by reading only the start.
def repeated(unit):
    return unit * (1_000_000 // len(unit))


def test_a_heading_is_found_after_a_long_run_of_backticks():
    text = f"a {repeated('`')}\n\n## Last\n\nThe end.\n"
    assert markdown.section_text(text, "Last").strip() == "The end."
    assert markdown.plain(text).rstrip().endswith("The end.")


def test_a_secret_is_masked_after_a_long_run_of_blank_lines():
    masked = mask_secrets("-----BEGIN " + "PRIVATE KEY-----" + repeated("\n  ") + f"\n{TOKEN}\n\nThe end.")
    assert TOKEN not in masked
    assert masked.endswith("The end.")


def test_a_glob_of_a_great_many_stars_covers_nothing():
    assert anchors.covers("*a" * 3, "a" * 40)
    assert not anchors.covers(repeated("*a"), "a" * 40)


@pytest.mark.parametrize("start, unit, why", [("", "[", "nests too deep"), ("{", "/* ", "comment is never closed")])
def test_json_that_is_opened_over_and_over_is_refused(start, unit, why):
    with pytest.raises(ValueError, match=why):
        jsonc.parse(start + repeated(unit))


def test_the_hook_finds_the_file_that_a_patch_names_after_a_very_deep_path(project):
    project.add("C1", "Amounts are cents", role="constraint", related_files=["pay.py"])
    project.forge.confirm(["C1"])
    patch = f"*** Update File: {repeated('a/')}\n*** Update File: pay.py\n"
    event = {"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch}}
    assert "Amounts are cents" in str(respond(json.dumps(event).encode(), project.root))


def test_an_import_has_the_same_limit_on_front_matter(project):
    project.write("a.mdc", f"---\nglobs: {'a,' * 200_000}\n---\nNever use any.\n")
    assert "256 KiB" in project.forge.import_documents(["a.mdc"])["skipped"][0]["why"]
