"""Clashes between the layers of a context. They exist in memory alone, as a side may be private."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.item import Item
from forge_tui.core.records import Conflict, Rule
from forge_tui.gates.conflicts.recording import KINDS
from forge_tui.gates.conflicts.rules import choice_of, in_share
from forge_tui.gates.likeness.claims import Claim, claim_of, weight
from forge_tui.gates.likeness.judging import OPPOSITES, Setting, judge
from forge_tui.gates.likeness.statements import Statement, sentences

_AT_HAND = 0.2
"""Lines of one context are about related things, though not always about one."""
_ALIKE = 0.5


class Line(NamedTuple):
    layer: str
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
    lines: tuple[Line, Line]
    said: tuple[str, str]
    kind: str
    rule: str | None = None
    loser: Line | None = None

    def view(self) -> Json:
        sides = [
            {"layer": line.layer, "text": said, "source": line.source}
            for line, said in zip(self.lines, self.said, strict=True)
        ]
        kept = next((line.source for line in self.lines if self.loser and line is not self.loser), None)
        advice = (
            f"Rule {self.rule} keeps {kept}." if self.rule else "Ask the user which holds before you act on either."
        )
        return {"sides": sides, "because": KINDS[self.kind], "rule": self.rule, "kept": kept, "advice": advice}


def clashes(lines: list[Line], rules: list[Rule]) -> Iterator[Clash]:
    for (first, ours), (second, theirs) in combinations([(line, line.claims) for line in lines], 2):
        found = (_opposition(a, b) for a in ours for b in theirs) if first.layer != second.layer else ()
        if opposed := next(filter(None, found), None):
            yield _after_rules(Clash((first, second), opposed[1:], opposed[0]), rules)


def _opposition(first: Claim, second: Claim) -> tuple[str, str, str] | None:
    if weight(first.slots.keys() & second.slots.keys()) < 1:
        return None
    kind, likeness = judge(first, second, Setting(set(first.slots), set(second.slots), _AT_HAND))
    return (kind, first.text, second.text) if kind in OPPOSITES and (likeness >= _ALIKE or kind == "choice") else None


def _after_rules(clash: Clash, rules: list[Rule]) -> Clash:
    """The store's own rules decide, on the terms on which they decide a conflict. No layer has a rank."""
    known = next((line.item for line in clash.lines if line.item), None)
    about = {"role": known.role, "scope": known.scope} if known else {"scope": "project"}
    sides = {
        name: about | {"id": name, "layer": line.layer, "date": line.date, "claim": said}
        | {"checked": len(line.item.meta.evidence) if line.item else 0}
        for name, line, said in zip("AB", clash.lines, clash.said, strict=True)
    }  # fmt: skip
    fields = {"id": "clash", "summary": "clash", "kind": clash.kind, "risk": "low", "sides": sides}
    conflict = Conflict.build("The clash", fields, "") if rules else None
    choices = [(rule, side) for rule in rules if conflict and (side := choice_of(rule, conflict))]
    acting = [(rule, side) for rule, side in choices if conflict and in_share(rule, conflict)]
    if not acting or len({side for _, side in choices}) > 1:
        return clash
    return clash._replace(rule=acting[0][0].meta.id, loser=clash.lines[acting[0][1] == "A"])
