"""Invented words, drawn as often as words are in real prose."""

from itertools import accumulate
from random import Random

# The commonest words are English ones, because a search tool may treat those specially.
_COMMON = "the of and to a in is that for it with as on be by this not are or from when we each must"
_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
_SIZE = 30_000


class Vocabulary:
    """Zipf's law: the word of rank n is drawn in proportion to 1/n."""

    def __init__(self, random: Random) -> None:
        self._random = random
        words = dict.fromkeys(_COMMON.split())
        self._common = len(words)
        while len(words) < _SIZE:
            words["".join(random.choices(_SYLLABLES, k=random.randint(2, 4))) + random.choice("klmnrtx")] = None
        self._words = list(words)
        self._weights = list(accumulate(1 / rank for rank in range(1, _SIZE + 1)))

    def words(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def terms(self, count: int) -> list[str]:
        """Different words for a title or a name: none of the English ones."""
        found: dict[str, None] = {}
        while len(found) < count:
            found.update((word, None) for word in self.words(1) if word not in self._words[: self._common])
        return list(found)

    def prose(self, count: int) -> str:
        sentences = []
        while count > 0:
            length = min(count, self._random.randint(8, 20))
            sentences.append(" ".join(self.words(length)).capitalize() + ".")
            count -= length
        return " ".join(sentences)
