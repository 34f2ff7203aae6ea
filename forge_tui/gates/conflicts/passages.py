"""The sentence of each of two items that a person should compare first."""

from math import sqrt

from forge_tui.gates.likeness.judging import OPPOSITES
from forge_tui.gates.likeness.statements import Statement, compare
from forge_tui.index.terms import terms

_SUMMARY_BONUS = 1.5
_SHORT = 8
"""Added to a sentence's length, so that a fragment of two shared words does not win."""


def clashing_passages(first: Statement, second: Statement) -> tuple[str, str]:
    """A plain clash if there is one. Else the deciding sentences that share most, and still differ."""
    finding = compare(second, first)
    if finding.kind in OPPOSITES:
        return finding.second, finding.first
    summaries = first.item.meta.summary, second.item.meta.summary
    ours, theirs = _deciding(first), _deciding(second)

    def nearness(pair: tuple[str, str]) -> float:
        one, other = ours[pair[0]], theirs[pair[1]]
        shared = len(one & other) / sqrt((len(one) + _SHORT) * (len(other) + _SHORT))
        return shared * _SUMMARY_BONUS ** sum(text in summaries for text in pair)

    pairs = [(one, other) for one in ours if not second.says(one) for other in theirs if not first.says(other)]
    return max([summaries, *pairs], key=nearness)


def _deciding(statement: Statement) -> dict[str, set[str]]:
    texts = [statement.item.meta.summary, *(claim.text for claim in statement.details)]
    return {text: set(terms(text)) for text in texts}
