"""The worktree, as much of it as resolving an import looks at. Each folder is listed once."""

import os
import posixpath
from collections.abc import Iterable, Iterator

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.layout import Location, read_limited

_WORKSPACES = ("", "packages", "libs", "lib", "crates", "apps", "services", "modules")


def join(*parts: str) -> str:
    """Spelled from the root, which is ""."""
    path = posixpath.normpath("/".join(filter(None, parts)))
    return "" if path == "." else path


def above(path: str) -> Iterator[str]:
    """The folders that hold a path, the nearest first."""
    while path:
        path = path.rpartition("/")[0]
        yield path


class Folders:
    def __init__(self, location: Location) -> None:
        self.location = location
        self._listings: dict[str, dict[str, bool]] = {}
        self._texts: dict[str, str] = {}

    def listing(self, folder: str) -> dict[str, bool]:
        """Each name, and whether it is a folder. No link is followed, and `..` is in no listing."""
        if folder not in self._listings:
            found = self._listings[folder] = {}
            parent, _, name = folder.rpartition("/")
            try:
                if not folder or (folder.count("/") < 100 and self.listing(parent).get(name)):
                    with os.scandir(os.path.join(self.location.root, folder)) as entries:
                        found.update((entry.name, entry.is_dir(follow_symlinks=False)) for entry in entries)
            except (OSError, ValueError):
                pass
        return self._listings[folder]

    def has_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return not path.startswith("/") and self.listing(folder).get(name) is False

    def first(self, paths: Iterable[str]) -> str:
        return next(filter(self.has_file, paths), "")

    def files_in(self, folder: str, suffix: str) -> list[str]:
        return sorted(join(folder, name) for name in self.listing(folder) if name.endswith(suffix))

    def nearest(self, path: str, *names: str) -> str:
        """The settings file of the project that a path belongs to."""
        return self.first(join(folder, name) for folder in above(path) for name in names)

    def neighbours(self, path: str, name: str) -> Iterator[str]:
        """The folders in which a workspace would keep its package of that name."""
        for folder in above(path):
            for shelf in (join(folder, shelf) for shelf in _WORKSPACES if not shelf or shelf in self.listing(folder)):
                spellings = dict.fromkeys([name, name.replace("_", "-")])
                yield from (join(shelf, spelled) for spelled in spellings if self.listing(shelf).get(spelled))

    def text(self, path: str) -> str:
        if path not in self._texts:
            file = self.location.inside(path) if self.has_file(path) else None
            try:
                self._texts[path] = plain_text(read_limited(file, path), path) if file else ""
            except BadFile:
                self._texts[path] = ""
        return self._texts[path]
