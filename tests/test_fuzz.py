"""Whatever the text, each parser gives a result or a refusal."""

import pytest

from benchmarks.trust.fuzz import fuzz
from benchmarks.trust.parsers import PARSERS, Parser, prepare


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


# Each of these took minutes, or ended in a traceback.
@pytest.mark.parametrize(
    "name, start, unit",
    [
        ("Markdown", "a ", "`"),
        ("secrets", "-----BEGIN " + "PRIVATE KEY-----", "\n  "),
        ("glob", "", "*a"),
        ("JSONC", "", "["),
        ("JSONC", "{", "/* "),
        ("hook event", "*** Update File: ", "a/"),
    ],
)
def test_a_long_repetition_is_read_to_its_end(root, name, start, unit):
    assert PARSERS[name].read(root, start + unit * (1_000_000 // len(unit))) is None


def test_an_import_has_the_same_limit_on_front_matter(project):
    project.write("a.mdc", f"---\nglobs: {'a,' * 200_000}\n---\nNever use any.\n")
    assert "256 KiB" in project.forge.import_documents(["a.mdc"])["skipped"][0]["why"]
