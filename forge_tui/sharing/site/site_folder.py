"""Writing the site into a folder, where it replaces only what an earlier export wrote."""

import os
import re
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import STORE, Location, read_limited

_MANIFEST = ".forge-site"
# The manifest may have come with a clone, so it can name nothing but a file such as we write.
_OURS = re.compile(r"item-[a-z0-9_-]*\.html|index\.html|site\.css|search\.js|words\.js")
_ELSEWHERE = "Name a new or empty folder."


def replace_site(location: Location, folder: Path, texts: dict[str, str]) -> None:
    earlier = _written_before(location, folder)
    if taken := next((name for name in texts if name not in earlier and os.path.lexists(folder / name)), None):
        raise ForgeError("folder_in_use", f"{folder / taken} was not written by an export.", f"Move it. {_ELSEWHERE}")
    _record(folder, earlier | texts.keys())  # First, so that an interrupted export can be run again.
    for name in earlier - texts.keys():  # Such as the page of an item that has become private.
        (folder / name).unlink(missing_ok=True)
    for name, text in texts.items():
        write_atomically(folder / name, text.encode("utf-8", "replace"), durable=False)
    _record(folder, set(texts))


def _written_before(location: Location, folder: Path) -> set[str]:
    if any(folder.is_relative_to(kept) for kept in (location.root / STORE, location.git_dir, location.common_dir)):
        raise ForgeError("folder_in_use", f"{folder} belongs to the store or to Git.", _ELSEWHERE)
    if (folder / _MANIFEST).exists():
        names = read_limited(folder / _MANIFEST, str(folder / _MANIFEST)).decode("utf-8", "replace").split()
        return set(filter(_OURS.fullmatch, names))
    if folder.exists() and (not folder.is_dir() or any(entry.name[0] != "." for entry in folder.iterdir())):
        raise ForgeError("folder_in_use", f"{folder} holds something other than an exported site.", _ELSEWHERE)
    return set()


def _record(folder: Path, names: set[str]) -> None:
    write_atomically(folder / _MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())
