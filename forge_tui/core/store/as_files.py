"""From the records that a change writes to the files that hold them."""

import os
from contextlib import suppress

from forge_tui.core.errors import BadFile
from forge_tui.core.format.document import Document
from forge_tui.core.layout import (
    DECIDED,
    ITEM_AREAS,
    KNOWLEDGE,
    STORE,
    area_of,
    pack_of,
    require_portable,
)
from forge_tui.core.store.change import POLICIES, Change
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.steps_beside import set_apart, step_files

_MARKER = b"A person has decided on this candidate, so no copy of it on another branch comes back.\n"


def as_files(store: Snapshot, change: Change) -> None:
    """Undo and a merge's settlement write the files themselves."""
    for path in [path for path in change.writes if pack_of(path)]:
        change.writes[stance_path(path)] = store.packs.stance(path, change.writes.pop(path))
    if change.undoes or POLICIES[change.op].commit == "with the merge":
        return
    before, after = _items(store, change)
    for item_id, old in before.items():
        if (new := after.get(item_id)) is None:
            is_leaving = old.name in change.writes and area_of(old.name) == KNOWLEDGE
            change.writes |= dict.fromkeys(step_files(store.location, item_id) if is_leaving else ())
            if change.op != "import" and item_id.replace("-", "").isalnum():
                change.writes[f"{STORE}/{DECIDED}/{item_id}"] = _MARKER
        elif area_of(old.name) == area_of(new.name) == KNOWLEDGE and (stored := store.location.read_stored(old.name)):
            as_stored = Document.from_bytes(store.read_on_disk(old.name) or b"", old.name)
            del change.writes[new.name]
            change.writes |= set_apart(Document.from_bytes(stored, old.name), as_stored, new)
        elif area_of(new.name) == KNOWLEDGE and old.name in store.waiting.places and "source" not in new.data:
            # A colleague may accept it too, and must then write the same file.
            bare = new.with_fields({"verified": None, "revisions": None})
            change.writes |= {new.name: bare.to_bytes()} | set_apart(bare, bare, new)
    for path, data in change.writes.items():
        if data is not None and not os.path.lexists(store.location.root / path):
            require_portable(path)


def _items(store: Snapshot, change: Change) -> tuple[dict[str, Document], dict[str, Document]]:
    """The items and candidates that it touches, by id, as they were and as they will be."""
    before, after = dict[str, Document](), dict[str, Document]()
    for path, data in change.writes.items():
        if area_of(path) not in ITEM_AREAS:
            continue
        for documents, content in ((before, store.read_before(path)), (after, data)):
            if content:
                with suppress(BadFile):
                    document = Document.from_bytes(content, path)
                    documents[str(document.data.get("id"))] = document
    return before, after
