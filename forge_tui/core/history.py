"""How an item came to be as it is: its own revisions, and the commits that touched its file."""

from forge_tui.core.errors import Json
from forge_tui.core.layout import ITEM_AREAS, STORE
from forge_tui.core.secrets import mask_values
from forge_tui.core.snapshot import Snapshot


def history(store: Snapshot, ref: str | None, limit: int = 50) -> Json:
    """Of one item, or with no id, of the whole store."""
    store.location.require_store()
    item = store.item(ref, ITEM_AREAS) if ref else None
    paths = ["--follow", "--", f":(literal){item.path}"] if item else ["--", STORE]
    log = store.git.attempt("log", f"-{limit}", "--no-show-signature", "--format=%H%x00%aI%x00%an%x00%s", *paths).text
    keys = ("commit", "at", "author", "subject")
    found: Json = {
        "id": item.id if item else None,
        "revisions": [revision.model_dump() for revision in item.meta.revisions] if item else [],
        "commits": [dict(zip(keys, line.split("\0"), strict=False)) for line in log.split("\n") if line],
    }
    return dict(mask_values(found))
