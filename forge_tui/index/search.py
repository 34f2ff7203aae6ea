"""Search for people: every status, and forgiving of typos and half-typed words."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.index.catalog import Catalog, Row, phrase
from forge_tui.index.terms import is_cjk, word_terms, words


def search(catalog: Catalog, text: str, limit: int) -> list[Row]:
    """Items with all of the words, or else with any of them. An id finds its item."""
    typed = list(dict.fromkeys(term for word in words(text) for term in _parts(word)))[:32]
    vocabulary = catalog.vocabulary() if typed else []
    known = set(vocabulary)
    groups = [_spellings(term, [] if term in known else vocabulary) for term in typed]
    rows = [row for area in (KNOWLEDGE, INBOX) for row in catalog.rows_with_id(text.strip(), area)]
    for joiner in (" AND ", " OR ") if groups and not rows else ():
        hits = [hit for table in ("live", "rest") for hit in catalog.ranked(joiner.join(groups), limit * 4, table)]
        found = catalog.rows_numbered(number for number, _ in hits)
        # The two tables' scores do not compare, so words in the title come first.
        hits.sort(key=lambda hit: (-_in_title(found[hit[0]], typed), -hit[1]))
        if rows := [found[number] for number, _ in hits if found[number].area in (KNOWLEDGE, INBOX)]:
            break
    return rows[:limit]


def _parts(word: str) -> tuple[str, ...]:
    found = word_terms(word)
    return found[:-1] if len(found) > 2 and word.isascii() else found


def _in_title(row: Row, typed: list[str]) -> int:
    return len({term for word in words(row.title) for term in word_terms(word)}.intersection(typed))


def _spellings(term: str, vocabulary: list[str]) -> str:
    if is_cjk(term):
        near = [word for word in vocabulary if term in word][:50]
    else:
        slips = 0 if len(term) < 4 else 1 if len(term) < 8 else 2
        near = [
            word for word, *_ in process.extract(term, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=5)
        ]
        # A misspelt or half-typed word keeps the ending that stemming took from the right one.
        near += [
            word for word in vocabulary if len(word) > 4 and OSA.distance(term[: len(word)], word) <= (len(word) > 5)
        ][:5]
    return "(" + " OR ".join([phrase(term) + "*" * (len(term) > 2), *map(phrase, near)]) + ")"
