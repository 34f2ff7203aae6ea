"""Writing an export into a folder that may hold other files. Only what an export wrote is replaced or removed."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import digest, unix_lines
from forge_tui.core.model.notices import Notice, NoticeKind

_NOT_A_FILE = "not a plain file"
"""Stands in for a hash, and equals none."""


class FolderExport:
    """What an export would do to a folder. Nothing happens until `write`.

    `manifest` is the file that records what was written. It may have come with a clone, so it is believed only about
    paths that `could_be_ours`. `unrecorded` are the files of an earlier release, which kept no hashes.
    """

    def __init__(
        self,
        folder: Path,
        texts: dict[str, str],
        manifest: str,
        could_be_ours: Callable[[str], object],
        unrecorded: Collection[str] = (),
    ) -> None:
        self._folder, self._manifest = folder, folder / manifest
        self._data = {path: text.encode("utf-8", "replace") for path, text in texts.items()}
        self._wanted = {path: _hash(data) for path, data in self._data.items()}
        ours = {path: hashes for path, hashes in self._recorded().items() if could_be_ours(path)}
        with self._refusing():
            found = {path: _state(folder / path) for path in {*ours, *unrecorded, *texts}}
        present = {path: state for path, state in found.items() if state}
        ours |= {path: [present[path]] for path in unrecorded if present.get(path, _NOT_A_FILE) != _NOT_A_FILE}
        outdated = {path for path, state in found.items() if state != self._wanted.get(path)}
        self._ours = ours
        self.kept = {path for path in outdated & present.keys() if present[path] not in ours.get(path, ())}
        """The files that are in the way, and stay as they are."""
        self.foreign = sorted(self.kept - ours.keys())
        """Those of them that no export wrote."""
        withdrawn = ours.keys() - present.keys() - texts.keys()  # Deleted by hand since the last export.
        self.changed = (outdated | withdrawn) - self.kept

    def write(self) -> list[Notice]:
        """Gives a warning for each file that is kept."""
        written = {path: wanted for path, wanted in self._wanted.items() if path not in self.kept}
        with self._refusing():
            self._folder.mkdir(parents=True, exist_ok=True)
            # Both versions count as ours until the end, so an export that is cut short can be run again.
            self._record(self._ours | {path: [*self._ours.get(path, ()), new] for path, new in written.items()})
            for path in self.changed:
                if path in written:
                    write_atomically(self._folder / path, self._data[path], durable=False)
                else:
                    (self._folder / path).unlink(missing_ok=True)
            edited = {path: hashes for path, hashes in self._ours.items() if path in self.kept}
            self._record(edited | {path: [new] for path, new in written.items()})
        return [Notice(NoticeKind.KEPT, self._why_kept(path)) for path in sorted(self.kept)]

    def _why_kept(self, path: str) -> str:
        if path not in self._wanted:
            return f"{path} is no longer exported, but it was edited and so is still there. Delete it before you share."
        what = "was edited" if path in self._ours else "is not from an export"
        return f"{path} {what}, so it was left as it is. Move it away first."

    def _recorded(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            return {
                path: [entry for entry in hashes if isinstance(entry, str) and entry != _NOT_A_FILE]
                for path, hashes in json.loads(self._manifest.read_bytes()).items()
                if isinstance(hashes, list) and path.isprintable()
                if (self._folder / path).is_relative_to(self._folder) and ".." not in Path(path).parts
            }
        return {}

    def _record(self, hashes: dict[str, list[str]]) -> None:
        write_atomically(self._manifest, json.dumps(hashes, indent=1, sort_keys=True).encode() + b"\n")

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            why = f"Cannot write {error.filename or self._folder}: {error.strerror}."
            raise ForgeError("cannot_write", why, "Name a folder that you can write to.") from None


def _hash(data: bytes) -> str:
    """Line endings do not change it."""
    return digest(unix_lines(data.decode("utf-8", "replace")))


def _state(file: Path) -> str | None:
    """The file's hash, or None if its place is free."""
    if os.path.normcase(os.path.realpath(file)) != os.path.normcase(file) or file.is_dir() or file.parent.is_file():
        return _NOT_A_FILE
    return _hash(file.read_bytes()) if file.is_file() else None
