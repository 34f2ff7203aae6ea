"""Build the sample project. Its store is made by the real operations, as a maintainer would have made it."""

import itertools
import os
import subprocess
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import digest
from forge_tui.core.user import User
from forge_tui.demo import sample_code, sample_knowledge
from forge_tui.demo.sample_cards import make_cards
from forge_tui.demo.sample_deposits import make_deposits
from forge_tui.demo.sample_journal import make_journal
from forge_tui.forge import Forge

# The sample must not depend on the user's identity, signing key or hooks.
_SETTINGS = {
    "user.name": "Demo Maintainer",
    "user.email": "maintainer@example.com",
    "commit.gpgsign": "false",
    "core.hooksPath": ".git/hooks",
    "core.excludesFile": os.devnull,
}


def build_demo(folder: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> Path:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise ForgeError("not_empty", f"{folder} is not empty.", "Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ForgeError("cannot_write", f"Cannot use {folder}: {error.strerror}.", "Name a new folder.") from None
    Forge.create_repository(folder)
    _git(folder, "symbolic-ref", "HEAD", "refs/heads/main")
    for key, value in _SETTINGS.items():
        _git(folder, "config", key, value)
    _commit(folder, sample_code.FIRST, "Open the shop")

    numbers = itertools.count()
    forge, agent = (
        Forge(
            folder, actor, clock, lambda: digest(str(next(numbers)))[:5], User(None, {"FORGE_DEPOSIT_PLACE": "branch"})
        )
        for actor in (Actor.human(), Actor.agent("sample-agent", "1.0"))
    )
    skeletons = forge.init()["ids"]
    for path in (item["path"] for item in forge.items()["items"] if item["id"] in skeletons):
        _git(folder, "rm", "--quiet", "--", path)
    _commit(folder, {}, "Drop the empty skeletons")
    forge.import_documents(accept=True)
    added = [(role, forge.new(role, text, accept=True)["ids"][0]) for role, text in sample_knowledge.ITEMS]
    forge.confirm([item_id for role, item_id in added if role == "constraint"])

    _commit(folder, sample_code.LATER, "Retry longer, and write down two decisions")
    forge.import_documents()
    make_deposits(forge, agent)
    make_journal(agent)
    make_cards(agent)
    forge.commit()
    _commit(folder, sample_code.LATEST, "Decide where refunds go")
    forge.close()
    agent.close()
    return folder.resolve()


def _commit(folder: Path, files: dict[str, str], message: str) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    _git(folder, "add", "--all")
    _git(folder, "commit", "--quiet", "--message", message)


def _git(folder: Path, *args: str) -> None:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name.endswith("_DATE")}
    subprocess.run(["git", *args], cwd=folder, env=env, check=True, stdin=subprocess.DEVNULL, capture_output=True)
