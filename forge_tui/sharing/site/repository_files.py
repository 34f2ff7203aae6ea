"""The repository's files that an item shows or links to."""

import os
import posixpath
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from forge_tui.core.errors import BadFile
from forge_tui.core.git.repository import Git
from forge_tui.core.git.web_address import files_address
from forge_tui.core.layout import read_limited
from forge_tui.sources.repository_tree import RepositoryTree

_IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}


class RepositoryFiles:
    """Only those that Git does not ignore, and none of the store's, since an item there may be private."""

    def __init__(self, git: Git, site_folder: Path) -> None:
        self._location, self._tree = git.location, RepositoryTree(git.files())
        self._base, root = files_address(git), git.location.root
        # From further away, the way back would name this machine's folders.
        if not self._base and site_folder.is_relative_to(root.parent):
            self._base = quote(Path(os.path.relpath(root, site_folder)).as_posix()) + "/"

    def address(self, path: str) -> str | None:
        is_there = path in self._tree.files or path in self._tree.folders
        return self._base + quote(path) if self._base and is_there else None

    def named(self, path: str) -> str:
        """Obsidian and Sphinx leave out the folders above. The one file that ends so, or else the path itself."""
        return path if path in self._tree.files else self._tree.ending_in(path) or path

    def image(self, path: str) -> str | None:
        """As data within the page. So nothing is fetched, and an SVG's scripts have no page of their own to run in."""
        kind, file = _IMAGE_TYPES.get(posixpath.splitext(path)[1].lower()), self._location.inside(path)
        if kind and file and path in self._tree.files and not (self._location.root / path).is_symlink():
            with suppress(BadFile):
                return f"data:image/{kind};base64,{b64encode(read_limited(file, path)).decode()}"
        return None
