"""The answers that wait: what each would change, and accepting them."""

from collections.abc import Callable, Sequence

from forge_tui.chores.chore import mark_of
from forge_tui.chores.rechecks import code_mark
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.markdown import substance
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import digest, plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.chore_marks import CARD, CARD_OR_VERDICT, VERDICTS, chore_in
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.schema import Candidacy
from forge_tui.core.model.views.chore_views import BatchRow, ChoreBatch, Difference
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.raising import dismiss_pair, raise_conflict
from forge_tui.operations.candidates import accept
from forge_tui.operations.transitions import Versions, move, review, supersede

DROPPED = "Dropped from a batch of chores"
_SHOWN = ("summary", "cues", "knowledge_role", "scope", "related_files", "symbols")
_Effect = Callable[[Snapshot, str, str, str], Change]
"""From the store, the item, the other item of a pair, and the reason."""
_EFFECTS: dict[str, tuple[str, _Effect]] = {
    "not worth keeping": ("archived", lambda store, item, _, why: move(store, "archive", [item], why)),
    "holds": ("still true", lambda store, item, _, why: review(store, [item], why)),
    "outdated": ("flagged as out of date", lambda store, item, _, why: move(store, "flag", [item], why)),
    "duplicate": ("superseded by {other}", supersede),
    "disputed": ("in conflict with {other}", raise_conflict),
    "unrelated": ("no conflict with {other}", dismiss_pair),
}
_RETIRING = ("not worth keeping", "duplicate")


def waiting_batch(store: Snapshot) -> ChoreBatch:
    found = ((item, item.meta.candidate) for item in store.all(Item, INBOX))
    return {"items": mask_values([_row(store, item, about) for item, about in found if about and chore_in(about.task)])}


def _row(store: Snapshot, item: Item, about: Candidacy) -> BatchRow:
    base = Item.of(Document.parse(about.base, item.path)) if about.base else None
    differences: list[Difference] = []
    if about.relation in VERDICTS:
        after = _EFFECTS[about.relation][0].format(other=_named(store, next(iter(about.judged), "")))
        differences.append({"key": "verdict", "before": item.meta.summary, "after": f"{after}: {about.why}"})
    else:
        for key in _SHOWN:
            if (before := _text(base, key)) != (after := _text(item, key)):
                differences.append({"key": key.removeprefix("knowledge_"), "before": before, "after": after})
        if not base or base.body != item.body:
            differences.append({"key": "text", "before": base.body.strip() if base else "", "after": item.body.strip()})
    return {
        "path": item.path,
        "version": item.version,
        "about": about.target or item.id,
        "title": base.title if base else item.title,
        "flags": [*about.flags, *filter(None, [why_overtaken(store, item, about)])],
        "differences": differences,
    }


def _named(store: Snapshot, item_id: str) -> str:
    is_there = item_id and store.is_taken(item_id, (KNOWLEDGE,))
    return f"{item_id} ({store.item(item_id, (KNOWLEDGE,)).title})" if is_there else item_id


def _text(item: Item | None, key: str) -> str:
    value = getattr(item.meta, key) if item else ""
    return "; ".join(value) if isinstance(value, list) else str(value)


def accept_with_answers(store: Snapshot, refs: Sequence[str], why: str, versions: Versions, confirm: bool) -> Change:
    """`accept`, for candidates among which may be cards and verdicts."""
    offered = store.items(refs, versions)
    answers = [(item, about) for item in offered if (about := item.meta.candidate) and about.target]
    verdicts = [(item, about) for item, about in answers if about.relation in VERDICTS]
    carded = [store.item(about.target or "", (KNOWLEDGE,)) for _, about in answers if about.relation == CARD]
    if not verdicts and not carded:
        return accept(store, refs, why, versions, confirm)
    for candidate, about in verdicts:
        _require_current(store, candidate, about)
    unsure = [why for item, about in answers if about.relation == CARD and (why := why_overtaken(store, item, about))]
    others = [item.path for item in offered if item.path not in {candidate.path for candidate, _ in verdicts}]
    change = accept(store, others, why, None, confirm)
    written = {item.path: item for item in change.items()}
    for before in carded:
        change.put(_carded(before, written[before.path]))
    for why_unsure in unsure:
        change.warn(NoticeKind.CONFLICT, f"{why_unsure} See that the card is still true.")
    store.assume(change)
    # What retires an item comes last, since another verdict may be about that item too.
    for candidate, about in sorted(verdicts, key=lambda entry: entry[1].relation in _RETIRING):
        step = _carried_out(store, about, why).delete(candidate)
        store.assume(step)
        change.absorb(step)
    count = sum(bool(item.meta.candidate and chore_in(item.meta.candidate.task)) for item in offered)
    besides = f" and {plural(len(offered) - count, 'other candidate')}" if count < len(offered) else ""
    change.subject = f"accept {plural(count, 'answer')} to chores{besides}"
    return change


def _require_current(store: Snapshot, candidate: Item, about: Candidacy) -> None:
    target, fix = store.item(about.target or "", (KNOWLEDGE,)), f"Reject {candidate.id}, or drop it from the batch."
    if about.relation in _RETIRING and target.confirmation == "confirmed":
        raise ForgeError("confirmed", f"{candidate.id} would retire {target.id}, which has been confirmed since.", fix)
    if about.relation == "holds" and about.verdicts.get("code") != code_mark(store, target):
        raise ForgeError("moved", f"The code of {target.id} has changed since {candidate.id} judged it.", fix)
    if why := why_overtaken(store, candidate, about):
        raise ForgeError("moved", why, fix)


def why_overtaken(store: Snapshot, candidate: Item, about: Candidacy) -> str:
    """Which item's text has changed since the answer was given, if any."""
    seen = {about.target or "": digest(f"{about.target} {substance(candidate.body)}")}
    if "other" in about.verdicts:
        seen[next(iter(about.judged), "")] = about.verdicts["other"]
    for item_id, mark in seen.items() if about.relation in CARD_OR_VERDICT else ():
        if store.is_taken(item_id, (KNOWLEDGE,)) and digest(mark_of(store.item(item_id, (KNOWLEDGE,)))) != mark:
            return f"{item_id} has changed since {candidate.id} judged it."
    return ""


def still_current(store: Snapshot, refs: Sequence[str], versions: Versions) -> tuple[list[str], list[str]]:
    """The candidates that can be accepted, and why each other one cannot: one must not hold up a batch."""
    current, reasons = [], []
    for item in store.items(refs, versions):
        try:
            if (about := item.meta.candidate) and about.relation in VERDICTS:
                _require_current(store, item, about)
            current.append(item.path)
        except ForgeError as error:
            reasons.append(f"{error.message} It still waits.")
    return current, reasons


def _carded(before: Item, after: Item) -> Item:
    """A card vouches for no code: what was due stays due."""
    if before.confirmation == "confirmed" and after.confirmation != "confirmed":
        fix = "Reject that card, or drop it from the batch."
        raise ForgeError("confirmed", f"A card would reword {before.id}, which has been confirmed since.", fix)
    was, now = before.meta.verified, after.meta.verified
    if not was or not now or was.algorithm != now.algorithm:
        return after
    return after.with_fields(verified=before.doc.data["verified"] | {"anchors": now.anchors | was.anchors})


def _carried_out(store: Snapshot, about: Candidacy, why: str) -> Change:
    item, other = store.item(about.target or "", (KNOWLEDGE,)), next(iter(about.judged), "")
    try:
        step = _EFFECTS[about.relation][1](store, item.path, other, why or about.why)
    except ForgeError as error:
        if error.code not in ("illegal_transition", "not_in_force", "already_raised"):
            raise
        step = Change("accept")  # Something else has settled it, which must not hold up the batch.
        step.warn(NoticeKind.CONFLICT, f"The verdict on {item.id} changes nothing. {error.message}")
    step.details = [f"{item.id} {about.relation}"]
    return step
