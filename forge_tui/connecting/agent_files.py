"""Reading and writing agents' files, in their own encodings and line endings."""

import json
from collections.abc import Mapping
from pathlib import Path

from forge_tui.connecting.file_edits import NAME, Edit
from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import decode
from forge_tui.core.layout import Location, read_limited


def planned(location: Location, edits: Mapping[str, list[Edit]], removing: bool) -> dict[str, bytes]:
    """The files that would change. Nothing is written until every one could be read."""
    contents = {path: _planned(location, path, steps, removing) for path, steps in edits.items()}
    return {path: data for path, data in contents.items() if data is not None}


def write_all(location: Location, changes: Mapping[str, bytes]) -> None:
    for path, data in changes.items():
        _write(location.root / path, data)


def read_text(location: Location, path: str) -> str:
    return _read(location, path)[0]


def _write(path: Path, data: bytes) -> None:
    file = path.resolve()
    if data or path.is_symlink():
        write_atomically(file, data)
        return
    file.unlink()
    if file.parent.name == NAME and not any(file.parent.iterdir()):
        file.parent.rmdir()


def _read(location: Location, path: str) -> tuple[str, str]:
    file = location.inside(path)
    if file is None:
        raise BadFile(path, 1, "It is a link to a place outside the repository.", "Set this agent up by hand.")
    return decode(read_limited(file, path), path) if file.exists() else ("", "utf-8")


def _planned(location: Location, path: str, edits: list[Edit], removing: bool) -> bytes | None:
    """A file's new content: empty if it is to go, and None if it stays as it is."""
    raw, encoding = _read(location, path)
    if removing and not raw:
        return None
    text = before = raw.replace("\r\n", "\n")
    try:
        for edit in edits:
            text = edit(text, removing)
    except ValueError as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        raise BadFile(path, line, f"It cannot be merged into: {error}.", "Correct it. Nothing was changed.") from None
    if text == before:
        return None
    if not text.strip("{} \n"):
        return b""
    return text.replace("\n", "\r\n" if "\r\n" in raw else "\n").encode(encoding)
