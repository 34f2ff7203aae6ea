from datetime import UTC, datetime

import pytest

from forge_tui.core.actor import Actor
from forge_tui.forge import Forge
from tests.gates.deposits import stock
from tests.project import Project


class Clone(Project):
    """With the real clock and random ids, as each of a team has."""

    def open(self, actor):
        return Forge(self.root, Actor.human(self.root.name) if actor.is_human else actor, lambda: datetime.now(UTC))


@pytest.fixture
def clone(project, tmp_path):
    """Makes clones of a bare remote that has some code, the decision D1 and the constraint C1."""
    stock(project).git("clone", "-q", "--bare", ".", str(tmp_path / "remote"))

    def make(name):
        project.git("clone", "-q", "-c", f"user.name={name}", str(tmp_path / "remote"), str(tmp_path / name))
        return Clone(tmp_path / name, git_init=False)

    return make
