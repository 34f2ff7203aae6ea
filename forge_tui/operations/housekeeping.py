"""Operations on the store as a whole: creating it, undoing, and committing what waits."""

from collections.abc import Callable
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import plural
from forge_tui.core.format.toml_text import with_setting
from forge_tui.core.layout import CONFIG, KNOWLEDGE, STORE, area_of, is_record
from forge_tui.core.model.config import default_config
from forge_tui.core.model.item import Item
from forge_tui.core.model.journal_entry import content_hash
from forge_tui.core.model.lifecycle import ID_LISTS
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.roles import ROLES, SKELETON_SUMMARIES, skeleton
from forge_tui.core.model.waiting import ASIDE_REF, BASES
from forge_tui.core.store.aside import ours_aside
from forge_tui.core.store.change import Change
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.candidates import as_candidate

_LEFTOVERS = ("~", ".bak", ".orig", ".rej", ".swp", ".tmp")


def init(store: Snapshot, prefill: Callable[[Snapshot], dict[str, str]] = lambda store: {}) -> Change:
    """`prefill` gives the text that some roles' skeletons start with."""
    if store.read(CONFIG) is not None:
        return Change("init", "the store exists already")
    if store.head and store.git.blobs_at(store.head, CONFIG):
        fix = f"Run `git sparse-checkout add {STORE}`, or `git checkout HEAD -- {STORE}`."
        raise ForgeError("no_store", "This repository has a knowledge store, which is not checked out.", fix)
    change = Change("init", "start the knowledge store")
    change.writes[CONFIG] = default_config(store.location.root.name).encode()
    bodies = {} if store.location.has_store else prefill(store)
    for role in () if store.location.has_store else ROLES.values():
        fields = {"id": store.new_id(role.letter), "knowledge_role": role.name, "type": role.type}
        fields |= {"summary": SKELETON_SUMMARIES[role.name], "scope": "project", "status": "draft"}
        item = Item.build("skeleton", fields, bodies.get(role.name) or skeleton(role.name))
        change.put(item.moved_to(item.home)).ids.append(item.id)
    return change


def keep_agents_aside(store: Snapshot) -> Change:
    """The switch for a store whose agents commit on the branch."""
    store.location.require_store()
    change = Change("edit", "keep agents' writes aside")
    if store.config.deposit_place != "aside":
        change.writes[CONFIG] = with_setting(store.read(CONFIG) or b"", CONFIG, ("deposit", "place"), "aside")
    return change


def undo(store: Snapshot, skip: bool = False) -> Change:
    """Take back the latest change that a person made in this worktree, as a new change."""
    journal = Journal(store.location)
    entry, folder = next(journal.entries(), (None, None))
    if entry is None or folder is None:
        raise ForgeError(
            "nothing_to_undo", "There is nothing to undo in this worktree.", "`git revert` reaches further."
        )
    if skip:
        return Change("undo", f"left as it is: {entry.subject}", undoes=entry.id)
    for path, after in entry.after.items():
        if content_hash(store.location.read_written(path)) != after:
            raise ForgeError(
                "changed",
                f'Cannot undo "{entry.subject}": {path} has changed since.',
                "Change it by hand, or pass over this step with `forge-memory undo --skip`.",
            )
    change = Change("undo", f"undo {entry.subject}", entry.ids, writes=journal.before(entry, folder), undoes=entry.id)
    change.documents = [path for path in change.writes if not path.startswith(f"{STORE}/")]
    for path in change.writes.keys() - change.documents:
        store.read_on_disk(path)  # So that the guard knows what was seen.
    _require_unlinked(store, change)
    return change


def _require_unlinked(store: Snapshot, change: Change) -> None:
    """An item that others have come to point at is not taken away from under them."""
    ids = store.ids(KNOWLEDGE)
    restored = {Path(path).name for path, data in change.writes.items() if data and area_of(path) == KNOWLEDGE}
    leaving = {
        ids[p] for p, data in change.writes.items() if data is None and p in ids and Path(p).name not in restored
    }
    for item in store.all(Item, KNOWLEDGE) if leaving else ():
        linked = leaving.intersection(other for key in ID_LISTS for other in getattr(item.meta, key))
        if linked and item.path not in {*change.writes, *store.followed.files}:
            fix = "Remove that link first, or pass over this step with `forge-memory undo --skip`."
            raise ForgeError("changed", f"Cannot {change.subject}: {item.id} now points at {min(linked)}.", fix)


def uncommitted(store: Snapshot) -> dict[str, str]:
    """Git's status of each file of the store that differs from HEAD."""
    return {path: state for path, state in store.git.status(STORE).items() if _belongs(path)}


def commit_waiting(store: Snapshot, why: str = "") -> Change:
    """Validate and commit whatever differs from HEAD in the store, hand edits too."""
    paths = uncommitted(store)
    records = [check_file(path, data) for path in paths if (data := store.read_on_disk(path)) is not None]
    aside = {path: store.read(path) for path in ours_aside(store)}
    records += [check_file(path, data) for path, data in aside.items() if data]
    ids = [record.meta.id for record in records if record and hasattr(record.meta, "id")]
    names = sorted({*paths, *aside})
    subject = f"commit {plural(len(names), 'waiting file')}" if names else "nothing waits to be committed"
    adopts = [path for path in paths if path not in aside]
    change = Change("commit", subject, ids, why, details=names, writes=aside, adopts=adopts)
    if store.waiting.stuck and not names:
        change.subject = f"take up {plural(len(store.waiting.stuck), 'clashing edit')}"
    for path in store.waiting.stuck:
        _unstick(store, change, path)
    return change


def _unstick(store: Snapshot, change: Change, path: str) -> None:
    """An agent's clashing edit of an item becomes a candidate. Of any other record, the branch's version stands."""
    change.unsticks.append(path)
    versions = [store.waiting.as_read[name] for name in (BASES + path, path)]
    if area_of(path) != KNOWLEDGE or not all(versions):
        kept = f"git show {store.git.commit_of(ASIDE_REF)}:{path}"
        change.warn(NoticeKind.KEPT, f"{path} stays as this branch has it. `{kept}` shows the agent's version.")
        return
    base, edited = (Item.of(Document.from_bytes(data, path)) for data in versions)
    author = edited.meta.revisions[-1].by if edited.meta.revisions else ""
    candidate = as_candidate(store, edited, "update", base, by=author)
    change.put(candidate).ids.append(candidate.id)
    change.warn(NoticeKind.SIDE_EFFECT, f"An agent's edit of {base.id} now waits in the inbox as {candidate.id}.")


def _belongs(path: str) -> bool:
    """An editor's or a merge's leftover does not."""
    name = path.rpartition("/")[2]
    return is_record(name) or not ("/." in path or name.startswith("#") or name.endswith(_LEFTOVERS))
