"""Filler words and stems of languages other than English. Nothing is loaded until a text may be in one."""

import threading
from functools import cache, lru_cache
from itertools import chain

import Stemmer

from forge_tui.core.format.text import without_accents
from forge_tui.index.terms import STOP_WORDS, is_cjk, parts_of_name, terms, word_terms, words

LANGUAGES = ("german", "spanish", "portuguese", "french")
"""Those that put spaces between words. Chinese and Japanese need no stems, and are known by their characters."""
_SAMPLE = 1_500
_FEWEST_FILLERS, _LEAST_SHARE = 2, 0.12
_ARTICLE = 3
_PLAINLY_ENGLISH = 0.25
_STEMMER_LOCK = threading.Lock()


@lru_cache(maxsize=1)  # Indexing an item asks twice.
def language_of(text: str) -> str | None:
    """By its filler words. None stands for English, and for a text that does not tell."""
    said = [word.lower() for word in words(text[:_SAMPLE]) if word.isalpha() and not word.isupper()]
    english = sum(word in STOP_WORDS for word in said)
    if english >= len(said) * _PLAINLY_ENGLISH:
        return None
    others = without_accents(" ".join(word for word in said if word not in STOP_WORDS)).split()
    found = {language: list(filter(fillers(language).__contains__, others)) for language in LANGUAGES}
    best = max(LANGUAGES, key=lambda language: len(found[language]))
    is_clear = len(found[best]) > max(english, len(said) * _LEAST_SHARE) and len(set(found[best])) >= _FEWEST_FILLERS
    # The lists have words that English has too, such as "comment" and "point". Articles tell more.
    return best if is_clear and min(map(len, found[best])) <= _ARTICLE else None


def terms_in(language: str | None, text: str) -> list[str]:
    if not language:
        return terms(text)
    return list(chain.from_iterable(word_terms_in(language, word) for word in words(text)))


@lru_cache(maxsize=100_000)
def word_terms_in(language: str, word: str) -> tuple[str, ...]:
    """A name from the code gives the same terms in every language."""
    bare = without_accents(word)
    if not (bare.isascii() and bare.isalpha() and len(parts_of_name(bare)) == 1) and "ß" not in word:
        return word_terms(word)
    if is_filler(language, word) or len(word) < 2 or word.lower() in STOP_WORDS:
        return ()
    with _STEMMER_LOCK:
        return (without_accents(_stemmer(language).stemWord(word.lower())),)


def is_filler(language: str, word: str) -> bool:
    """In capitals it is a name, such as CI or OS."""
    return without_accents(word.lower()) in fillers(language) and not (word.isupper() and len(word) > 1)


def is_cjk_filler(term: str) -> bool:
    """A term here is two characters, and the Chinese list has single ones."""
    if not is_cjk(term):
        return False
    return term in fillers("japanese") or (len(term) > 1 and fillers("chinese").issuperset(term))


@cache
def fillers(language: str) -> frozenset[str]:
    from stop_words import get_stop_words

    return frozenset(map(without_accents, get_stop_words(language)))


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)
