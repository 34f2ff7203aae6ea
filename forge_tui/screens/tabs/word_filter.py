"""The rows that have a filter's words. It runs over 10,000 rows for each key."""

from collections.abc import Callable
from itertools import compress, repeat
from operator import contains
from typing import NamedTuple

from forge_tui.index.catalog import Row


class _Found(NamedTuple):
    typed: str
    rows: list[Row]
    texts: list[str]


class WordFilter:
    def __init__(self, words_of: Callable[[Row], str]) -> None:
        self._words_of, self._edition = words_of, -1
        self._all = self._last = _Found("", [], [])

    def prepare(self, rows: list[Row], edition: int) -> None:
        if edition != self._edition or rows != self._all.rows:
            texts = [self._words_of(row).casefold() for row in rows]
            self._edition, self._all = edition, _Found("", rows.copy(), texts)
            self._last = self._all

    def matching(self, typed: str) -> list[Row]:
        """One more letter only narrows what the last found."""
        _, rows, texts = self._last if typed.startswith(self._last.typed) else self._all
        for word in typed.casefold().split():
            has_it = list(map(contains, texts, repeat(word)))
            if not all(has_it):
                rows, texts = list(compress(rows, has_it)), list(compress(texts, has_it))
        self._last = _Found(typed, rows, texts)
        return rows.copy()
