import os

import pytest

from tests.project import Project

collect_ignore = ["formats"]


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the developer's Git settings, editor or agent."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\nname = Maintainer\nemail = maintainer@example.com\n[gc]\nauto = 0\n")
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_")) or name in ("EDITOR", "VISUAL", "NO_COLOR", "EMAIL", "APPDATA"):
            monkeypatch.delenv(name)
    for name, value in {"HOME": home, "TMPDIR": home, "GIT_CONFIG_NOSYSTEM": 1, "FORGE_ACTOR": "human"}.items():
        monkeypatch.setenv(name, str(value))
    return home


@pytest.fixture
def repository(tmp_path):
    """A repository with no commit and no store."""
    project = Project(tmp_path / "shop")
    yield project
    project.forge.close()
    project.agent.close()


@pytest.fixture
def project(repository):
    """A repository with a store."""
    repository.forge.init()
    return repository


@pytest.fixture
def own_config(isolated):
    """Writes a file in the user's config folder."""

    def write(name, text):
        file = isolated / ".config/forge-memory" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    return write
