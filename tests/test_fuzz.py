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
