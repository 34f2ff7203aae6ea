"""Operations on the store as a whole: creating it, undoing, and committing what waits."""

from collections.abc import Callable

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.layout import CONFIG, STORE, is_record
from forge_tui.core.model.config import default_config
from forge_tui.core.model.item import Item
from forge_tui.core.model.journal_entry import content_hash
from forge_tui.core.model.roles import ROLES, skeleton
from forge_tui.core.store.change import Change
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.journal import Journal
from forge_tui.core.store.snapshot import Snapshot

_SKELETONS = {
    "navigation": "Where to start reading this project",
    "model": "How the parts of this project fit together",
    "runbook": "A procedure that is easy to get wrong",
    "diagnosis": "A failure that keeps coming back",
    "rationale": "A decision that newcomers ask about",
    "constraint": "A rule that must never be broken",
}


def init(store: Snapshot, prefill: Callable[[Snapshot], dict[str, str]] = lambda store: {}) -> Change:
    """`prefill` gives the text that some roles' skeletons start with."""
    if store.read(CONFIG) is not None:
        return Change("init", "the store exists already")
    change = Change("init", "start the knowledge store")
    change.writes[CONFIG] = default_config(store.location.root.name).encode()
    bodies = {} if store.location.has_store else prefill(store)
    for role in () if store.location.has_store else ROLES.values():
        fields = {"id": store.new_id(role.letter), "knowledge_role": role.name, "type": role.type}
        fields |= {"summary": _SKELETONS[role.name], "scope": "project", "status": "draft"}
        item = Item.build("skeleton", fields, bodies.get(role.name) or skeleton(role.name))
        change.put(item.moved_to(item.home)).ids.append(item.id)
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
        if content_hash(store.read_on_disk(path)) != after:
            raise ForgeError(
                "changed",
                f'Cannot undo "{entry.subject}": {path} has changed since.',
                "Change it by hand, or pass over this step with `forge-memory undo --skip`.",
            )
    return Change("undo", f"undo {entry.subject}", entry.ids, writes=journal.before(entry, folder), undoes=entry.id)


def commit_waiting(store: Snapshot, why: str = "") -> Change:
    """Validate and commit whatever differs from HEAD in the store, hand edits too."""
    paths = [path for path in store.git.status(STORE) if is_record(path.rpartition("/")[2]) or "/." not in path]
    records = [check_file(path, data) for path in paths if (data := store.read_on_disk(path)) is not None]
    ids = [record.meta.id for record in records if record and hasattr(record.meta, "id")]
    subject = f"commit {plural(len(paths), 'waiting file')}" if paths else "nothing waits to be committed"
    return Change("commit", subject, ids, why, details=paths, adopts=paths)
