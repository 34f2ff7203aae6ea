"""Pairs of items that are about one thing, and so are worth judging. Words cannot tell whether they disagree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from math import log, sqrt

from forge_tui.core.format.text import one_line
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.conflict_views import Suspect, SuspectSide
from forge_tui.gates.conflicts.passages import clashing_passages
from forge_tui.gates.likeness.statements import Statement
from forge_tui.index.terms import terms, words

LISTED = 20
_FLOOR = 0.12
_KEPT_TERMS = 60
_PER_TERM = 40
"""Of the items that share a term, only those in which it weighs most are paired by it. So the work stays linear."""
_PER_ITEM = 3
"""A family of like records must not fill the list."""
_TITLE, _SUMMARY, _ANCHOR = 3.0, 1.5, 1.5
_MAX_TEXT = 30_000
Profile = dict[str, float]
"""An item's telling terms, as a vector of length one."""


def suspects(statements: Sequence[Statement], is_open_question: Callable[[Item, Item], bool]) -> list[Suspect]:
    """The likeliest first. In a pair, A comes before B in `statements`."""
    profiles = _profiles([statement.item for statement in statements])
    found, listed = list[Suspect](), Counter[int]()
    for score, earlier, later in sorted(_alike(profiles), key=lambda pair: (-pair[0], pair[1:])):
        old, new = statements[earlier], statements[later]
        if max(listed[earlier], listed[later]) >= _PER_ITEM or not is_open_question(old.item, new.item):
            continue
        listed.update((earlier, later))
        old_says, new_says = clashing_passages(old, new)
        sides = {"A": _side(old.item, old_says), "B": _side(new.item, new_says)}
        shared = _shared_words(old.item, profiles[earlier], profiles[later])
        found.append({"score": round(score, 2), "shared": shared, "sides": sides})
        if len(found) == LISTED:
            break
    return found


def _weights(item: Item) -> Profile:
    meta = item.meta
    weights = {term: 1 + log(count) for term, count in Counter(terms(item.body[:_MAX_TEXT])).items()}
    marked = (
        (terms(meta.title or meta.summary), _TITLE),
        (terms(meta.summary), _SUMMARY),
        ([f"@{anchor}" for anchor in (*meta.related_files, *meta.symbols)], _ANCHOR),
    )
    for found, weight in marked:
        for term in dict.fromkeys(found):
            weights[term] = weights.get(term, 0) + weight
    return weights


def _profiles(items: list[Item]) -> list[Profile]:
    weighed = [_weights(item) for item in items]
    holders = Counter(term for weights in weighed for term in weights)
    profiles = []
    for weights in weighed:
        telling = ((weight * log((len(items) + 2) / holders[term]), term) for term, weight in weights.items())
        kept = nlargest(_KEPT_TERMS, telling)
        length = sqrt(sum(weight**2 for weight, _ in kept))
        profiles.append({term: weight / length for weight, term in kept})
    return profiles


def _alike(profiles: list[Profile]) -> Iterator[tuple[float, int, int]]:
    holders: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for number, profile in enumerate(profiles):
        for term, weight in profile.items():
            holders[term].append((weight, number))
    strongest = {term: nlargest(_PER_TERM, held) for term, held in holders.items()}
    pairs = set[tuple[int, int]]()
    for number, profile in enumerate(profiles):
        rough: dict[int, float] = defaultdict(float)
        for term, weight in profile.items():
            for theirs, other in strongest[term]:
                rough[other] += weight * theirs
        rough.pop(number, None)
        pairs.update((min(number, n), max(number, n)) for n in nlargest(_PER_ITEM * 3, rough, key=rough.__getitem__))
    for earlier, later in pairs:
        score = sum(weight * profiles[later].get(term, 0) for term, weight in profiles[earlier].items())
        if score >= _FLOOR:
            yield score, earlier, later


def _shared_words(item: Item, ours: Profile, theirs: Profile) -> list[str]:
    """What ties two items most, as the first one spells it."""
    spelled: dict[str, str] = {}
    for word in words(f"{item.title} {item.meta.summary} {item.body[:_MAX_TEXT]}"):
        for term in terms(word):
            spelled.setdefault(term, word)
    shared = sorted(ours.keys() & theirs.keys(), key=lambda term: (-ours[term] * theirs[term], term))
    return list(dict.fromkeys(one_line(spelled.get(term, term.removeprefix("@")), 60) for term in shared))[:5]


def _side(item: Item, claim: str) -> SuspectSide:
    return {
        "id": item.id,
        "path": item.path,
        "title": item.title,
        "source": item.meta.source.path if item.meta.source else None,
        "claim": one_line(claim, 400),
    }
