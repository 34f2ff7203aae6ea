"""Taking one machine's paths out of a text that the whole team will read."""

import os
import re
from pathlib import Path

from forge_tui.core.layout import Location

_ABSOLUTE = re.compile(r"(?:(?<![\w./~)\]}-])|(?<=\s-[A-Z]))(?:file://)?(/(?!/)[^\s`'\"<>|,;:#()*]+)")


def without_local_paths(text: str, location: Location, home: str) -> str:
    """A path into this worktree or the main one is spelled from its root, and one into the home folder from `~`."""
    roots = list(dict.fromkeys([location.root, location.common_dir.parent]))
    for root in (root for root in roots if " " in str(root)):
        text = text.replace(f"{root}/", "")

    def spelled(found: re.Match[str]) -> str:
        path = found[1].rstrip(".")
        tail = found[1][len(path) :] if path != found[1] else "/" * path.endswith("/")
        for root in roots:
            # Under a root such as `/app`, a route such as `/app/login` is no path.
            if (inside := _under(path, root)) and (len(root.parts) > 2 or os.path.lexists(root / inside)):
                return ("./" if inside == "." and text.strip() != found[0] else inside) + tail
        is_private = len(home) > 1 and found[1].startswith(f"{home.rstrip('/')}/")
        return "~" + found[1].removeprefix(home.rstrip("/")) if is_private else found[0]

    return _ABSOLUTE.sub(spelled, text)


def _under(path: str, root: Path) -> str | None:
    for file in (Path(path), Path(os.path.realpath(path))):
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix()
    return None
