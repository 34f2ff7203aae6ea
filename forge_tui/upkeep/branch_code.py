"""The knowledge behind the code that a branch changes."""

from collections.abc import Iterable, Iterator

from forge_tui.core.layout import Location
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.branch_views import ANCHORED, TouchedItem
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.gates.recall.diff_question import with_changes
from forge_tui.gates.recall.query import Question
from forge_tui.index.anchors import applies, evident_anchors, excluded
from forge_tui.index.code_links.linker import Linker, linkable
from forge_tui.index.terms import symbol_key

_STRONG = 1.0
"""As sure as a file that cites the record. One mention, or one commit in common, is less."""


def touched(location: Location, since: str, items: Iterable[Item], linker: Linker) -> Iterator[TouchedItem]:
    change = with_changes(Question(), location, since)
    changed = set(change.files)
    views = [item.view() for item in items if item.status in IN_FORCE] if changed else []
    links = linker.links(linkable(views)) if views else {}
    for view in sorted(views, key=lambda view: (view["role"] != "constraint", view["role"], view["id"])):
        anchors = _telling_anchors(view)
        files = [path for path in change.files if applies(anchors, path)] if anchors else []
        why = [ANCHORED] if files else []
        if not view["related_files"]:  # Else its files say where the symbol is meant.
            why += [f"anchored to {name}" for name in view["symbols"] if _is_among(name, change.symbols)]
        for link in links.get(view["path"], ()):
            if link.strength >= _STRONG and link.path in changed and link.path not in files:
                files.append(link.path)
                why.append(f"{link.path}: {link.why}")
        if why:
            yield TouchedItem(
                id=view["id"], role=view["role"], title=view["title"], path=view["path"], files=files, why=why
            )


def _telling_anchors(view: ItemView) -> list[str]:
    """Advice for a whole language would be named on every branch."""
    if view["role"] in ("constraint", "rationale"):
        return view["related_files"]
    return [*evident_anchors(view), *(f"!{anchor}" for anchor in excluded(view["related_files"]))]


def _is_among(symbol: str, changed: Iterable[str]) -> bool:
    key = symbol_key(symbol)
    return any(f".{name}".endswith(f".{key}") for name in changed)
