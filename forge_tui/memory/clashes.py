"""Clashes between the layers of a context. They exist in memory alone, as a side may be private."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import ConflictKind
from forge_tui.core.model.records import Conflict, Rule
from forge_tui.core.model.views.memory_views import ClashView, ContextLineView, Layer
from forge_tui.gates.conflicts.recording import KINDS
from forge_tui.gates.conflicts.rules import choice_of, in_share
from forge_tui.gates.likeness.claims import Claim, claim_of, weight
from forge_tui.gates.likeness.judging import Setting, judge
from forge_tui.gates.likeness.quantities import amounts_differ
from forge_tui.gates.likeness.statements import Statement, sentences

_AT_HAND = 0.2
"""Lines of one context are about related things, though not always about one."""
_ALIKE, _SURE = 0.5, 0.75
_CONDITION = re.compile(r"(?i)\b(?:without|unless|until|except)\b")
"""After "never", these turn a ban into a condition."""
_IF_SURE = "Ask the user which holds before you act on either."
_IF_UNSURE = "If both can hold, follow both. If not, ask the user which does."


class ContextLine(NamedTuple):
    layer: Layer
    text: str
    source: str
    date: str = ""
    item: Item | None = None
    remarks: Sequence[str] = ()
    is_claim: bool = True
    """False for what only reports, such as a step that is done."""

    @property
    def claims(self) -> list[Claim]:
        if self.item:
            statement = Statement(self.item)
            return [*statement.headlines[:1], *statement.details]
        return [claim_of(sentence) for sentence in sentences(self.text)[:10]] if self.is_claim else []


class Clash(NamedTuple):
    lines: tuple[ContextLine, ContextLine]
    said: tuple[str, str]
    kind: ConflictKind
    is_sure: bool
    rule: str | None = None
    loser: ContextLine | None = None

    def view(self) -> ClashView:
        sides = [
            ContextLineView(layer=line.layer, text=said, source=line.source)
            for line, said in zip(self.lines, self.said, strict=True)
        ]
        kept = next((line.source for line in self.lines if self.loser and line is not self.loser), None)
        advice = _IF_SURE if self.is_sure else _IF_UNSURE
        return {
            "sides": sides,
            "because": KINDS[self.kind],
            "sure": self.is_sure,
            "rule": self.rule,
            "kept": kept,
            "advice": f"Rule {self.rule} keeps {kept}." if self.rule else advice,
        }


def clashes(lines: list[ContextLine], rules: list[Rule]) -> Iterator[Clash]:
    for (first, ours), (second, theirs) in combinations([(line, line.claims) for line in lines], 2):
        pairs = product(ours, theirs) if first.layer != second.layer else ()
        found = [Clash((first, second), (a.text, b.text), *verdict) for a, b in pairs if (verdict := _opposition(a, b))]
        if clash := max(found, key=lambda clash: clash.is_sure, default=None):
            yield _after_rules(clash, rules) if clash.is_sure else clash


def _opposition(first: Claim, second: Claim) -> tuple[ConflictKind, bool] | None:
    """Its kind, and whether the words leave no doubt. Whether two choices exclude each other takes a reader."""
    for one, other in ((first, second), (second, first)):
        if one.turned_down and one.turned_down <= other.slots.keys() and not (one.negated or other.negated):
            return "choice", False
    shared = first.slots.keys() & second.slots.keys()
    if weight(shared) < 1 or any(claim.negated and _CONDITION.search(claim.text) for claim in (first, second)):
        return None
    kind, likeness = judge(first, second, Setting(set(first.slots), set(second.slots), _AT_HAND))
    if kind == "choice":
        return kind, bool(first.names - shared and second.names - shared)
    if kind in ("number", "negation") and likeness >= _ALIKE:
        return kind, likeness >= _SURE
    is_mostly_shared = 2 * len(shared) >= min(len(first.slots), len(second.slots))
    return ("number", False) if is_mostly_shared and amounts_differ(first.amounts, second.amounts) else None


def _after_rules(clash: Clash, rules: list[Rule]) -> Clash:
    """The store's own rules decide, on the terms on which they decide a conflict. No layer has a rank."""
    if not rules:
        return clash
    known = next((line.item for line in clash.lines if line.item), None)
    about = {"role": known.role, "scope": known.scope} if known else {"scope": "project"}
    sides = {
        name: about | {"id": name, "layer": line.layer, "date": line.date, "claim": said}
        | {"checked": len(line.item.meta.evidence) if line.item else 0}
        for name, line, said in zip("AB", clash.lines, clash.said, strict=True)
    }  # fmt: skip
    fields = {"id": "clash", "summary": "clash", "kind": clash.kind, "risk": "low", "sides": sides}
    conflict = Conflict.build("The clash", fields, "")
    choices = [(rule, side) for rule in rules if (side := choice_of(rule, conflict))]
    acting = [(rule, side) for rule, side in choices if in_share(rule, conflict)]
    if not acting or len({side for _, side in choices}) > 1:
        return clash
    (rule, kept), (first, second) = acting[0], clash.lines
    return clash._replace(rule=rule.meta.id, loser=second if kept == "A" else first)
