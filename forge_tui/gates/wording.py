"""Evidence from the words that a task and an item share."""

import math
from collections.abc import Iterable

from forge_tui.gates.query import Query
from forge_tui.gates.signals import Signal
from forge_tui.index.catalog import Catalog, phrase


class Wording:
    def __init__(self, catalog: Catalog, query: Query) -> None:
        self.catalog, self.query = catalog, query
        self.weights = query.path_weights | query.weights
        self.df = {term: catalog.frequency(term) for term in self.weights}

    def candidates(self, limit: int) -> list[int]:
        known = [term for term, df in self.df.items() if df]
        return [n for n, _ in self.catalog.ranked(" OR ".join(map(phrase, known)), limit)] if known else []

    def signals(self, numbers: Iterable[int]) -> dict[int, list[Signal]]:
        count = self.catalog.meta("count") + 10
        norm = math.sqrt(sum(self.weights.values())) or 1
        out = {}
        for number, profile in self.catalog.profiles(numbers).items():
            shared = self.weights.keys() & profile.counts.keys()
            score = sum(
                self.weights[t]
                * math.log(count / self.df[t])
                / math.log(count)
                * profile.counts[t]
                / (profile.counts[t] + 1.2)
                for t in shared
                if self.df[t]
            )
            out[number] = [Signal("text", ", ".join(sorted(shared)), 2 * score / norm)] if shared else []
        return out
