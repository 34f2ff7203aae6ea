"""Records that the first release left in force, because it could not read their status. Nothing is rewritten."""

from collections.abc import Sequence

from forge_tui import __version__
from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import digest
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.memo import Memo
from forge_tui.sources.draft import RECORDS, Draft
from forge_tui.sources.following.follower import FILE_NAME
from forge_tui.sources.ledger import source_of
from forge_tui.sources.page import UnusableSource, read_page
from forge_tui.sources.record_status import give_status
from forge_tui.sources.side_files import possible_side_files
from forge_tui.sources.status_words import RETIRED
from forge_tui.upkeep.reasons import source_hash

_NEWER_STAMP = b"\n  meaning: "
"""The first release did not write it. Looking for its bytes spares parsing every item."""


def misread(store: Snapshot, records: Sequence[ItemView]) -> dict[str, str]:
    """The retired status that each one's document gives, by the document's path."""
    memo, keys = Memo(store.location.state_dir / FILE_NAME), {}
    settings = __version__, store.config.import_statuses, store.config.import_headings
    for view in records:
        path, data = view["source"] or "", store.read(view["path"]) or b""
        if _NEWER_STAMP not in data:
            hashes = [source_hash(store.location, file) for file in (path, *possible_side_files(path))]
            keys[digest(repr((data, hashes, settings)))] = view
    known = memo.many("misread", keys)
    found = {key: known[key] if key in known else _retired_as(store, view) for key, view in keys.items()}
    if found != known:
        memo.put("misread", found, alone=True)
    return {keys[key]["source"] or "": status for key, status in found.items() if status}


def _retired_as(store: Snapshot, view: ItemView) -> str:
    try:
        item = store.load(Item, view["path"])
        source = source_of(item)
        if source["status"] != item.status or item.status not in IN_FORCE:  # An import keeps what a person has set.
            return ""
        page = read_page(store.location, source["path"])
    except (UnusableSource, BadFile, OSError):
        return ""
    draft = Draft(page, RECORDS, "rationale", item.title, "", page.body)
    give_status(draft, page)
    return draft.status if draft.status in RETIRED else ""
