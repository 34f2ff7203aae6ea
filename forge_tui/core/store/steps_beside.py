"""An item's later steps and review stamps, each change in a file of its own, so that two branches' changes merge.

Readers get the item with those worked in. A write takes them out again.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.text import digest
from forge_tui.core.layout import HISTORY, KNOWLEDGE, STORE, Location, area_of, is_record

if TYPE_CHECKING:
    from forge_tui.core.format.document import Document


def folder_of(item_id: str) -> str:
    return f"{STORE}/{HISTORY}/{item_id}"


def possible_ids(path: str) -> Iterator[str]:
    """A file's name starts with its id, and tells nothing of where that ends."""
    name = path.rpartition("/")[2][: -len(".md")]
    while name:
        yield name
        name = name.rpartition("-")[0]


def step_files(location: Location, item_id: str) -> list[str]:
    return [f"{folder_of(item_id)}/{name}" for name in location.names_in(f"{HISTORY}/{item_id}") if is_record(name)]


def read_with_steps(location: Location, path: str) -> bytes | None:
    data = location.read_stored(path)
    if not data or area_of(path) != KNOWLEDGE:
        return data
    if not any(os.access(f"{location.root}/{folder_of(name)}", os.F_OK) for name in possible_ids(path)):
        return data
    return with_steps(path, data, lambda item_id: {p: location.read_stored(p) for p in step_files(location, item_id)})


def with_all_steps(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same for the files of a commit."""
    steps: dict[str, dict[str, bytes | None]] = {}
    for path, data in files.items():
        if area_of(path) == HISTORY and is_record(path.rpartition("/")[2]):
            steps.setdefault(path.split("/")[2], {})[path] = data
    whole = dict(files)
    for path, data in files.items():
        if area_of(path) == KNOWLEDGE and not steps.keys().isdisjoint(possible_ids(path)):
            with suppress(BadFile):
                whole[path] = with_steps(path, data, lambda item_id: steps.get(item_id, {}))
    return whole


def with_steps(path: str, data: bytes, files_of: Callable[[str], Mapping[str, bytes | None]]) -> bytes:
    from forge_tui.core.format.document import Document

    try:
        doc = Document.from_bytes(data, path)
    except BadFile:  # Whoever reads it says so, and a merge's markers must stay readable.
        return data
    if (item_id := str(doc.data.get("id"))) not in possible_ids(path):
        return data
    changes = [Document.from_bytes(text or b"", name).data for name, text in sorted(files_of(item_id).items())]
    steps, verified = _steps_of(doc.data), doc.data.get("verified")
    for change in changes:
        steps += _steps_of(change)
        if "verified" in change and _moment(change["verified"], change) >= _moment(verified, {}):
            verified = change["verified"]
    return doc.with_fields({"verified": verified, "revisions": _in_order(steps) or None}).to_bytes()


def set_apart(stored: "Document", before: "Document", after: "Document") -> dict[str, bytes]:
    """The files to write, so that an item reads as `after`. It read as `before`, and `stored` is its own file."""
    from forge_tui.core.format.document import Document

    earlier, steps = _steps_of(before.data), _steps_of(after.data)
    item_id = after.data["id"]
    if item_id not in possible_ids(after.name):  # The index could not tell whose steps they are.
        return {after.name: after.to_bytes()}
    for step in earlier:
        with suppress(ValueError):
            steps.remove(step)
    own = after.with_fields({key: stored.data.get(key) for key in ("verified", "revisions")})
    files = {} if own.to_bytes() == stored.to_bytes() and after.name == stored.name else {after.name: own.to_bytes()}
    change = Document.build({"type": "steps", "revisions": steps}, "", "")
    if (verified := after.data.get("verified")) != before.data.get("verified"):
        change = change.with_fields({"verified": verified or {}})
    if len(change.data) > 1:
        files[f"{folder_of(item_id)}/{len(earlier) + 1:04}-{digest(change.text)[:6]}.md"] = change.to_bytes()
    return files


def _steps_of(fields: Json) -> list[Any]:
    return list(steps) if isinstance(steps := fields.get("revisions"), list) else []


def _moment(stamp: object, change: Json) -> str:
    """A stamp that was only removed has the moment of its change."""
    stamps = [stamp, *_steps_of(change)]
    return next((str(each["at"]) for each in stamps if isinstance(each, dict) and each.get("at")), "")


def _in_order(steps: list[Any]) -> list[Any]:
    """An import's step has no time, and stays after the one before it."""
    moments = [""]
    for step in steps:
        moments.append(_moment(step, {}) or moments[-1])
    return [steps[at] for at in sorted(range(len(steps)), key=lambda at: moments[at + 1])]
