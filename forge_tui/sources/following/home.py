"""Where a followed item is edited."""

from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.markdown import plain, sections
from forge_tui.core.layout import KNOWLEDGE, read_limited
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.core.model.views.browse_views import CodePlace
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.ledger import has_own_text


def followed_document(store: Snapshot, ref: str) -> CodePlace | None:
    """None where an edit of the document would not reach the item, as for a passage that was compiled from it."""
    item = store.item(ref)
    source = item.meta.source
    if not source or item.area != KNOWLEDGE or item.pack or store.config.import_follow is None:
        return None
    file = store.location.inside(source.path)
    if not (file and file.is_file()) or has_own_text(item) or (source.part and not is_rule_file(source.path)):
        return None
    headings = sections(foreign_text(read_limited(file, source.path), source.path)) if source.part else []
    line = next((found.start + 1 for found in reversed(headings) if item.title.endswith(plain(found.title))), 0)
    return {"path": source.path, "line": line, "kind": "source"}
