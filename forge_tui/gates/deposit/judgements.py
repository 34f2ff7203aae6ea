"""What follows when a caller, a model or a person says how a new item relates to its neighbours."""

from collections.abc import Mapping, Sequence

from forge_tui.core.errors import Json
from forge_tui.core.layout import INBOX, KNOWLEDGE, REJECTED
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.passages import clashing_passages
from forge_tui.gates.conflicts.recording import is_standing
from forge_tui.gates.deposit.amending import amended, unsaid
from forge_tui.gates.deposit.answers import Answer, Same, in_conflict, update_of
from forge_tui.gates.likeness.nearest import standing_of
from forge_tui.gates.likeness.statements import Finding, Statement

_GRAVEST_FIRST: tuple[Judged, ...] = ("contradicts", "replaces", "same", "adds")
"""What tells no more than one item has nothing to add to another."""
_GROWING = ("evidence", "related_files", "symbols", "concepts", "cues", "triggers")
_PHRASES: dict[Judged, str] = {
    "contradicts": "contradicts",
    "replaces": "replaces",
    "adds": "adds to",
    "same": "says the same as",
}


def judged_items(store: Snapshot, judged: Mapping[str, Judged]) -> list[tuple[Item, Judged]]:
    return [(store.item(ref, (KNOWLEDGE, INBOX, REJECTED)), verdict) for ref, verdict in judged.items()]


def as_judged(
    store: Snapshot, item: Item, judged: list[tuple[Item, Judged]], may_drop: bool = True, may_replace: bool = False
) -> Answer:
    """The gravest verdict decides. Without `may_drop`, the item stays as it is and only carries the verdict.

    With `may_replace` it can still come to supersede another.
    """
    related = [(other, verdict) for other, verdict in judged if verdict != "unrelated"]
    if not related:
        return Answer(item, f"is unrelated to {', '.join(other.id for other, _ in judged)}")

    def precedence(pair: tuple[Item, Judged]) -> tuple[int, bool, bool]:
        return _GRAVEST_FIRST.index(pair[1]), not is_standing(store, pair[0]), pair[0].area != KNOWLEDGE

    other, verdict = min(related, key=precedence)
    holds = is_standing(store, other)
    is_accepted = _is_accepted(store, other)
    alike = [each for each, said in related if said == verdict and each is not other]
    if holds and (verdict == "contradicts" or (verdict == "replaces" and not is_accepted)):
        answer = in_conflict(item, other, claimed_clash(Statement(item), Statement(other)))
        more = f", and that it also {_PHRASES[verdict]} {', '.join(each.id for each in alike)}" if alike else ""
        return answer._replace(verdict=answer.verdict + more)
    if verdict == "replaces" and is_accepted and (may_drop or may_replace):
        return replacing(item, [other, *(each for each in alike if _is_accepted(store, each))], item.meta.supersedes)
    # What holds only under conditions of its own would lose them inside the other item.
    if verdict == "adds" and is_accepted and may_drop and item.meta.applies_when in ({}, other.meta.applies_when):
        return _supplement(store, other, item)
    if verdict == "same" and may_drop and (holds or other.area == REJECTED):
        raise Same(other)
    return Answer(item, f"{_PHRASES[verdict]} {other.id} ({standing_of(other)})", clean=False)


def _is_accepted(store: Snapshot, item: Item) -> bool:
    return is_standing(store, item) and item.area == KNOWLEDGE and not item.pack


def replacing(item: Item, replaced: list[Item], earlier: Sequence[str] = ()) -> Answer:
    if guarded := next((old for old in replaced if old.meta.confirmed), None):
        return in_conflict(item, guarded, Finding("constraint", 1, item.meta.summary, guarded.meta.summary))
    ids = list(dict.fromkeys([*earlier, *(old.id for old in replaced)]))
    return Answer(item.with_fields(supersedes=ids), f"replaces {', '.join(ids)}", clean=False)


def claimed_clash(new: Statement, old: Statement) -> Finding:
    """Nobody has said where they clash, so each side is quoted where it comes nearest to the other."""
    nearest = clashing_passages(old, new)[:1] if old.details else old.nearest_to(new, 1)
    theirs = next(iter(nearest), old.item.meta.summary)
    return Finding("claimed", 1, new.item.meta.summary, theirs)


def _supplement(store: Snapshot, target: Item, item: Item) -> Answer:
    known, summary = Statement(target), item.meta.summary
    fresh = unsaid(item.body, known)
    if not known.says(summary) and summary.rstrip(".") not in fresh:
        fresh = f"{summary}\n\n{fresh}".strip()
    if not fresh:
        raise Same(target)
    fields: Json = {key: found for key in _GROWING if (found := getattr(item.meta, key))}
    ends = list(dict.fromkeys(filter(None, [target.meta.invalid_when, item.meta.invalid_when])))
    fields |= {"invalid_when": "; or: ".join(ends)} if ends else {}
    answer = update_of(store, target, amended(target, fields, fresh, replace=False), "supplements", fresh)
    return answer._replace(clean=False)
