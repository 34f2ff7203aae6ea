import json
from typing import NamedTuple

import pytest

from forge_tui.cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(project, capsys, monkeypatch):
    """The command line, in this process and in a repository with a store."""
    monkeypatch.chdir(project.root)
    return lambda *words: Result(main(words), *capsys.readouterr())
