"""How two claims relate.

Two sentences from one template ("retry webhooks 3 times", "retry mail 5 times") differ in their subject. A
contradiction has one subject, and differs in an amount, a yes or no, or the thing chosen.
"""

from typing import Final, NamedTuple

from rapidfuzz import fuzz

from forge_tui.core.model.views.deposit_views import Likeness
from forge_tui.gates.likeness import lexicon
from forge_tui.gates.likeness.claims import CHOICE, SUBJECT, Claim, weight, wording_of
from forge_tui.gates.likeness.quantities import amounts_differ

REPEAT: Final = "repeat"
UNRELATED: Final = "unrelated"
OPPOSITES: tuple[Likeness, ...] = ("number", "negation", "choice")

_SAME_PROBLEM = 0.3
"""The overlap of two texts' reasons from which they are taken to be about one thing."""
_RELATED_PROBLEM = 0.12


class Setting(NamedTuple):
    """What surrounds two claims."""

    first_terms: set[str]
    second_terms: set[str]
    overlap: float
    """Of the two texts' problems and reasons, from 0 to 1."""


class Relation(NamedTuple):
    kind: Likeness
    likeness: float


def overlap(first: set[str], second: set[str]) -> float:
    return 2 * weight(first & second) / (weight(first) + weight(second)) if first and second else 0.0


def unmatched(terms: set[str], others: set[str]) -> set[str]:
    """The terms that the others do not have, in any spelling."""
    rest = [other for other in others if len(other) > 4]
    return {term for term in terms - others if len(term) < 5 or not any(_one_word(term, other) for other in rest)}


def _one_word(first: str, second: str) -> bool:
    if first[:3] != second[:3] or not (first + second).isalpha():
        return False
    return first.startswith(second) or second.startswith(first) or fuzz.ratio(first, second) >= 82


def _slight_turn(first: Claim, second: Claim) -> Likeness | None:
    """Two sentences that are the same but for one small word, or for two things having changed places."""
    ours, theirs = wording_of(first.text), wording_of(second.text)
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b] if len(ours) == len(theirs) else []
    if len(differing) == 1:
        ((a, b),) = differing
        in_sign_or_unit = a.lstrip("-") == b.lstrip("-") or (len(a) <= 2 and a.lower() == b.lower())
        is_opposite = any({a.lower(), b.lower()} <= group for group in lexicon.SMALL_OPPOSITES)
        if in_sign_or_unit:
            return "number"
        return "negation" if is_opposite else None
    if not differing or sorted(map(str.lower, ours)) != sorted(map(str.lower, theirs)):
        return None
    if all(a[0].isdigit() for a, _ in differing):
        return "number"
    moved = {a for a, _ in differing}
    places = [at for at, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
    return "negation" if lexicon.RELATIONS.intersection(ours[places[0] : places[-1]]) - moved else None


def _is_a_range(first: Claim, second: Claim) -> bool:
    """ "At least 10" and "at most 50" hold together."""
    by_pole = {claim.poles.get(lexicon.BOUND_AXIS): claim.amounts for claim in (first, second)}
    if by_pole.keys() != {0, 1}:
        return False
    pairs = [(a, b) for key in by_pole[0].keys() & by_pole[1].keys() for a in by_pole[0][key] for b in by_pole[1][key]]
    return bool(pairs) and all(a.count(".") < 2 and b.count(".") < 2 and float(a) < float(b) for a, b in pairs)


def judge(first: Claim, second: Claim, setting: Setting) -> Relation:
    if turn := _slight_turn(first, second):
        return Relation(turn, 1.0)
    if _is_a_range(first, second):
        return Relation(UNRELATED, 0.5)
    ours, theirs = unmatched(set(first.slots), set(second.slots)), unmatched(set(second.slots), set(first.slots))
    prefixed = {(a, b) for a in ours for b in theirs if _negates(a, b) or _negates(b, a)}
    ours, theirs = ours - {a for a, _ in prefixed}, theirs - {b for _, b in prefixed}
    shared = weight(first.slots.keys() - ours)
    if not shared and setting.overlap < _SAME_PROBLEM:
        return Relation(UNRELATED, 0)
    likeness = shared / (shared + (weight(ours) + weight(theirs)) / 2 or 1)
    # A word that the other text has anywhere is likely a rewording. One that it lacks is a real difference.
    strays = unmatched(ours, setting.second_terms), unmatched(theirs, setting.first_terms)
    # "A private repository" and "a deleted repository": a pole that the other lacks is a word like any other.
    lone = [
        a.poles.keys() - b.poles.keys() - {lexicon.ORDER_AXIS, lexicon.BOUND_AXIS}
        for a, b in ((first, second), (second, first))
    ]
    swapped = all(own or poles for own, poles in zip(strays, lone, strict=True)) and any(strays)
    same_problem = setting.overlap >= _SAME_PROBLEM
    same_subject = (shared >= 1.5 or not ours | theirs or (same_problem and not swapped)) and (
        (likeness >= 0.5 and not swapped and (likeness >= 0.75 or setting.overlap >= _RELATED_PROBLEM))
        or (likeness >= 0.4 and same_problem)
    )
    if _is_template(first, second, ours, theirs, strays) and setting.overlap < 2 * _SAME_PROBLEM:
        same_subject = False
    flipped = _flips(first, second) + len(prefixed)
    differing: Likeness | None = "negation" if flipped % 2 else None
    if amounts_differ(first.amounts, second.amounts):
        differing = "number"
    other_choice = _chooses_otherwise(first, second, ours, theirs, setting)
    if other_choice and (first.negated or second.negated):  # "Use X" and "never use Y" agree.
        return Relation(UNRELATED, likeness)
    if same_subject and differing:
        return Relation(differing, likeness)
    if other_choice or (shared >= 1.5 and _picks_what_was_turned_down(first, second)):
        return Relation("choice", likeness)
    return Relation(REPEAT if same_subject and not differing else UNRELATED, likeness)


def _negates(word: str, other: str) -> bool:
    return len(other) > 3 and any(word == prefix + other for prefix in lexicon.NEGATING_PREFIXES)


def _flips(first: Claim, second: Claim) -> int:
    """How many times the sense turns. "Never disable" turns twice, and agrees with "enable"."""
    axes = [axis for axis in first.poles.keys() & second.poles.keys() if first.poles[axis] != second.poles[axis]]
    turns = bool(axes)
    if lexicon.ORDER_AXIS in first.poles.keys() & second.poles.keys():
        tails = first.after_order_word, second.after_order_word
        if not tails[0] & tails[1] and tails[0] & second.slots.keys() and tails[1] & first.slots.keys():
            turns = not turns  # "A before B" is "B after A".
    bounds = lexicon.BOUND_AXIS in first.poles or lexicon.BOUND_AXIS in second.poles
    both_count = bool(first.amounts and second.amounts)
    return turns + (first.negated != second.negated and not (bounds and both_count))


def _is_template(first: Claim, second: Claim, ours: set[str], theirs: set[str], strays: tuple[set[str], ...]) -> bool:
    """The same words in the same order, with another subject filled in."""
    frames = [[term for term in claim.slots if term not in own] for claim, own in ((first, ours), (second, theirs))]
    in_subject = all(
        any(c.slots[term] == SUBJECT for term in own) for c, own in zip((first, second), strays, strict=True)
    )
    return frames[0] == frames[1] and in_subject


def _chooses_otherwise(first: Claim, second: Claim, ours: set[str], theirs: set[str], setting: Setting) -> bool:
    sides = ((first, ours), (second, theirs))
    chosen = [{term for term in own if claim.slots[term] != SUBJECT or term in claim.names} for claim, own in sides]
    if not all(chosen) or max(map(weight, chosen)) > 3:
        return False
    shared, rest = (
        weight(first.slots.keys() - ours),
        [own - picked for (_, own), picked in zip(sides, chosen, strict=True)],
    )
    named = all(picked & claim.names for (claim, _), picked in zip(sides, chosen, strict=True))
    marked = all(
        any(claim.slots[term] == CHOICE for term in picked) for (claim, _), picked in zip(sides, chosen, strict=True)
    )
    if not any(rest):  # Nothing else differs.
        at_end = all(next(reversed(claim.slots)) in picked for (claim, _), picked in zip(sides, chosen, strict=True))
        if all(first.slots[term] == CHOICE for term in first.slots.keys() - ours):  # No subject is named.
            return named and marked and setting.overlap >= _SAME_PROBLEM
        return marked or (
            setting.overlap >= _RELATED_PROBLEM
            and (at_end or named)
            and not amounts_differ(first.amounts, second.amounts)
        )
    reworded_lightly = shared >= 2 and sum(map(weight, rest)) <= shared / 1.5
    same_subject = not all(
        unmatched(own, terms) for own, terms in zip(rest, (setting.second_terms, setting.first_terms), strict=True)
    )
    return (
        marked and reworded_lightly and same_subject and (named or _RELATED_PROBLEM <= setting.overlap < _SAME_PROBLEM)
    )


def _picks_what_was_turned_down(first: Claim, second: Claim) -> bool:
    return any(
        one.turned_down and one.turned_down <= other.slots.keys() and not other.negated
        and overlap(set(one.slots), other.slots.keys() - one.turned_down) >= 0.6
        for one, other in ((first, second), (second, first))
    )  # fmt: skip
