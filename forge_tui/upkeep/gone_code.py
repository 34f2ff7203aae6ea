"""Knowledge about code that is gone, as a reason to be due."""

import zlib
from collections import Counter
from collections.abc import Iterator

from forge_tui.core.format.text import one_line
from forge_tui.core.model.views.item_views import ItemView, StaleReason
from forge_tui.index.code_links.verdicts import Named, Verdicts

SEEN_GONE = "named code that is gone"
"""The key in `verified.anchors` under which a review records it."""
BODY = "body"
"""The `field` of such a reason."""
_NAMES_SHOWN = 3


def mark_of(entry: Named) -> str:
    return f"{zlib.crc32(entry.name.encode('utf-8', 'surrogatepass')):08x}"


def by_gone_code(verdicts: Verdicts, view: ItemView) -> Iterator[StaleReason]:
    seen = (view["verified"]["anchors"].get(SEEN_GONE, "") if view["verified"] else "").split()
    gone = [entry for entry in verdicts.gone(view) if mark_of(entry) not in seen]
    removals = Counter(entry.removal for entry in gone if entry.removal)
    if not removals:
        return
    from forge_tui.core.format.secrets import mask_secrets

    main = max(removals, key=lambda removal: (removals[removal], removal))
    gone.sort(key=lambda entry: entry.removal != main)
    names = ", ".join(f"npm {e.name}" if e.name.startswith("run ") else e.name for e in gone[:_NAMES_SHOWN])
    if more := gone[_NAMES_SHOWN:]:
        names += f" and {len(more)} more"
    commit = f'{main[1]} "{one_line(mask_secrets(main[2]), 80)}"'
    if len(removals) > 1:
        commit += " and other commits"
    detail = f"code that it names is gone: {names}, removed in {commit}"
    yield StaleReason(kind="missing", detail=detail, anchor=gone[0].path, field=BODY)
