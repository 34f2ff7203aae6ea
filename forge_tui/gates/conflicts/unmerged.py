"""Files of the store at which a Git merge has stopped. They are shown and ruled on as conflicts are."""

from contextlib import suppress

from forge_tui.core.change import Change
from forge_tui.core.document import Document
from forge_tui.core.encoding import plain_text
from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.layout import STORE
from forge_tui.core.markdown import refuse_merge_markers
from forge_tui.core.merging import Merged, merge_records
from forge_tui.core.secrets import mask_values
from forge_tui.core.snapshot import Snapshot
from forge_tui.core.text import digest, one_line
from forge_tui.gates.conflicts.ruling import Ruling

_SIDES = {"A": "ours", "B": "theirs"}
_HIDDEN = dict.fromkeys(("revisions", "verified"))


class Unmerged:
    def __init__(self, store: Snapshot, path: str, blobs: dict[int, str]) -> None:
        self.store, self.path, self.version = store, path, digest(repr(sorted(blobs.items())))
        texts = dict(zip(blobs, (plain_text(data, path) for data in store.git.blobs(blobs.values())), strict=True))
        self.base, self.sides = texts.get(1, ""), {"A": texts.get(2), "B": texts.get(3)}

    def merged(self, side: str = "") -> Merged:
        ours, theirs = self.sides.values()
        if ours is None or theirs is None:
            return Merged((self.sides[side] if side else ours or theirs) or "", ["whether the file is there"])
        return merge_records(self.store.git, self.base, ours, theirs, _SIDES.get(side, ""))

    def view(self) -> Json:
        clashes, fields, sides = self.merged().clashes, dict[str, str](), {}
        for name, text in self.sides.items():
            shown = text or ""
            with suppress(BadFile):
                doc = Document.parse(shown, self.path)
                fields, shown = fields or doc.data, doc.with_fields(_HIDDEN).text if doc.opening else shown
            sides[name] = {"id": _SIDES[name], "text": shown, "is_there": text is not None}
        title = one_line(str(fields.get("title") or fields.get("summary") or fields.get("goal") or self.path), 200)
        about = {"id": self.path, "path": self.path, "kind": "git", "status": "open", "version": self.version}
        role = str(fields.get("knowledge_role") or "")
        return about | dict(mask_values({"title": title, "role": role, "clashes": clashes, "sides": sides}))


def unmerged(store: Snapshot) -> list[Unmerged]:
    found = []
    for path, blobs in store.git.unmerged(STORE).items():
        with suppress(BadFile):  # Not text, and so Git's own tools are the better ones.
            found.append(Unmerged(store, path, blobs))
    return found


def find_unmerged(store: Snapshot, path: str) -> Unmerged:
    if found := next((file for file in unmerged(store) if file.path == path), None):
        return found
    raise ForgeError("not_found", f"No merge has stopped at {path}.", "`forge-memory conflicts` lists those that have.")


def settle(store: Snapshot, path: str, ruling: Ruling, version: str | None) -> Change:
    """Whichever side is kept, the other's changes stay wherever they do not clash."""
    file, side = find_unmerged(store, path), {"ours": "A", "theirs": "B"}.get(ruling.keep.lower(), ruling.keep.upper())
    if version and version != file.version:
        raise ForgeError("changed", f"{path} has changed since you saw it.", "Look at it again.")
    if ruling.how == "defer" or (ruling.how == "keep" and side not in _SIDES):
        raise ForgeError("invalid", f"A merge waits for {path}.", "Keep A (ours) or B (theirs), keep both, or merge.")
    text, clashes = Merged(ruling.text, []) if ruling.how == "merge" else file.merged(side)
    if ruling.how == "both" and clashes:
        raise ForgeError("moved", f"Both sides changed {', '.join(clashes)}.", "Keep one side, or merge them by hand.")
    refuse_merge_markers(text, path)
    was = store.read(path)
    change = Change("settle", f"settle the merge of {path}")
    change.writes[path] = text.replace("\n", "\r\n" if was and b"\r\n" in was else "\n").encode() or None
    kept = f"For {', '.join(clashes)}, {_SIDES.get(side)} stands. The other changes of both sides are kept."
    change.report["effects"] = [
        "The file is removed." if not text else kept if clashes else "The changes of both sides are kept.",
        "It is staged. Once all are settled, finish the merge with Git.",
    ]
    return change
