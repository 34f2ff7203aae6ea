"""What has happened to an item's code since a person last vouched for it."""

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import Location, read_limited
from forge_tui.index.fingerprints import matching, prints_in

_COMMITS = 8


def drift(location: Location, item: Json) -> list[Json]:
    """For each changed anchor of a due item: its code then and now, and the commits between."""
    git, verified = Git(location), item["verified"] or {}
    base = git.commit_of(verified["commit"]) if verified.get("commit") else None
    if not verified:  # An import with no anchors: its document was last seen when the item was last written.
        base = git.attempt("rev-list", "-1", "HEAD", "--", f":(literal){item['path']}").text or None
    moves = {entry["anchor"]: entry["to"] for entry in item["reasons"] if entry["kind"] == "moved"}
    found = []
    for entry in (entry for entry in item["reasons"] if entry["kind"] in ("changed", "missing", "source")):
        anchor = entry.get("anchor") or item["source"]
        was, _, symbol = anchor.partition("::")
        path = moves.get(was, was)
        since = [f"{base}..HEAD"] if base else [f"--since={verified['at']}"] if verified.get("at") else []
        flags = (f"-{_COMMITS}", "--no-show-signature", "--format=%h%x00%as%x00%an%x00%s", *since)
        log = git.attempt("log", *flags, "--", *(f":(glob){name}" for name in {was, path})).text
        # After a squash merge or in a shallow clone, that commit is not here.
        then = git.files_at(base, was).get(was) if base else None
        found.append(
            {
                "anchor": anchor,
                "then": _code(was, then, symbol) if then is not None else None,
                "now": _code(path, _read(location, path), symbol),
                "commits": [
                    dict(zip(("commit", "at", "author", "subject"), line.split("\0"), strict=False))
                    for line in log.split("\n")
                    if line
                ],
            }
        )
    return list(mask_values(found))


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
    return "\n".join(
        line
        for _, first, last in matching(prints_in(path, data), symbol)
        for line in lines[0 if not symbol else first - 1 : last]
    )
