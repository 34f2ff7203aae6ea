"""A set of files, and which of them a text means by a path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from forge_tui.index.anchors import without_extension


class Paths:
    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in self.folders:
                self.folders.add(path)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in (*self.files, *self.folders):
            for name in {path.rpartition("/")[2], without_extension(path).rpartition("/")[2]}:
                self._by_name[name].append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def named(self, name: str, origin: str = "") -> str | None:
        """From the root, from the folder of the document `origin`, or as the ending of just one path."""
        for base in ("", posixpath.dirname(origin)):
            if (path := posixpath.normpath(posixpath.join(base, name.lstrip("/")))) in self:
                return path
        if "/" not in name and "." not in name:
            return None
        name = name.strip("/")
        same_name = self._by_name.get(name.rpartition("/")[2], [])
        endings = [path for path in same_name if f"/{path}".endswith(f"/{name}")]
        if not endings and "/" in name:
            endings = [path for path in same_name if f"/{without_extension(path)}".endswith(f"/{name}")]
        return endings[0] if len(endings) == 1 else None
