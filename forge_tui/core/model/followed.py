"""The items that read otherwise than their files say, because their documents have moved on."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

BehindKind = Literal["new", "changed", "moved", "gone"]


class Followed(NamedTuple):
    files: dict[str, bytes]
    """Each such item, by its path in the store. A new record has no file there yet."""
    behind: list[tuple[str, BehindKind]]
    """The documents whose meaning the store has not written down."""
    fault: str
    """Why the documents could not be looked at, if so."""


NOTHING_BEHIND = Followed({}, [], "")


def is_followed(path: str, folders: Iterable[str]) -> bool:
    """Of the root, only its own files are."""
    return any(
        path == folder or path.startswith(f"{folder}/") or (folder == "." and "/" not in path) for folder in folders
    )
