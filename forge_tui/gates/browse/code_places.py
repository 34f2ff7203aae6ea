"""The places in the code that an item is about, for opening in an editor."""

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import ITEM_AREAS
from forge_tui.core.model.views.browse_views import CodePlace, CodePlaces, PlaceKind
from forge_tui.core.model.views.item_views import CodeLink
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.browse.file_tree import project_files
from forge_tui.gates.deposit.evidence import FOUND, check_citation
from forge_tui.index.anchors import applies
from forge_tui.index.code_links.linker import Linker, linkable
from forge_tui.index.database import Index

_FILES, _LINKS = 40, 12


def linked_code(index: Index, linker: Linker, ref: str) -> list[CodeLink]:
    """The index is not held while the links are found, since a first build takes seconds."""
    item = index.read(lambda catalog: catalog.view(catalog.find(ref, ITEM_AREAS).number))
    try:
        links = linker.links(linkable([item])).get(item["path"], [])
    except ForgeError:  # Git may be missing or refuse the repository, and the item can still be read.
        return []
    new = [link for link in links if link.path not in item["related_files"]]
    return [{"path": encodable(link.path), "why": encodable(link.why)} for link in new[:_LINKS]]


def places(store: Snapshot, ref: str, linked: list[CodeLink]) -> CodePlaces:
    item = store.item(ref)
    meta = item.meta
    files = project_files(store.location) if meta.related_files else []
    anchored = [path for path in files if applies(meta.related_files, path)][:_FILES]
    groups: dict[PlaceKind, list[str]] = {
        "symbol": [f"{path}::{symbol}" for path in anchored for symbol in meta.symbols[:10]],
        "evidence": meta.evidence,
        "anchor": anchored,
        "linked": [link["path"] for link in linked],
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
