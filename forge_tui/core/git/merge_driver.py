"""Letting Git merge the store's records key by key, in one clone."""

from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.text import with_line_endings_of
from forge_tui.core.format.three_way import merge_records
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE, Location, read_limited
from forge_tui.core.model.views.write_views import SetupResult

_KEY = "merge.forge-memory.driver"
# A graphical client may lack the command on its PATH, and must then merge as it always did.
_COMMAND = (
    "if command -v forge-memory >/dev/null; then forge-memory merge-file %O %A %B; else git merge-file %A %O %B; fi"
)
_ATTRIBUTE = f"{STORE}/**/*.md merge=forge-memory\n".encode()


def register(location: Location, removing: bool, dry_run: bool) -> SetupResult:
    git, file = Git(location), location.common_dir / "info" / "attributes"
    before = file.read_bytes() if file.exists() else b""
    others = before.replace(_ATTRIBUTE, b"")
    line_break = b"\n" if others and not others.endswith(b"\n") else b""
    after = others if removing else others + line_break + _ATTRIBUTE
    is_set = {
        ".git/config": git.attempt("config", "--local", _KEY).text == _COMMAND,
        ".git/info/attributes": _ATTRIBUTE in before,
    }
    changed = [name for name in is_set if is_set[name] == removing]
    if changed and not dry_run:
        git.attempt("config", "--local", *(["--unset", _KEY] if removing else [_KEY, _COMMAND]))
        write_atomically(file, after)
    return {"agent": "git", "changed": changed, "dry_run": dry_run}


def merge_files(location: Location, base: Path, ours: Path, theirs: Path) -> list[str]:
    """As Git asks of a driver: the result goes into `ours`. Gives the parts that clash."""
    contents = [read_limited(file, file.name) for file in (base, ours, theirs)]
    was, left, right = (plain_text(data, "A version of the record") for data in contents)
    text, clashes = merge_records(Git(location).merge_text, was, left, right)
    ours.write_bytes(with_line_endings_of(contents[1].decode("latin-1"), text).encode())
    return clashes
