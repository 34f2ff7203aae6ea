"""Text as index terms. Items and queries pass through the same function, so any text is a valid query."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

_CJK_START = "\u2e80"
_WORD = re.compile(r"\w+(?:\+\+|#(?!\w))?")
_HUMP = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()

_STOP_WORDS = """
a about above after again all also am an and any are as at be because been before being below between both but by can
cannot could did do does doesn doing don down during each either etc few for from further had has have having he her
here his how however i if in into is isn it its itself just let ll may me might more most much must my no nor not now of
off on once only or other our ours out over own per re s same shall she should since so some such t than that the their
them then there these they this those through thus to too under until up upon us ve very via vs was we were what when
where whether which while who whom whose why will with within without won would yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def words(text: str) -> list[str]:
    return _WORD.findall(text if text.isascii() else unicodedata.normalize("NFKC", text))


def terms(text: str) -> list[str]:
    """The terms of a text in order. An identifier gives its parts, and then itself as a whole."""
    return list(chain.from_iterable(map(_CHUNKS.__getitem__, text.split())))


class _Chunks(dict[str, tuple[str, ...]]):
    """The terms of what stands between two spaces. A build looks up millions, and a plain dict is the quickest."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = tuple(chain.from_iterable(map(word_terms, words(chunk))))
        if len(self) > 100_000:
            self.clear()
        if len(chunk) < 60:
            self[chunk] = found
        return found


_CHUNKS = _Chunks()


@lru_cache(maxsize=100_000)
def word_terms(word: str) -> tuple[str, ...]:
    if len(word) > 60 and word.isascii():
        return ()
    if not word.isascii():
        return _foreign_terms(word)
    if word[-1] in "+#":
        return (word.lower().replace("+", "p").replace("#", "sharp").replace("_", ""),)
    parts = [part.lower() for part in _HUMP.findall(word)]
    whole = "".join(parts)
    # In `s3`, `utf8` or a hash, the digits are no word of their own.
    kept = [part for part in parts if part not in STOP_WORDS and len(part) > 1 and not part.isdigit()]
    if len(parts) > 5 and not whole.isalpha() and len(whole) < len(parts) * 3:
        kept = []
    if len(parts) > 1 or (whole.isdigit() and len(whole) > 1):
        kept.append(whole)
    with _STEMMER_LOCK:
        return tuple(_STEMMER.stemWords(kept))


def _foreign_terms(word: str) -> tuple[str, ...]:
    """Chinese, Japanese and Korean have no spaces to go by: each pair of neighbouring characters is a term."""
    found: list[str] = []
    for run in re.findall(f"[^\0-{_CJK_START}]+|[\0-{_CJK_START}]+", word):
        if run[0] > _CJK_START:
            found += [pair for at in range(max(1, len(run) - 1)) if not _is_grammar(pair := run[at : at + 2], run)]
        elif run.isascii():
            found += word_terms(run)
        else:
            for part in filter(None, run.casefold().split("_")):
                bare = "".join(c for c in unicodedata.normalize("NFD", part) if not unicodedata.combining(c))
                found += word_terms(bare) if bare.isascii() else [bare]
    return tuple(found)


def _is_grammar(pair: str, run: str) -> bool:
    """Among kanji or katakana, hiragana are particles and endings, which any two sentences share."""
    hiragana = [character for character in pair if "ぁ" <= character <= "ゖ"]
    if not hiragana or all("ぁ" <= character <= "ゖ" for character in run):
        return False
    return len(hiragana) == len(pair) or hiragana[0] in "のをにはがでとへも"


def parts_of_name(word: str) -> list[str]:
    return _HUMP.findall(word)


def is_cjk(term: str) -> bool:
    return term[0] > _CJK_START


def symbol_key(symbol: str) -> str:
    """`Mailer::send`, `Mailer#send` and `Mailer.send()` are one symbol."""
    return ".".join(re.findall(r"\w+", symbol))
