"""Writing an export into a folder that may hold other files. Only what an export wrote is replaced or removed."""

import json
import os
from contextlib import suppress
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import digest, unix_lines

MANIFEST = ".forge-export.json"


def write_folder(folder: Path, texts: dict[str, str]) -> tuple[set[str], list[str]]:
    """Gives the paths that were left as they are, and why."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        written = _manifest(folder)
        found = {path: _state(folder, path) for path in {*written, *texts}}
        wanted = {path: digest(text) for path, text in texts.items()}
        kept = {path for path, state in found.items() if state not in (None, wanted.get(path), *written.get(path, ()))}
        # Both versions count as ours until the end, so an export that is cut short can be run again.
        _record(folder, written | {path: [*written.get(path, ()), wanted[path]] for path in texts.keys() - kept})
        for path in found.keys() - kept:
            if path not in texts:
                (folder / path).unlink(missing_ok=True)
            elif found[path] != wanted[path]:
                write_atomically(folder / path, texts[path].encode("utf-8", "replace"), durable=False)
        left = {path: written[path] for path in kept & written.keys()}
        _record(folder, left | {path: [wanted[path]] for path in texts.keys() - kept})
    except OSError as error:
        why = f"Cannot write {error.filename or folder}: {error.strerror}."
        raise ForgeError("cannot_write", why, "Name a folder that you can write to.") from None
    return kept, [_kept(path, path in written, path in texts) for path in sorted(kept)]


def _kept(path: str, was_ours: bool, is_wanted: bool) -> str:
    if not is_wanted:
        return f"{path} is no longer exported, but it was edited and so is still there. Delete it before you share."
    return (
        f"{path} {'was edited' if was_ours else 'is not from an export'}, so it was left as it is. Move it away first."
    )


def _state(folder: Path, path: str) -> str | None:
    """A hash of the file, which line endings do not change. None if the place is free."""
    file = folder / path
    if os.path.normcase(os.path.realpath(file)) != os.path.normcase(file) or file.is_dir() or file.parent.is_file():
        return "not a plain file"
    return digest(unix_lines(file.read_bytes().decode("utf-8", "replace"))) if file.is_file() else None


def _manifest(folder: Path) -> dict[str, list[str]]:
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        entries = json.loads((folder / MANIFEST).read_bytes()).items()
        return {
            path: [entry for entry in hashes if isinstance(entry, str) and entry.isalnum()]
            for path, hashes in entries
            if isinstance(hashes, list) and path.endswith(".md") and path.isprintable()
            if (folder / path).is_relative_to(folder) and ".." not in Path(path).parts
        }
    return {}


def _record(folder: Path, written: dict[str, list[str]]) -> None:
    write_atomically(folder / MANIFEST, json.dumps(written, indent=1, sort_keys=True).encode() + b"\n")
