"""How an item came to be as it is: its own revisions, and the commits that touched its file."""

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import CONFIG, ITEM_AREAS, STORE, pack_of
from forge_tui.core.model.item import Item
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot

_BOOKKEEPING = ("revisions", "verified", "candidate")


def history(store: Snapshot, ref: str | None, limit: int = 50) -> Json:
    """Of one item, or with no id, of the whole store."""
    store.location.require_store()
    item = store.item(ref, ITEM_AREAS) if ref else None
    paths = ["--follow", "--", f":(literal){item.path}"] if item else ["--", STORE]
    if item and pack_of(item.path):  # Here, its history is that of our stance and of the pin.
        paths = ["--", f":(literal){stance_path(item.path)}", CONFIG]
    log = store.git.attempt("log", f"-{limit}", "--no-show-signature", "--format=%H%x00%aI%x00%an%x00%s", *paths).text
    keys = ("commit", "at", "author", "subject")
    found: Json = {
        "id": item.id if item else None,
        "revisions": [revision.model_dump() for revision in item.meta.revisions] if item else [],
        "commits": [dict(zip(keys, line.split("\0"), strict=False)) for line in log.split("\n") if line],
    }
    return dict(mask_values(found))


def versions(store: Snapshot, ref: str, limit: int = 200) -> Json:
    """An item's text at each commit, newest first, with the steps that led to it."""
    item = store.item(ref, ITEM_AREAS)
    flags = (f"-{limit}", "--follow", "--no-show-signature", "--name-only", "-z", "--format=%x01%h%x00%as%x00%an%x00%s")
    log = store.git.attempt("log", *flags, "--", f":(literal){item.path}").text
    commits = [parts for entry in log.split("\x01") if len(parts := entry.split("\0")) > 4]
    blobs = store.git.blobs(f"{parts[0]}:{parts[4].strip()}" for parts in commits)
    found = []
    for parts, blob in zip(commits, blobs, strict=True):
        try:
            old = Item.of(Document.from_bytes(blob, item.path))
        except BadFile:
            continue
        if old.id != item.id:  # Git took a similar file for its origin.
            break
        found.append((dict(zip(("commit", "at", "author", "subject"), parts, strict=False)), old))
    if not found or found[0][1].doc.text != item.doc.text:
        found.insert(
            0,
            (
                {
                    "commit": "",
                    "at": "",
                    "author": "",
                    "subject": "as its pack has it" if pack_of(item.path) else "not committed yet",
                },
                item,
            ),
        )
    counts = [len(old.meta.revisions) for _, old in found[1:]] + [0]
    texts = [
        commit
        | {"text": old.doc.with_fields(dict.fromkeys(_BOOKKEEPING)).text}
        | {"steps": [step.model_dump() for step in old.meta.revisions[before:]]}
        for (commit, old), before in zip(found, counts, strict=True)
    ]
    return {"id": item.id, "items": mask_values(texts)}
