"""The places in the code that an item is about, for opening in an editor."""

from forge_tui.core.model.views.browse_views import CodePlace, CodePlaces, PlaceKind
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.browse.file_tree import project_files
from forge_tui.gates.deposit.evidence import FOUND, check_citation
from forge_tui.index.anchors import covers

_FILES = 40


def places(store: Snapshot, ref: str) -> CodePlaces:
    item = store.item(ref)
    meta = item.meta
    files = project_files(store.location) if meta.related_files else []
    anchored = [path for path in files if any(covers(anchor, path) for anchor in meta.related_files)][:_FILES]
    groups: dict[PlaceKind, list[str]] = {
        "symbol": [f"{path}::{symbol}" for path in anchored for symbol in meta.symbols[:10]],
        "evidence": meta.evidence,
        "anchor": anchored,
        "mentioned": meta.mentions[:_FILES],
        "source": [meta.source.path] if meta.source else [],
    }
    found: dict[tuple[str, int], CodePlace] = {}
    for kind, citations in groups.items():
        for place in (check_citation(store, cited) for cited in citations):
            is_new = place.line or not any(path == place.path for path, _ in found)
            if place.state == FOUND and is_new and (store.location.root / place.path).is_file():
                found.setdefault((place.path, place.line), {"path": place.path, "line": place.line, "kind": kind})
    return {"items": list(found.values())}
