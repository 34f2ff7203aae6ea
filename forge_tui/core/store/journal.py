"""The record of a change: the journal that survives a crash while it is made, and then its entry in the undo log.

An entry is a folder that holds a manifest and the files as they were before. Renaming `pending/` into `operations/`
is the step that finishes a change.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from forge_tui.core.atomic_files import keep_copy, put_back, remove, replace, sibling_temp, write_atomically
from forge_tui.core.layout import HISTORY, Location, area_of
from forge_tui.core.model.journal_entry import JournalEntry, content_hash

_KEPT_ENTRIES = 200


class Journal:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.pending = location.state_dir / "pending"
        self.log = location.state_dir / "operations"
        self.saved = location.state_dir / "saved"
        self._untold = self.saved / "untold"

    def begin(self, entry: JournalEntry, writes: dict[str, bytes | None], aside: dict[str, bytes]) -> None:
        self.pending.mkdir()
        entry.after = {path: content_hash(data) for path, data in writes.items()}
        entry.existed = [path for path in writes if self.location.written(path).exists()]
        for number, path in enumerate(entry.existed):
            keep_copy(self.location.written(path), self.pending / str(number))
        entry.were_aside = list(aside)
        for number, data in enumerate(aside.values()):
            write_atomically(self.pending / f"aside-{number}", data, durable=False)
        self._save(entry)

    def unfinished(self) -> JournalEntry | None:
        return _read(self.pending)

    def finish(self, entry: JournalEntry) -> None:
        if entry.undoes:
            self.drop(entry.undoes)
        if not entry.undoable or not entry.after:
            return self.abandon()
        folders = self._folders()
        try:
            self.log.mkdir(exist_ok=True)
            replace(self.pending, self.log / f"{int(folders[0].name) + 1 if folders else 1:09}")
        except OSError:  # The change is made. A full disk costs only its undo.
            self.abandon()
        for folder in folders[_KEPT_ENTRIES:]:
            _remove(folder)
        return None

    def note_reformatting(self, entry: JournalEntry) -> None:
        """A hook may have changed the files. That is part of the change, and no later edit."""
        with suppress(OSError):
            on_disk = {path: content_hash(self.location.read_written(path)) for path in entry.after}
            if on_disk != entry.after:
                entry.after = on_disk
                self._save(entry)

    def roll_back(self, entry: JournalEntry, committed: dict[str, str | None], crashed: bool) -> None:
        """Put the files back. What somebody else wrote in one is saved first, or left if they have committed it."""
        copies = {path: self.pending / str(number) for number, path in enumerate(entry.existed)}
        records = [path for path in entry.after if area_of(path) != HISTORY]
        for path, after in entry.after.items():
            file, copy = self.location.written(path), copies.get(path)
            sibling_temp(file).unlink(missing_ok=True)
            if copy and not copy.exists():  # A recovery that was itself killed has put it back.
                continue
            data = file.read_bytes() if file.exists() else None
            if (found := content_hash(data)) != after:
                is_all_of_it = crashed and len(records) == 1  # Then leaving it cannot leave half a change.
                if is_all_of_it or (path in committed and committed[path] == found):
                    continue
                if data is not None and not (copy and copy.read_bytes() == data):
                    self._save_aside(entry, path, data)
            if copy:
                put_back(copy, file)
            else:
                remove(file)
                self.prune(file.parent)
        self.abandon()

    def _save_aside(self, entry: JournalEntry, path: str, data: bytes) -> None:
        copy = self.saved / entry.id / path
        write_atomically(copy, data)
        notice = f"{path} was edited during a change that was then rolled back. The edited version is kept as {copy}."
        write_atomically(self._untold, os.fsencode("\n".join(dict.fromkeys([*self.notices(), notice]))))

    def notices(self) -> list[str]:
        """Where rollbacks have saved edits. They wait in a file, as nobody may be watching the one that recovers."""
        try:
            return os.fsdecode(self._untold.read_bytes()).split("\n")
        except OSError:
            return []

    def take_notices(self) -> list[str]:
        if notices := self.notices():
            with suppress(OSError):
                remove(self._untold)
        return notices

    def abandon(self) -> None:
        _remove(self.pending)

    def entries(self) -> Iterator[tuple[JournalEntry, Path]]:
        """What can be undone, newest first."""
        return ((entry, folder) for folder in self._folders() if (entry := _read(folder)))

    def before(self, entry: JournalEntry, folder: Path) -> dict[str, bytes | None]:
        kept = {path: (folder / str(number)).read_bytes() for number, path in enumerate(entry.existed)}
        kept |= {path: (folder / f"aside-{number}").read_bytes() for number, path in enumerate(entry.were_aside)}
        return {path: kept.get(path) for path in entry.after}

    def drop(self, entry_id: str) -> None:
        if folder := next((folder for entry, folder in self.entries() if entry.id == entry_id), None):
            _remove(folder)

    def purge(self, ids: list[str], paths: list[str]) -> None:
        """Drop every entry and saved edit that may hold a copy of these records."""
        for entry, folder in list(self.entries()):
            if set(ids).intersection(entry.ids) or entry.after.keys() & paths:
                _remove(folder)
        for copy in list(self.saved.glob("*/**/*.md")):
            is_at_path = "/".join(copy.relative_to(self.saved).parts[1:]) in paths
            if is_at_path or f"{copy.stem}-".startswith(tuple(f"{record}-" for record in ids)):
                remove(copy)

    def _folders(self) -> list[Path]:
        return sorted(self.log.glob("[0-9]" * 9), reverse=True)

    def _save(self, entry: JournalEntry) -> None:
        write_atomically(self.pending / "entry.json", json.dumps(asdict(entry)).encode())

    def prune(self, folder: Path) -> None:
        with suppress(OSError):
            while folder != self.location.root:
                folder.rmdir()
                folder = folder.parent


def _read(folder: Path) -> JournalEntry | None:
    try:
        return JournalEntry(**json.loads((folder / "entry.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _remove(folder: Path) -> None:
    remove(folder / "entry.json")  # First, so that half an entry is never taken for a whole one.
    shutil.rmtree(folder, ignore_errors=True)
