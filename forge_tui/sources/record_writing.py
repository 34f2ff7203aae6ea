"""Writing a new decision where the team keeps its records. Its item then follows that document."""

import os
import posixpath
import tempfile
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.layout import KNOWLEDGE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.decision_records import read_record
from forge_tui.sources.ledger import from_source
from forge_tui.sources.page import UnusableSource, page_in, read_page
from forge_tui.sources.record_template import NUMBERED_NAME, as_record, next_name


def with_records(store: Snapshot, change: Change, asked: bool) -> Change:
    """For each decision that a change brings into force. If it was `asked` for, there must be one."""
    for path, data in list(change.writes.items()):
        item = Item.of(Document.from_bytes(data, path)) if data and area_of(path) == KNOWLEDGE else None
        if item and item.role == "rationale" and item.status == "active" and not item.meta.source:
            was = store.read_before(path)
            if not (item.meta.private or (was and Item.of(Document.from_bytes(was, path)).status == "active")):
                change.put(_recorded(store, change, item))
    if asked and not change.documents:
        fix = "A record is written for a new, complete rationale that is not private. With `new`, add --accept."
        raise ForgeError("invalid", "None of this becomes a record.", fix)
    return change


def _recorded(store: Snapshot, change: Change, item: Item) -> Item:
    folder = _folder(store)
    names = _names_in(store, folder)
    numbered = {
        name: found
        for name in (*names, *map(posixpath.basename, change.documents))
        if (found := NUMBERED_NAME.fullmatch(name))
    }
    records = sorted(
        (name for name in numbered if "template" not in name.lower()), key=lambda name: int(numbered[name][2])
    )
    written = [name for name in records if name in names]
    if not written:
        raise ForgeError(
            "not_found",
            f"{folder} has no numbered record in Markdown or reStructuredText to go by.",
            "Write the first one by hand.",
        )
    path = posixpath.normpath(f"{folder}/{next_name(records[-1], item.title)}")
    template = next((name for name in names if "template" in name.lower()), written[-1])
    try:
        model, layout = (read_page(store.location, f"{folder}/{name}") for name in (written[-1], template))
    except UnusableSource as error:
        raise ForgeError(
            "invalid", f"The latest record or the template in {folder} is of no use: {error}.", "Mend it."
        ) from None
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "record")
        if earlier := next(reversed(change.documents), None):  # Its number comes after that one's.
            file.write_bytes(change.writes[earlier] or b"")
            model = page_in(file, earlier)
        file.write_bytes(as_record(item, model, layout, store.now.date()).encode())
        (draft,), change.writes[path] = read_record(page_in(file, path)), file.read_bytes()
    change.documents.append(path)
    change.warn(NoticeKind.SIDE_EFFECT, f"{item.id} is written as {path}, and follows that from now on.")
    for listing in _lists_naming(store, folder, written[-1]):
        change.warn(NoticeKind.SIDE_EFFECT, f"{listing} lists the records by name. Add the new one there.")
    return item.with_fields(**from_source(draft)).with_body(draft.body)


def _lists_naming(store: Snapshot, folder: str, record: str) -> list[str]:
    stem = record.rpartition(".")[0].encode()
    paths = [f"{folder}/{name}" for name in _names_in(store, folder) if name.lower().startswith(("index.", "readme."))]
    return [
        path for path in paths if (file := store.location.inside(path)) and file.is_file() and stem in file.read_bytes()
    ]


def _folder(store: Snapshot) -> str:
    followed = store.config.import_follow or []
    folders = [store.config.import_write_to] if store.config.import_write_to else [
        folder for folder in followed if any(map(NUMBERED_NAME.fullmatch, _names_in(store, folder)))
    ]  # fmt: skip
    if len(folders) != 1:
        fix = 'Name it under [import] in .forge/config.toml: write_to = "docs/adr".'
        raise ForgeError("not_found", f"There are {len(folders)} followed folders of numbered records.", fix)
    return folders[0].strip("/")


def _names_in(store: Snapshot, folder: str) -> list[str]:
    inside = store.location.inside(folder)
    return sorted(os.listdir(inside)) if inside and inside.is_dir() else []
