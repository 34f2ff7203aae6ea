"""Where a followed item is edited."""

from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.markdown import plain, sections
from forge_tui.core.layout import KNOWLEDGE, read_limited
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.views.browse_views import CodePlace
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.ledger import has_own_text


def followed_document(store: Snapshot, ref: str) -> CodePlace | None:
    """None where an edit of the document would not reach the item, as for a passage that was compiled from it."""
    item = store.item(ref)
    source = item.meta.source
    if not source or item.area != KNOWLEDGE or item.pack or store.config.import_follow is None:
        return None
    file = store.location.inside(source.path)
    has_parts = reading_of(source.path) in ("rules", "log")
    if not (file and file.is_file()) or has_own_text(item) or (source.part and not has_parts):
        return None
    headings = sections(foreign_text(read_limited(file, source.path), source.path)) if source.part else []
    line = next((found.start + 1 for found in reversed(headings) if _is_its(plain(found.title), item.title)), 0)
    return {"path": source.path, "line": line, "kind": "source"}


def warn_if_it_stops_following(store: Snapshot, ref: str, change: Change) -> None:
    if (place := followed_document(store, ref)) and (own := next(filter(has_own_text, change.items()), None)):
        how = "To change the document itself, `undo` this and edit that."
        change.warn(NoticeKind.SIDE_EFFECT, f"The text of {own.id} no longer follows {place['path']}. {how}")


def _is_its(heading: str, title: str) -> bool:
    """A topic's title may have gained its file's subject, and an entry's has lost its number."""
    return title.endswith(heading) or heading.endswith(f" {title}")
