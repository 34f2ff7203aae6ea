"""Operations by which a person writes items."""

from collections.abc import Sequence

from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.markdown import plain, refuse_merge_markers, sections
from forge_tui.core.format.secrets import mask_secrets, refuse_secrets
from forge_tui.core.format.text import encodable, plural
from forge_tui.core.format.yaml_text import TypedTextHandler, normal_key
from forge_tui.core.layout import INBOX, KNOWLEDGE, STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, MOVES
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.roles import ROLES, skeleton
from forge_tui.core.model.views.write_views import Editable, Rebased
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.candidates import BOOKKEEPING, MANAGED, merged_update, unconfirmed_warning
from forge_tui.operations.transitions import Versions, require_complete


def template(role: str, scope: str = "project", files: Sequence[str] = ()) -> str:
    """What a person is given to fill in."""
    given = TypedTextHandler().export({"scope": scope, "related_files": list(files)})
    return f"---\nsummary: \n{given}evidence: []\ninvalid_when: \n---\n{skeleton(role)}"


def new(store: Snapshot, role: str, text: str, name: str, accept: bool | None = False, why: str = "") -> Change:
    """Add an item. It is a draft unless its text or `accept` says otherwise; None accepts it if it is complete."""
    refuse_secrets(text, name)
    doc = Document.parse(text, name)
    heading = next((plain(section.title) for section in sections(doc.body) if section.level == 1), None)
    typed = {key: value for key, value in doc.data.items() if value}
    lead = {
        "id": store.new_id(ROLES[role].letter),
        "knowledge_role": role,
        "type": ROLES[role].type,
        "summary": heading,
    }
    Item.of(doc.with_fields({key: value for key, value in lead.items() if key not in typed}))  # Faults, by typed line.
    absent = {key: value for key, value in lead.items() if key not in doc.data and value}
    front = TypedTextHandler().export(absent) if absent else ""
    doc = doc.with_text(f"---\n{front}{doc.front}---\n{doc.body}").as_valid_yaml()
    item = Item.of(doc.with_fields({key: value for key, value in lead.items() if key not in typed}))
    if item.role != role:
        raise BadFile(name, 1, f"The text says {item.role}, not {role}.", "Make them agree.", "knowledge_role")
    if store.is_taken(item.id):
        raise ForgeError("duplicate_id", f"The id {item.id} is taken.", "Leave `id` out, and one is made for you.")
    status = "active" if accept or (accept is None and not item.missing_sections) else item.status
    item = item.with_fields(**dict.fromkeys(BOOKKEEPING), scope=doc.data.get("scope") or "project")
    item = store.revised(item, "new", why, status=status).moved_to(item.home)
    if status in IN_FORCE and item.missing_sections:
        lacks = ", ".join(item.missing_sections)
        raise ForgeError(
            "incomplete", f"{name} lacks {lacks}, so it cannot be {status}.", "Fill that in, or add a draft."
        )
    change = change_of("new", [store.verified(item)], why)
    change.subject = f"add {item.id} {item.title}"
    change.warnings += unconfirmed_warning([item])
    if status == "draft":
        change.warn(NoticeKind.NOT_RECALLED, f"{item.id} is a draft, which recall does not give until it is accepted.")
    return change


def editable_text(store: Snapshot, item: Item) -> str:
    """An item without the keys that the core keeps. An update is first merged with its target as that is now."""
    about = item.meta.candidate
    if item.area == INBOX and about and about.target:
        item = merged_update(store, item, store.item(about.target, (KNOWLEDGE,)))[0]
    return item.doc.with_fields(dict.fromkeys(BOOKKEEPING)).text


def editable(store: Snapshot, ref: str) -> Editable:
    item = store.item(ref)
    about = item.meta.candidate if item.area == INBOX else None
    target = store.item(about.target, (KNOWLEDGE,)) if about and about.target else None
    text = editable_text(store, item)
    return {
        "id": item.id,
        "path": item.path,
        "version": _version_seen(store, item),
        "text": mask_secrets(text),
        "compared": _for_comparing(editable_text(store, target), text, bool(about.verdicts))
        if about and target
        else None,
    }


def _version_seen(store: Snapshot, item: Item) -> str:
    """An update is shown merged with its target, so what was seen depends on both."""
    about = item.meta.candidate if item.area == INBOX else None
    return item.version + (store.item(about.target, (KNOWLEDGE,)).version if about and about.target else "")


def _for_comparing(old_text: str, new_text: str, was_gated: bool) -> list[str]:
    """Without `source`, whose hashes tell a reviewer nothing, or evidence that the gate has added and shows itself."""
    old, new = (Item.of(Document.parse(text, "The text")) for text in (old_text, new_text))
    only_added = was_gated and old.body != new.body and set(old.meta.evidence) <= set(new.meta.evidence)
    hidden = dict.fromkeys(["source", "evidence"] if only_added else ["source"])
    return [mask_secrets(item.doc.with_fields(hidden).text) for item in (old, new)]


def edit(
    store: Snapshot,
    ref: str,
    text: str | None = None,
    settings: dict[str, str] | None = None,
    why: str = "",
    version: str | None = None,
    name: str = "The text",
) -> Change:
    """Replace an item's text, or set some of its keys, or both."""
    old = store.item(ref)
    if version and version != _version_seen(store, old):
        raise ForgeError("changed", f"{old.id} has changed since you saw it.", "Look at it again, then retry.")
    if text is not None and not text.strip():
        raise ForgeError("empty", f"{name} is empty, so {old.id} is left as it is.", "Archive the item to put it away.")
    if text is not None:
        refuse_secrets(text, name)
    item = old if text is None else _retyped(store, old, text, name)
    item = item.with_fields(**_typed_values(settings or {}))
    if item.doc.text == old.doc.text or (text == editable_text(store, old) and not settings and old.area == KNOWLEDGE):
        return Change("edit", f"no change to {old.id}", [old.id])
    if old.area == KNOWLEDGE:
        _require_same_status(old, item)
        if item.status in IN_FORCE and not old.missing_sections:
            require_complete(item)
        item = store.revised(item, "edit", why)
        if item.role != old.role:
            item = item.moved_to(f"{STORE}/{KNOWLEDGE}/{item.role}/{item.path.rpartition('/')[2]}")
    elif (about := old.meta.candidate) and about.kind == "create" and not old.meta.source:
        item = item.with_fields(candidate=old.doc.data["candidate"] | {"edited_by": store.actor})
    change = change_of("edit", [item], why)
    if item.path != old.path:
        change.delete(old)
    for key in ("supersedes", "superseded_by", "depends_on"):
        added = [other for other in getattr(item.meta, key) if other not in getattr(old.meta, key)]
        for other in added:
            if not store.is_taken(other):
                change.warn(NoticeKind.NOT_FOUND, f"{key}: no item has the id {other}.")
    if old.confirmation == "confirmed":
        change.warnings += unconfirmed_warning([item])
    return change


def set_keys(store: Snapshot, refs: Sequence[str], settings: dict[str, str], versions: Versions = None) -> Change:
    """The same edit to several items, as one change."""
    items = store.items(refs, versions)
    change = Change(
        "edit", f"set {', '.join(settings)} on {items[0].id if len(items) == 1 else plural(len(items), 'item')}"
    )
    for item in items:
        change.absorb(edit(store, item.path, settings=settings))
    return change


def _retyped(store: Snapshot, old: Item, text: str, name: str) -> Item:
    refuse_merge_markers(text, name)
    typed = Document.parse(text, name)
    if not typed.opening:
        return old.with_body(typed.body)
    standing = ("id", "knowledge_role", "status", "source")
    left_out = {key: old.doc.data.get(key) for key in standing if not typed.data.get(key)}
    Item.of(typed.with_fields(left_out))  # Faults, by typed line.
    kept: Json = left_out | {key: old.doc.data.get(key) for key in MANAGED}
    about = old.meta.candidate
    if typed.data.get("id") not in (None, old.id, about and about.target):
        raise BadFile(name, typed.line_of("id"), "An id never changes.", f"Put {old.id} back.", "id")
    if about and about.target:  # The person saw the target as it is now, so that is what this text started from.
        kept["candidate"] = kept["candidate"] | {"base": editable_text(store, store.item(about.target, (KNOWLEDGE,)))}
    return Item.of(old.doc.with_text(text).as_valid_yaml().with_fields(kept))


def _typed_values(settings: dict[str, str]) -> Json:
    """`--set` values: a [list] or a {mapping} is YAML, nothing removes the key, and the rest is text."""
    values: Json = {}
    for typed_key, typed_value in settings.items():
        key = {"role": "knowledge_role"}.get(normal_key(typed_key), normal_key(typed_key))
        if key in MANAGED or not key.replace("_", "").isalnum():
            raise ForgeError("managed_key", f"`{typed_key}` cannot be set by an edit.", "Set another key.")
        value = encodable(typed_value)
        refuse_secrets(value, f"--set {key}")
        is_yaml = value[:1] + value[-1:] in ("[]", "{}") and key not in ("summary", "title")
        values[key] = TypedTextHandler(f"--set {key}").load(f"{key}: {value}")[key] if is_yaml else value or None
        if key in ("index", "private") and value.lower() in ("true", "false"):
            values[key] = value.lower() == "true"
    return values


def _require_same_status(old: Item, new: Item) -> None:
    if new.status != old.status:
        moves = [name for name, move in MOVES.items() if move.target == new.status and old.status in move.sources]
        fix = (
            f"Use `forge-memory {moves[0]} {old.id}`." if moves else f"No step leads from {old.status} to {new.status}."
        )
        raise ForgeError("illegal_transition", f"An edit cannot change the status of {old.id}.", fix)


def rebased(store: Snapshot, ref: str, started_from: str, typed: str) -> Rebased:
    """For an edit that was overtaken: the typed text, merged with the item as it is now."""
    now = editable(store, ref)
    text, clean = store.git.merge_text(started_from, now["text"], typed)
    return {**now, "merged": text, "clean": clean}
