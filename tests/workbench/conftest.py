import itertools
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from pytest_textual_snapshot import SVGImageExtension

from forge_tui.demo.build import build_demo
from tests.project import NOW, Project

SNAPSHOTS = Path(__file__).parents[2] / "snapshots"
SVGImageExtension.dirname = classmethod(lambda cls, *, test_location: str(SNAPSHOTS / test_location.basename))


@pytest.fixture
def same_hashes(monkeypatch):
    """The screens show commit hashes, so those must be the same each time."""
    numbers = itertools.count(1)
    counting = SimpleNamespace(**vars(os) | {"urandom": lambda size: next(numbers).to_bytes(size)})
    monkeypatch.setattr("forge_tui.core.store.applying.os", counting)
    monkeypatch.setenv("GIT_AUTHOR_DATE", NOW.isoformat())
    monkeypatch.setenv("GIT_COMMITTER_DATE", NOW.isoformat())


@pytest.fixture
def shop(tmp_path, same_hashes):
    project = Project(build_demo(tmp_path / "shop", lambda: NOW), git_init=False)
    yield project
    project.forge.close()


@pytest.fixture
def records(repository):
    """Three decision records, and no store yet."""
    for number, choice in enumerate(["Postgres for orders", "Redis for carts", "gRPC between services"], 1):
        text = f"# {number}. Use {choice}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe keep {choice} from now on.\n"
        repository.write(f"docs/adr/000{number}-choice.md", text)
    repository.commit()
    return repository


@pytest.fixture
def waiting(records):
    """The same records, in the inbox."""
    records.forge.init()
    records.forge.import_documents()
    return records
