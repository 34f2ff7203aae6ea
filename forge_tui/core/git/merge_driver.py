"""Letting Git merge the store's records key by key, in one clone."""

from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import Json
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.three_way import merge_records
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE, Location, read_limited

_KEY = "merge.forge-memory.driver"
# A graphical client may lack the command on its PATH, and must then merge as it always did.
_COMMAND = (
    "if command -v forge-memory >/dev/null; then forge-memory merge-file %O %A %B; else git merge-file %A %O %B; fi"
)
_ATTRIBUTE = f"{STORE}/**/*.md merge=forge-memory\n".encode()


def register(location: Location, removing: bool, dry_run: bool) -> Json:
    git, file = Git(location), location.common_dir / "info" / "attributes"
    before = file.read_bytes() if file.exists() else b""
    others = before.replace(_ATTRIBUTE, b"")
    after = others if removing else others + b"\n" * (others[-1:] not in (b"", b"\n")) + _ATTRIBUTE
    is_set = git.attempt("config", "--local", _KEY).text == _COMMAND
    changed = [".git/config"] * (is_set == removing) + [".git/info/attributes"] * ((_ATTRIBUTE in before) == removing)
    if changed and not dry_run:
        git.attempt("config", "--local", *(["--unset", _KEY] if removing else [_KEY, _COMMAND]))
        write_atomically(file, after)
    return {"agent": "git", "changed": changed, "dry_run": dry_run}


def merge_files(location: Location, base: Path, ours: Path, theirs: Path) -> list[str]:
    """As Git asks of a driver: the result goes into `ours`. Gives the parts that clash."""
    contents = [read_limited(file, file.name) for file in (base, ours, theirs)]
    was, left, right = (plain_text(data, "A version of the record") for data in contents)
    text, clashes = merge_records(Git(location), was, left, right)
    ours.write_bytes(text.replace("\n", "\r\n" if b"\r\n" in contents[1] else "\n").encode())
    return clashes
