"""Which stores govern a path: its own repository's, and those of the repositories that it lies in."""

import os
from collections.abc import Iterator
from pathlib import Path

from forge_tui.core.format.text import encodable
from forge_tui.core.layout import LONGEST_PATH, Location


def stores_over(path: Path) -> Iterator[tuple[Location, str]]:
    """Each with the path as that store spells it, the innermost first. The path need not exist."""
    if len(str(path)) > LONGEST_PATH or "\0" in str(path):
        return
    path = Path(os.path.realpath(encodable(str(path))))
    spelled: dict[Path, str] = {}
    answered = set()
    for folder in (path, *path.parents):
        if not os.path.exists(folder / ".git"):
            continue
        location = Location.find(folder)
        # A worktree inside its own repository is no subfolder of it. It may be on a branch that has no store.
        name = spelled.setdefault(location.common_dir, path.relative_to(folder).as_posix())
        if location.has_store and location.root == folder and location.common_dir not in answered:
            answered.add(location.common_dir)
            yield location, name
