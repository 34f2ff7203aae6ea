import json
import sys
from functools import cache

import pytest

from forge_tui.core.errors import ForgeError

PHOTOS = "Photos are shrunk to thumbnails on upload"


@cache
def fetched():
    try:
        from forge_tui.index.embedder import fetch

        return fetch()
    except Exception as error:
        return error


@pytest.fixture(scope="session")  # Before the home folder is replaced, so that the model is fetched once.
def model():
    if isinstance(fetched(), Exception):
        pytest.skip(f"needs the semantic extra and its model: {fetched()!r}")
    return str(fetched())


def test_meaning_finds_an_answer_that_shares_no_word(model, project):
    project.add("D1", PHOTOS)
    project.add("D2", "Amounts are integer cents")
    assert project.recall("resize images") == []
    assert json.loads(project.run("semantic", "on", "--model", model, "--json").stdout)["items"] == 2
    (hit,) = project.forge.recall("resize images")["hits"]
    assert hit["id"] == "D1"
    assert "meaning" in hit["why"][0]
    assert project.recall("rotate the TLS certificates") == []
    assert not project.forge.semantic(False)["enabled"]
    assert project.recall("resize images") == []


def test_only_changed_items_are_embedded_again_and_a_damaged_cache_is_rebuilt(model, project):
    def embedded():
        forge = project.open(project.forge.actor)
        assert forge.recall("resize images")["hits"][0]["id"] == "D1"
        forge.close()
        return forge._meaning.vectors(forge._meaning.folder).embedded

    project.add("D1", PHOTOS)
    project.forge.semantic(True, model)
    project.add("D2", "Amounts are integer cents")
    assert (embedded(), embedded()) == (1, 0)
    next(project.forge.location.state_dir.glob("vectors-*")).write_bytes(b"rubbish" * 999)
    assert (embedded(), embedded()) == (2, 0)


@pytest.mark.parametrize("has_extra", [True, False])
def test_a_missing_model_or_extra_gives_a_warning_and_lexical_results(project, monkeypatch, has_extra):
    project.add("D1", PHOTOS)
    if not has_extra:
        monkeypatch.setitem(sys.modules, "forge_tui.index.embedder", None)
    with pytest.raises(ForgeError):
        project.forge.semantic(True, "absent")
    assert project.forge.recall("photo thumbnails")["warnings"] == []
    (project.forge.location.state_dir / "semantic-model").write_text(str(project.root / "absent"))
    answer = project.forge.recall("photo thumbnails")
    assert answer["hits"][0]["id"] == "D1"
    assert "words alone" in answer["warnings"][0]
    assert project.forge.semantic()["warnings"]


def test_it_is_off_at_first_and_an_agent_cannot_turn_it_on(project):
    assert not project.agent.semantic()["enabled"]
    with pytest.raises(ForgeError, match="semantic"):
        project.agent.semantic(True, "absent")
