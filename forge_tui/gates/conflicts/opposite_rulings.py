"""Two clones have ruled on one conflict. Keeping one's ruling takes back what the other's did to the items."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.layout import DECIDED, ITEM_AREAS, KNOWLEDGE, PACKS, STORE, area_of, is_record
from forge_tui.core.model.item import Item
from forge_tui.core.model.records import Conflict
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.store.steps_beside import folder_of, set_apart, step_files, with_all_steps, with_steps

_KEYS_SET_BY = {
    "supersede": ("status", "superseded_by"),
    "replace": ("supersedes",),
    "resolve": ("applies_when",),
    "confirm": ("confirmed",),
}
"""By the step that a ruling leaves in an item. Any other step has changed its text."""
Merged = Callable[[str], bytes | None]
"""For a path, both sides' changes together, with the kept side's where they clash."""


class _Side:
    """The store as one of the two commits has it."""

    def __init__(self, store: Snapshot, commit: str, conflict: Conflict) -> None:
        self.commit, self.files = commit, store.git.files_at(commit, STORE)
        self.docs: dict[str, Document] = {}
        self.mark = f"({conflict.meta.id})"  # A ruling adds it to the reason of each step.
        words = [word.encode() for word in (self.mark, *(side.id for side in conflict.meta.sides.values()))]
        for path, data in with_all_steps(self.files).items():
            is_item = area_of(path) in (*ITEM_AREAS, PACKS) and is_record(path.rpartition("/")[2])
            if is_item and any(word in data for word in words):
                with suppress(BadFile):
                    doc = Document.from_bytes(data, path)
                    self.docs[str(doc.data.get("id"))] = doc

    def path_of(self, item_id: str) -> str | None:
        if item_id in self.docs:
            return self.docs[item_id].name
        for path, data in self.files.items():
            if area_of(path) in (*ITEM_AREAS, PACKS) and item_id.encode() in data:
                with suppress(BadFile):
                    if Document.from_bytes(data, path).data.get("id") == item_id:
                        return path
        return None

    def ruled(self) -> dict[str, set[str]]:
        """The items that its ruling has changed, each with those steps."""
        found = {}
        for item_id, doc in self.docs.items():
            steps = [*(doc.data.get("revisions") or []), doc.data.get("rejected")]
            if ops := {str(s.get("op")) for s in steps if isinstance(s, dict) and self.mark in str(s.get("why"))}:
                found[item_id] = ops
        return found


def keep_ruling(store: Snapshot, change: Change, conflict: Conflict, commits: tuple[str, str], merged: Merged) -> None:
    """Add the items to `change`, and the effects to its details. `commits` has the kept side and then the other."""
    kept, dropped = (_Side(store, commit, conflict) for commit in commits)
    undone, stopped = dropped.ruled(), store.git.unmerged(STORE)
    for item_id in sorted(kept.ruled().keys() | undone.keys()):
        path, other = kept.path_of(item_id), dropped.path_of(item_id)
        ops = undone.get(item_id, set())
        if path and path == other and area_of(path) == KNOWLEDGE and ops <= _KEYS_SET_BY.keys():
            if not ops and path not in stopped:
                continue
            # Whatever else the other side did to it stays.
            own = Document.from_bytes(kept.files[path], path).data
            keys = {key: own.get(key) for op in ops for key in _KEYS_SET_BY[op]}
            doc = Document.from_bytes(merged(path) or kept.files[path], path).with_fields(keys)
            writes: dict[str, bytes | None] = {path: doc.to_bytes()}
        else:
            writes = {place: kept.files.get(place) for place in _places(store, item_id, path, other)}
            _require_no_edit(store, list(writes))
            if path and other and area_of(path) == area_of(other) == KNOWLEDGE and ops:
                change.details.append(f"The other side's text of {item_id} stays only in {dropped.commit[:7]}.")
        if path and area_of(path) == KNOWLEDGE:
            writes |= _with_step(store, path, writes[path] or b"", dropped.docs[item_id], conflict) if ops else {}
            state = f"is {Item.of(Document.from_bytes(writes[path] or b'', path)).status}"
        else:
            writes |= {step: kept.files.get(step) for step in _steps_of(store, item_id, dropped)}
            state = f"is in {area_of(path)}/" if path else "is not in the store"
        change.writes |= {p: data for p, data in writes.items() if store.read_on_disk(p) or data or p in stopped}
        change.ids.append(item_id)
        change.details.append(f"{item_id} {state}, as that side left it.")


def _places(store: Snapshot, item_id: str, *paths: str | None) -> Iterator[str]:
    """Also where it waited before either side ruled."""
    yield from filter(None, paths)
    if item_id.replace("-", "").isalnum():
        yield f"{STORE}/{DECIDED}/{item_id}"
        yield from (path for path in store.git.unmerged(STORE) if path.endswith(f"/{item_id}.md"))


def _steps_of(store: Snapshot, item_id: str, side: _Side) -> list[str]:
    return [path for path in side.files if path.startswith(f"{folder_of(item_id)}/") and store.read_on_disk(path)]


def _require_no_edit(store: Snapshot, paths: list[str]) -> None:
    for path, letters in store.git.status(*paths).items():
        if letters[1] in "M?":
            fix = "Put your edit somewhere safe, take it out of the file, and settle again."
            raise ForgeError("unmerged", f"{path} has an edit that is not staged, and it would be lost.", fix)


def _with_step(store: Snapshot, path: str, data: bytes, other: Document, conflict: Conflict) -> dict[str, bytes]:
    """History only grows: the dropped ruling's step stays in it, and a later one says what holds."""

    def steps(item_id: str) -> dict[str, bytes | None]:
        return {step: store.location.read_stored(step) for step in step_files(store.location, item_id)}

    before = Item.of(Document.from_bytes(with_steps(path, data, steps), path))
    own = before.doc.data.get("revisions") or []
    both = before.with_fields(
        revisions=[*own, *(step for step in other.data.get("revisions") or [] if step not in own)]
    )
    after = store.revised(both, "settle", f"of two rulings on {conflict.meta.id}, one was kept")
    return set_apart(Document.from_bytes(data, path), before.doc, after.doc)
