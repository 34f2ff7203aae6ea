"""What has happened to an item's code since a person last vouched for it."""

from forge_tui.core.errors import BadFile
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.git.history import literal, log
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.views.upkeep_views import Drift, DueItem
from forge_tui.index.fingerprints import matching, prints_in
from forge_tui.upkeep.reasons import moves_of

_COMMITS = 8


def drift(location: Location, item: DueItem) -> list[Drift]:
    """For each changed anchor of a due item: its code then and now, and the commits between."""
    git, verified = Git(location), item["verified"]
    base = _last_seen_at(git, item)
    # After a squash merge or in a shallow clone that commit is not here, and the date must do.
    since = verified["at"] if verified and verified["at"] and not base else None
    span = f"{base}..HEAD" if base else "HEAD"
    moves, found = moves_of(item), list[Drift]()
    for entry in (entry for entry in item["reasons"] if entry["kind"] in ("changed", "missing", "source")):
        anchor = entry.get("anchor") or item["source"] or ""
        was, _, symbol = anchor.partition("::")
        path = moves.get(was, was)
        commits = log(git, span, paths=[f":(glob){name}" for name in {was, path}], limit=_COMMITS, since=since)
        then = git.files_at(base, was).get(was) if base else None
        found.append(
            {
                "anchor": anchor,
                "then": _code(was, then, symbol) if then is not None else None,
                "now": _code(path, _read(location, path), symbol),
                "commits": [
                    {"commit": c.short, "at": c.day, "author": c.author, "subject": c.subject} for c in commits
                ],
            }
        )
    return mask_values(found)


def _last_seen_at(git: Git, item: DueItem) -> str | None:
    if verified := item["verified"]:
        return git.commit_of(verified["commit"]) if verified["commit"] else None
    # An import with no anchors: its document was last seen when the item was last written.
    return next((commit.hash for commit in log(git, paths=[literal(item["path"])], limit=1)), None)


def _read(location: Location, path: str) -> bytes:
    file = location.inside(path)
    try:
        return read_limited(file, path) if file else b""
    except BadFile:
        return b""


def _code(path: str, data: bytes, symbol: str) -> str:
    if b"\0" in data:
        return "(not text)"
    lines = data.decode("utf-8", "replace").replace("\r\n", "\n").split("\n")
    parts = matching(prints_in(path, data), symbol)
    return "\n".join(line for _, first, last in parts for line in lines[first - 1 if symbol else 0 : last])
