"""What reads leave out until an import: documents outside the followed folders, and statuses that were misread."""

from collections import Counter
from collections.abc import Sequence

from forge_tui.core.git.history import literal, log
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.followed import is_followed
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.batch_reader import read_batch
from forge_tui.sources.discovery import Finder
from forge_tui.sources.draft import RECORDS, RULES
from forge_tui.sources.following.misread_records import misread
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.upkeep.status import Unimported


def newcomers(store: Snapshot, imported: set[str], in_force: Sequence[ItemView]) -> Unimported:
    return Unimported(_new_documents(store, imported), misread(store, in_force))


def _new_documents(store: Snapshot, imported: set[str]) -> dict[str, int]:
    """How many items each folder or file would give. What was there when the store began has been offered already."""
    followed, git = store.config.import_follow, store.git
    began = log(git, paths=[literal(CONFIG)]) if followed is not None else []
    if not began:
        return {}
    files = git.blobs_at("HEAD")
    added = files.keys() - git.blobs_at(began[-1].hash).keys() - imported
    new = {path for path in added if not is_followed(path, followed or ())}
    found = Finder(store.location, sorted(files)).everything() if new else []
    entries = {e.path: e for e in found if e.path in new and e.kind in (RECORDS, RULES) and not e.skip}
    drafts = read_batch(store.location, list(entries.values()), RepositoryTree(files)).drafts if entries else []
    return Counter(entries[draft.page.path].label for draft in drafts if draft.page.path in entries)
