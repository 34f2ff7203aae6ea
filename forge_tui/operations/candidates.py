"""Candidates: filing them in the inbox, and accepting or rejecting them."""

from collections.abc import Sequence
from typing import Any

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.format.three_way import merge_fields
from forge_tui.core.layout import INBOX, KNOWLEDGE, REJECTED, STORE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, IN_FORCE, CandidateKind, Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.schema import Candidacy
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.pack_pins import take_update
from forge_tui.operations.transitions import Versions, confirmed, moved, replaced, require_complete

# Keys that the core keeps. No edit, import or deposit sets them.
BOOKKEEPING = ("confirmed", "verified", "revisions", "candidate", "rejected")
MANAGED = ("id", *BOOKKEEPING)
_CLEARED_ON_ACCEPT = ("confirmed", "verified", "candidate", "rejected")


def as_candidate(store: Snapshot, item: Item, kind: CandidateKind, base: Item | None = None, **facts: Any) -> Item:
    """A proposed item as a file of the inbox. With `base`, it is an update of that item, under an id of its own."""
    stamp = {"by": "import"} if kind == "import" and not base else store.stamp  # See `as_imported`.
    about: Json = {"kind": kind, **stamp, **{key: value for key, value in facts.items() if value}}
    fields: Json = {"candidate": about}
    if base:
        if kind == "import":
            about |= {"kind": "update", "relation": "import"}
        about |= {"target": base.id, "base": base.doc.with_fields(dict.fromkeys(BOOKKEEPING)).text}
        fields = dict.fromkeys(MANAGED) | fields | {"id": store.new_id(ROLES[item.role].letter)}
    candidate = item.with_fields(**fields)
    return candidate.moved_to(f"{STORE}/{INBOX}/{candidate.id}.md")


def as_imported(item: Item) -> Item:
    """With a step that says neither who nor when, so that two clones which import one document write the same file."""
    step = {"op": "import", "status": item.status, "why": f"from {item.meta.source.path}" if item.meta.source else ""}
    return item.with_fields(revisions=[*(item.doc.data.get("revisions") or []), step])


def merged_update(store: Snapshot, candidate: Item, target: Item) -> tuple[Item, list[str]]:
    """The target with a candidate's changes merged in three ways, and the parts that both have changed."""
    about = candidate.meta.candidate or Candidacy.model_validate({})
    base = Document.parse(about.base, candidate.path) if about.base else target.doc
    settled = MANAGED if about.is_import else (*MANAGED, "status")
    was, now, proposed = (
        {key: value for key, value in doc.data.items() if key not in settled}
        for doc in (base, target.doc, candidate.doc)
    )
    fields, clashes = merge_fields(was, now, proposed)
    fields |= {key: proposed.get(key) for key in clashes}
    body, is_clean = candidate.body, True
    if target.body != base.body:
        body, is_clean = store.git.merge_text(base.body, target.body, candidate.body)
    return target.with_fields(**fields).with_body(body), clashes if is_clean else [*clashes, "the body"]


def admit(store: Snapshot, change: Change, candidate: Item, why: str = "", status: Status | None = None) -> Item:
    """Add to `change` what accepting a candidate writes, and return the item that results."""
    about = candidate.meta.candidate or Candidacy.model_validate({})
    if about.pack:
        return take_update(store, change, candidate)
    is_import = about.is_import
    is_plain_import = is_import and not (why or about.why or about.task or about.target)
    why = (
        why
        or about.why
        or about.task
        or (f"from {candidate.meta.source.path}" if is_import and candidate.meta.source else "")
    )
    if about.target:
        target = store.item(about.target, (KNOWLEDGE,))
        if not is_import and target.status not in (*IN_FORCE, "draft", "proposed"):
            fix = "Reject the candidate, or bring the item back first."
            raise ForgeError(
                "moved", f"{target.id} is {target.status} by now, so {candidate.id} would be lost on it.", fix
            )
        item, clashes = merged_update(store, candidate, target)
        if clashes:
            raise ForgeError(
                "moved",
                f"{target.id} has changed since {candidate.id} was proposed, and both changed {', '.join(clashes)}.",
                f"Settle it with `forge-memory edit {candidate.id}`, or reject the candidate.",
            )
        item = store.revised(item, about.relation or "update", why, status=status or item.status)
    else:
        if store.is_taken(candidate.id, (KNOWLEDGE,)):
            raise ForgeError("duplicate_id", f"An item has the id {candidate.id} already.", "Reject this candidate.")
        fields = dict.fromkeys(_CLEARED_ON_ACCEPT) | {"status": status or (candidate.status if is_import else "active")}
        item = (
            as_imported(candidate.with_fields(**fields))
            if is_plain_import
            else store.revised(candidate, "import" if is_import else "accept", why, **fields)
        )
        item = item.moved_to(candidate.home)
    if item.status in IN_FORCE:
        item = store.verified(require_complete(item))
    if is_plain_import and item.meta.verified:
        item = item.with_fields(verified=item.meta.verified.model_dump(include={"algorithm", "anchors"}))
    if is_import:
        change.imported.add(item.path)
    for old_id in () if is_import or about.target else item.meta.supersedes:
        if store.is_taken(old_id, (KNOWLEDGE,)) and (old := store.item(old_id, (KNOWLEDGE,))).status in IN_FORCE:
            if old.meta.confirmed and change.op != "resolve":
                fix = (
                    f"Remove `supersedes` from it, accept it, and then run `forge-memory supersede {old.id} {item.id}`."
                )
                raise ForgeError("confirmed", f"{item.id} would replace {old.id}, which has been confirmed since.", fix)
            old, item = replaced(store, old, item, why)
            change.put(old).warn(NoticeKind.SIDE_EFFECT, f"{item.id} supersedes {old.id} {old.title}.")
    if store.read(candidate.path) is not None:
        change.delete(candidate)
    change.put(item)
    if about.target:  # A later candidate of the same batch may update it too.
        store.assume(Change(change.op).put(item))
    return item


def accept(
    store: Snapshot, refs: Sequence[str], why: str = "", versions: Versions = None, confirm: bool = False
) -> Change:
    """Make candidates, drafts and proposals part of the store. With `confirm`, also stand behind the constraints."""
    batch, accepted = Change("accept"), []
    for found in (offered := store.items(refs, versions)):
        item = (
            admit(store, batch, found, why)
            if found.area == INBOX
            else store.verified(require_complete(moved(store, found, "accept", why)))
        )
        accepted.append(confirmed(store, item) if confirm and item.role == "constraint" else item)
    change = change_of("accept", list({item.path: item for item in accepted}.values()), why)
    kept = {path: data for path, data in change.writes.items() if area_of(path) != INBOX}  # Not a pack's update.
    change.writes, change.imported = batch.writes | kept, batch.imported
    change.warnings += batch.warnings + unconfirmed_warning(accepted)
    for sentence in filter(None, (decided_elsewhere(store, item) for item in offered)):
        change.warn(NoticeKind.CONFLICT, sentence)
    return change


def decided_elsewhere(store: Snapshot, item: Item) -> str:
    """A candidate that is a file of this branch stays in its inbox until the deciding branch is merged."""
    branch = store.waiting.decided_on.get(item.id) if item.area == INBOX and not item.meta.source else None
    return f"{item.id} has been decided on {branch}, and a second decision may clash in the merge." if branch else ""


def unconfirmed_warning(items: Sequence[Item]) -> list[Notice]:
    waiting = [item.id for item in items if item.withheld in AWAITS_CONFIRMATION]
    names = ", ".join(waiting[:3]) + (f" and {len(waiting) - 3} more" if len(waiting) > 3 else "")
    sentence = f"Recall withholds a constraint until a person confirms it: {names}."
    return [Notice(NoticeKind.UNCONFIRMED, sentence, waiting)] if waiting else []


def reject(store: Snapshot, refs: Sequence[str], why: str, versions: Versions = None) -> Change:
    """Turn candidates down, and remember why, so that they are not proposed again."""
    if not why.strip():
        raise ForgeError(
            "no_reason", "A rejection needs a reason.", "Say why: it is shown to whoever proposes it again."
        )
    candidates = store.items(refs, versions)
    if item := next((item for item in candidates if item.area != INBOX), None):
        raise ForgeError("not_a_candidate", f"{item.id} is not in the inbox.", "Archive it instead.")
    return change_of("reject", [rejected(store, item, why) for item in candidates], why).delete(*candidates)


def _without_its_copy(item: Item) -> Item:
    """The document has the text. The hashes in `source` are enough to know it again."""
    kept = ("id", "knowledge_role", "type", "title", "status", "source", "imported", "rejected")
    fields = {key: item.doc.data.get(key) for key in kept} | {"summary": item.title}
    about = {key: value for key, value in item.doc.data["candidate"].items() if key in ("kind", "relation", "target")}
    return Item.build(item.path, fields | {"candidate": about}, "")


def rejected(store: Snapshot, candidate: Item, why: str) -> Item:
    turned_down = candidate.with_fields(rejected=store.stamp | {"why": one_line(why)})
    if (about := candidate.meta.candidate) and about.is_import and candidate.meta.source:
        turned_down = _without_its_copy(turned_down)
    return turned_down.moved_to(f"{STORE}/{REJECTED}/{candidate.id}.md")
