"""A repository with a store and unfinished work of the user's, the writes to try on it, and what must hold after."""

import itertools
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from forge_tui.core.actor import Actor
from forge_tui.core.model.views.write_views import Written
from forge_tui.forge import Forge

NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
_RETRY = "Retry a failed webhook at most {} times"
_SPARE = "D9"
"""The item that the next command changes."""


def git(root: Path, *args: str) -> str:
    done = subprocess.run(["git", *args], cwd=root, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise Broken(f"git {args[0]}: {(done.stderr or done.stdout).strip()}")
    return done.stdout


class Broken(Exception):
    """A promise did not hold."""


def isolate(home: Path) -> None:
    """Keep the user's own Git settings out."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        del os.environ[name]
    (home / ".gitconfig").write_bytes(b"[user]\nname = Tester\nemail = tester@example.com\n[gc]\nauto = 0\n")
    os.environ.update(HOME=str(home), GIT_CONFIG_NOSYSTEM="1", FORGE_ACTOR="human")


def decision(text: str, keys: str = "") -> str:
    return f"---\nsummary: {text}\n{keys}---\n## Problem\n\nIt came up.\n\n## Decision\n\n{text}.\n"


def deposit(text: str, keys: str = "") -> str:
    vouched = "recurs: true\nstandalone: true\nevidence: code.py\ninvalid_when: Never\n"
    return decision(text, f"knowledge_role: rationale\nscope: pay\n{vouched}{keys}")


WRITES: dict[str, Callable[[Forge], Written]] = {
    "new": lambda forge: forge.new("rationale", decision("Keep sessions in cookies"), accept=True),
    "edit": lambda forge: forge.edit("D2", settings={"owner": "@payments"}),
    "accept": lambda forge: forge.accept([item["id"] for item in forge.inbox()["items"]]),
    "deposit": lambda forge: forge.deposit(deposit("Sign every invoice with the tenant's key")),
    "note": lambda forge: forge.note("The sandbox was slow"),
    "task": lambda forge: forge.checkpoint_task(done=["Read the code"]),
    "resolve": lambda forge: forge.resolve(forge.conflicts()["items"][0]["id"], "keep", "Measured", keep="B"),
    "undo": lambda forge: forge.undo(),
    "import": lambda forge: forge.import_documents(["docs/adr"], accept=True),
}


def forge_at(root: Path, first_id: int = 500, actor: Actor | None = None) -> "closing[Forge]":
    """With a fixed clock and fixed ids, so that a write gives the same bytes each time."""
    numbers = itertools.count(first_id)
    return closing(Forge(root, actor or Actor.human(), lambda: NOW, lambda: f"{next(numbers):05}"))


def build(root: Path) -> None:
    files = dict.fromkeys(("code.py", "staged.txt", "unstaged.txt", "both.txt", "gone.txt"), "first\n")
    for number, title in enumerate(("Use Postgres", "Send mail by queue", "Render on the server"), 1):
        files[f"docs/adr/000{number}-a.md"] = f"# {title}\n\n## Status\n\nAccepted\n\n## Decision\n\n{title}.\n"
    for item, text in (("D1", _RETRY.format(3)), ("D2", "Store cents"), ("D3", "Poll"), (_SPARE, "Log in JSON")):
        keys = f"id: {item}\nknowledge_role: rationale\nscope: pay\nstatus: active\n"
        files[f".forge/knowledge/rationale/{item}.md"] = decision(text, keys)
    _write(root, files)
    git(root, "init", "--quiet", "--template=")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message=Start")
    with forge_at(root, 1) as forge:
        forge.init()
        for text in ("Cache rates for an hour", "Shard ledgers by country", "Refund through the original card"):
            forge.deposit(deposit(text))
        forge.deposit(deposit(_RETRY.format(5), "target: D1\nrelation: contradicts\n"))
        forge.supersede("D3", "D2")
        forge.start_task("Speed up refunds")
        forge.note("This waits for the next commit")
    _write(root, dict.fromkeys(("staged.txt", "both.txt", "added.txt"), "second\n"))
    git(root, "add", "staged.txt", "both.txt", "added.txt")
    git(root, "rm", "--quiet", "gone.txt")
    _write(root, dict.fromkeys(("unstaged.txt", "both.txt", "untracked.txt"), "third\n"))


def _write(root: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


def copy(template: Path, root: Path, hooks: bool) -> None:
    while root.exists():  # A Git that outlived the last kill may still be writing there.
        shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(template, root)
    for name in ("pre-commit", "commit-msg", "post-commit") if hooks else ():
        _write(root, {f".git/hooks/{name}": "#!/bin/sh\ngit diff --cached --quiet\nexit 0\n"})
        (root / ".git/hooks" / name).chmod(0o755)


def stored(root: Path) -> dict[str, bytes]:
    files = (
        file for file in (root / ".forge").rglob("*") if file.is_file() and _SPARE not in (file.stem, file.parent.name)
    )
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def users_work(root: Path) -> tuple[str, dict[str, bytes]]:
    files = {file.name: file.read_bytes() for file in root.iterdir() if file.is_file()}
    return git(root, "ls-files", "--stage", "--", ":!.forge"), files


def next_command(root: Path, writes: bool) -> None:
    with forge_at(root, 900) as forge:
        if writes:
            forge.move("flag", [_SPARE])
        elif not forge.recall("store cents")["hits"]:
            raise Broken("recall finds nothing")


def verdict(root: Path, template: Path, whole: dict[str, bytes], may_wait: tuple[str, ...] = ()) -> str:
    """Whether the change is "whole" or "absent". Anything else, or any harm to the user, is `Broken`."""
    found = stored(root)
    if found not in (whole, stored(template)):
        raise Broken(f"half a change: {sorted({path for path, _ in found.items() ^ whole.items()})}")
    if users_work(root) != users_work(template):
        raise Broken("the user's files or index have changed")
    if left := [*(root / ".git").rglob("*.lock"), *(root / ".git/forge").glob("pending")]:
        raise Broken(f"left behind: {[file.name for file in left]}")
    waiting = tuple(f"?? .forge/{area}/" for area in ("log", "tasks", *may_wait))
    status = git(root, "status", "--porcelain", "--untracked-files=all", ".forge").splitlines()
    if odd := [line for line in status if not line.startswith(waiting)]:
        raise Broken(f"the files, the index and HEAD disagree: {odd}")
    git(root, "fsck", "--strict", "--no-dangling")
    git(root, "commit", "--quiet", "--message=The user's own")
    committed = git(root, "show", "--name-only", "--no-renames", "--format=").split()
    if committed != ["added.txt", "both.txt", "gone.txt", "staged.txt"]:
        raise Broken(f"the user's next commit holds {committed}")
    return "whole" if found == whole else "absent"


def report(counts: Counter[str], faults: list[str]) -> int:
    """Print the figures, and give the exit status."""
    for name, count in [*sorted(counts.items()), ("faults", len(faults))]:
        print(f"{count:6}  {name}")
    for fault in faults:
        print(fault)
    return int(bool(faults))
