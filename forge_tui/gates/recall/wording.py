"""Evidence from the words that a task and an item share.

A word counts by its weight in the task, its rarity in the store and how much the item dwells on it. The sum is divided
by the root of all that the task says, so that a long task neither wins by size nor drowns its one telling phrase.
"""

import math
from collections.abc import Iterable
from functools import cached_property

from forge_tui.core.model.views.recall_views import SignalKind
from forge_tui.gates.recall.query import Query, plainness
from forge_tui.gates.recall.signals import Signal
from forge_tui.gates.recall.store_languages import in_store_languages
from forge_tui.index.catalog import Profile
from forge_tui.index.searchable import Searchable
from forge_tui.index.terms import is_cjk
from forge_tui.index.text_query import Term, TextQuery

_BAR = 0.49
"""The raw score that becomes 1.0."""
_HALF_SAID = 8
"""The weighted count at which an item has said half of what it can about a word."""
_TITLE = 0.3
_CUE, _CUE_WORD = 0.6, 0.2
_CUES_BESIDE_FILES = 0.3
"""Cues are for a task that does not know its code yet."""
_PAIR = 0.75
_UNSEEN_ITEMS = 3
"""Added to the store's size, so that words have a rarity in a store of one."""
_CROWD = 0.2
"""How much the bar rises for each tenfold of items past ten."""
_CROWDED = 5_000
"""From here on, words lose rarity as fast as chance matches gain."""

# Bounds on the work, in entries of the text index.
_RANKED_ENTRIES = 2_500
_PAIR_ENTRIES = 30_000
_RANKED_TERMS = 40
_COMMON_TERMS = 4
_PAIRS = 200
_LABELS = {
    "title": "title has",
    "concept": "concepts have",
    "cue": "cues have",
    "summary": "summary has",
    "text": "text has",
    "phrase": "phrases",
}


class Wording:
    def __init__(self, catalog: Searchable, query: Query) -> None:
        query = in_store_languages(catalog, query)
        self.catalog, self.query = catalog, query
        self._size = catalog.live_count()
        self._frequency = catalog.frequencies(query.weights)
        # A word that no item has is as rare as can be: it shows that the task is about something else.
        self._worth = {
            term: weight * self._rarity(self._frequency.get(term, 1)) for term, weight in query.weights.items()
        }
        # Among more items, the best chance match is better.
        crowd = 1 + _CROWD * math.log10(max(1, min(self._size, _CROWDED) / 10))
        self._scale = 1 / (_BAR * crowd * math.sqrt(sum(self._worth.values()) or 1))

    def _rarity(self, frequency: float) -> float:
        """1 for what one item has, and near 0 for what all have, in a store of any size."""
        size = self._size + _UNSEEN_ITEMS
        return math.log(size / max(1, frequency)) / math.log(size)

    def candidates(self, limit: int) -> list[int]:
        """The items that are worth scoring."""
        return [number for number, _ in self.catalog.ranked(self._search, limit)] if self._frequency else []

    @cached_property
    def _search(self) -> TextQuery:
        """The most telling words anywhere. Those that too many items have are looked for in the headings alone."""
        rare, common, entries = list[Term](), list[Term](), 0
        for term in sorted(self._frequency, key=lambda term: (-self._worth[term], term))[:_RANKED_TERMS]:
            if entries + self._frequency[term] <= max(_RANKED_ENTRIES, self._size // 4):
                entries += self._frequency[term]
                rare.append(Term(term))
            elif len(common) < _COMMON_TERMS:
                common.append(Term(term, in_head=True))
        if len(common) > 1 and rare:
            return TextQuery([[*([term] for term in rare), *zip(common[::2], common[1::2], strict=False)]])
        return TextQuery.any_of(rare + common)

    def signals(self, numbers: Iterable[int]) -> dict[int, list[Signal]]:
        profiles = self.catalog.profiles(numbers)
        titled = {term for profile in profiles.values() for term in profile.title}
        title_worth = {term: plainness(term) * self._rarity(n) for term, n in self.catalog.frequencies(titled).items()}
        phrases = self._phrases(profiles)
        return {
            number: [*self._words(profile, title_worth), *self._signal("phrase", phrases[number]), *self._cue(profile)]
            for number, profile in profiles.items()
        }

    def _words(self, profile: Profile, title_worth: dict[str, float]) -> list[Signal]:
        # Naming all of a short title says more than naming a part of a long one.
        named = {*profile.title} & self._worth.keys()
        whole = sum(title_worth.get(term, 0) for term in {*profile.title})
        coverage = sum(title_worth.get(term, 0) for term in named) / max(whole, 0.5)
        found: dict[SignalKind, dict[str, float]] = {"title": {}, "concept": {}, "summary": {}, "text": {}}
        kind: SignalKind
        for term in self._worth.keys() & profile.counts.keys():
            said = profile.counts[term] / (profile.counts[term] + _HALF_SAID)
            if term in named:
                kind, said = "title", said + _TITLE + coverage**2
            elif term in profile.concepts:
                kind, said = "concept", said + 2 * _TITLE
            else:
                kind = "summary" if term in profile.summary else "text"
            found[kind][term] = self._worth[term] * said
        return [signal for kind, scores in found.items() for signal in self._signal(kind, scores)]

    def _cue(self, profile: Profile) -> list[Signal]:
        """A word that only its cues have counts a little. The one cue that the task says most of counts more."""
        best: dict[str, float] = {}
        for cue in profile.cues:
            said = [term for term in set(cue) if term in self._worth]
            coverage = sum(map(plainness, said)) / (sum(map(plainness, set(cue))) or 1)
            scores = {term: self._worth[term] * _CUE * coverage for term in said} if len(said) > 1 else {}
            best = max(best, scores, key=lambda found: sum(found.values()))
        for term in {term for cue in profile.cues for term in cue} & self._worth.keys():
            best[term] = best.get(term, 0) + self._worth[term] * _CUE_WORD
        share = _CUES_BESIDE_FILES if self.query.question.files else 1
        return self._signal("cue", {term: score * share for term, score in best.items()})

    def _phrases(self, profiles: dict[int, Profile]) -> dict[int, dict[str, float]]:
        """What each item earns for having two of the task's words side by side."""
        known = [pair for pair in self.query.pairs if pair[0] in self._frequency and pair[1] in self._frequency]
        known.sort(key=lambda pair: -self._worth[pair[0]] - self._worth[pair[1]])
        earned: dict[int, dict[str, float]] = {number: {} for number in profiles}
        entries = 0
        for first, second in known[:_PAIRS]:
            pair = f"{first} {second}"
            counts = {
                number: count * profile.density
                for number, profile in profiles.items()
                if first in profile.counts and second in profile.counts and (count := profile.text.count(f" {pair} "))
            }
            if not counts:
                continue
            one, other = self._frequency[first], self._frequency[second]
            entries += one + other
            # Past the bound, take the pair to be as common as chance would put both words in one item.
            exact = entries <= _PAIR_ENTRIES
            frequency = self.catalog.frequency(pair) if exact else max(len(counts), one * other / self._size)
            worth = _PAIR * self.query.pairs[first, second] * self._rarity(frequency)
            for number, said in counts.items():
                earned[number][pair] = worth * said / (said + 1)
        return earned

    def _signal(self, kind: SignalKind, scores: dict[str, float]) -> list[Signal]:
        if not scores:
            return []
        best = sorted(scores, key=lambda terms: (-scores[terms], terms))
        shown = list(dict.fromkeys(f'"{self._spell(terms)}"' for terms in best[:8]))[:4]
        return [Signal(kind, f"{_LABELS[kind]} {', '.join(shown)}", sum(scores.values()) * self._scale)]

    def _spell(self, terms: str) -> str:
        first, _, second = (self.query.spelled.get(term, term) for term in terms.partition(" "))
        if second and is_cjk(first) and first[-1] == second[0]:
            return first + second[1:]
        return first if second in ("", first) else f"{first} {second}"
