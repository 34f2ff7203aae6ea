"""How an item came to be as it is: its own revisions, and the commits that touched its file."""

from collections.abc import Iterator, Sequence
from typing import cast

from forge_tui.core.errors import BadFile
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.git.history import literal, log
from forge_tui.core.layout import CONFIG, ITEM_AREAS, STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.schema import Revision
from forge_tui.core.model.views.browse_views import CommitView, History, ItemVersion, ItemVersions
from forge_tui.core.model.views.item_views import RevisionView
from forge_tui.core.store.pack_overlay import stance_path
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.steps_beside import folder_of, step_files, with_all_steps

_BOOKKEEPING = ("revisions", "verified", "candidate")


def history(store: Snapshot, ref: str | None, limit: int = 50) -> History:
    """Of one item, or with no id, of the whole store."""
    store.location.require_store()
    item = store.item(ref, ITEM_AREAS) if ref else None
    if not item:
        commits = log(store.git, paths=[STORE], limit=limit)
    elif item.pack:  # Here, its history is that of our stance and of the pin.
        commits = log(store.git, paths=[literal(stance_path(item.path)), CONFIG], limit=limit)
    else:
        commits = log(store.git, paths=[literal(item.path)], limit=limit, follow=True)
        if steps := log(store.git, paths=[literal(folder_of(item.id))], limit=limit):
            commits = log(store.git, *{commit.hash for commit in (*commits, *steps)}, limit=limit, only_these=True)
    found: History = {
        "id": item.id if item else None,
        "revisions": _steps(item.meta.revisions) if item else [],
        "commits": [{"commit": c.hash, "at": c.authored_at, "author": c.author, "subject": c.subject} for c in commits],
    }
    return mask_values(found)


def versions(store: Snapshot, ref: str, limit: int = 200) -> ItemVersions:
    """An item's text at each commit, newest first, with the steps that led to it."""
    item = store.item(ref, ITEM_AREAS)
    found = list(_committed_versions(store, item, limit))
    found = _with_their_steps(store, item, found)
    if not found or found[0][1].doc.text != item.doc.text:
        subject = "as its pack has it" if item.pack else "not committed yet"
        found.insert(0, ({"commit": "", "at": "", "author": "", "subject": subject}, item))
    steps_before = [len(old.meta.revisions) for _, old in found[1:]] + [0]
    texts: list[ItemVersion] = [
        {
            **commit,
            "text": old.doc.with_fields(dict.fromkeys(_BOOKKEEPING)).text,
            "steps": _steps(old.meta.revisions[before:]),
        }
        for (commit, old), before in zip(found, steps_before, strict=True)
    ]
    return {"id": item.id, "items": mask_values(texts)}


def _committed_versions(store: Snapshot, item: Item, limit: int) -> Iterator[tuple[CommitView, Item]]:
    commits = log(store.git, paths=[literal(item.path)], limit=limit, follow=True, changes="renames")
    commits = [commit for commit in commits if commit.files]
    for commit, blob in zip(commits, store.git.blobs(f"{c.hash}:{c.files[0]}" for c in commits), strict=True):
        try:
            old = Item.of(Document.from_bytes(blob, item.path))
        except BadFile:
            continue
        if old.id != item.id:  # Git took a similar file for its origin.
            return
        yield {"commit": commit.short, "at": commit.day, "author": commit.author, "subject": commit.subject}, old


def _with_their_steps(
    store: Snapshot, item: Item, found: list[tuple[CommitView, Item]]
) -> list[tuple[CommitView, Item]]:
    """Each version gets the steps that lay beside it then, and the latest gets those since, too."""
    if not step_files(store.location, item.id):
        return found
    whole = []
    for at, (commit, old) in enumerate(found):
        files = store.git.files_at(commit["commit"] if at else "HEAD", folder_of(item.id))
        data = with_all_steps(files | {item.path: old.doc.to_bytes()})[item.path]
        whole.append((commit, Item.of(Document.from_bytes(data, item.path))))
    return whole


def _steps(revisions: Sequence[Revision]) -> list[RevisionView]:
    return [cast(RevisionView, step.model_dump()) for step in revisions]
