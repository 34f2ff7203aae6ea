"""Search for people: every status, and forgiving of typos and half-typed words."""

import math

from rapidfuzz import process
from rapidfuzz.distance import OSA

from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.record_numbers import typed_number
from forge_tui.index.catalog import Row
from forge_tui.index.languages import LANGUAGES, is_filler, word_terms_in
from forge_tui.index.searchable import Searchable
from forge_tui.index.terms import is_cjk, terms, word_terms, words
from forge_tui.index.text_query import Term, TextQuery

_WEIGHED = 50
"""Further down, the text index's own order stands."""
_HALF_SAID, _UNSEEN_ITEMS = 8, 3


def search(catalog: Searchable, text: str, limit: int) -> list[Row]:
    """Items with all of the words, or else with any of them. An id or a record's number finds its item."""
    stems = _stems(text, sorted(catalog.keys_among("language", LANGUAGES)))
    typed = list(stems)[:32]
    vocabulary = catalog.vocabulary(typed) if typed else []
    known = set(vocabulary)
    groups = [
        [*_spellings(term, [] if known & {term, *stems[term]} else vocabulary), *map(Term, stems[term] - {term})]
        for term in typed
    ]
    rows = [row for area in (KNOWLEDGE, INBOX) for row in catalog.rows_with_id(text.strip(), area)]
    rows = rows or _numbered(catalog, text)
    every_word = TextQuery([[[term] for term in group] for group in groups])
    any_word = TextQuery.any_of(term for group in groups for term in group)
    for query in (every_word, any_word) if groups and not rows else ():
        hits = [hit for live in (True, False) for hit in catalog.ranked(query, limit * 4, live)]
        found = catalog.rows_numbered(number for number, _ in hits)
        # The two tables' scores do not compare, so words in the title come first.
        hits.sort(key=lambda hit: (-_in_title(found[hit[0]], typed), -hit[1]))
        scores = _scores(catalog, [number for number, _ in hits[:_WEIGHED]], groups)
        hits.sort(key=lambda hit: (-_in_title(found[hit[0]], typed), -scores.get(hit[0], 0)))
        if rows := [found[number] for number, _ in hits if found[number].area in (KNOWLEDGE, INBOX)]:
            break
    return rows[:limit]


def _numbered(catalog: Searchable, text: str) -> list[Row]:
    asked = typed_number(text)
    keyed = catalog.keyed("number", [str(asked.number)]) if asked and asked.series else []
    numbers = [number for series, number in keyed if asked and asked.series in series.split("-")]
    return list(catalog.rows_numbered(numbers).values())


def _stems(text: str, languages: list[str]) -> dict[str, set[str]]:
    """Each typed term, with its stems in the store's other languages. Their filler words count only by themselves."""
    said = words(text)
    telling = [word for word in said if not any(is_filler(language, word) for language in languages)] or said
    return {
        term: {stem for language in languages for stem in word_terms_in(language, word) if len(_parts(word)) == 1}
        for word in telling
        for term in _parts(word)
    }


def _parts(word: str) -> tuple[str, ...]:
    found = word_terms(word)
    return found[:-1] if len(found) > 2 and word.isascii() else found


def _in_title(row: Row, typed: list[str]) -> int:
    return len(set(terms(row.title)).intersection(typed))


def _scores(catalog: Searchable, numbers: list[int], groups: list[list[Term]]) -> dict[int, float]:
    """Each word by its rarity and by how much an item dwells on it, as recall has it. The site does the same."""
    profiles, size = catalog.profiles(numbers), catalog.live_count() + _UNSEEN_ITEMS
    scores = dict.fromkeys(profiles, 0.0)
    known = {term for profile in profiles.values() for term in profile.counts}
    for group in groups:
        whole, starts = {term.text for term in group}, tuple(term.text for term in group if term.is_prefix)
        meant = {term for term in known if term in whole or term.startswith(starts)}
        rarity = math.log(size / max(catalog.frequencies(meant).values(), default=1))
        for number, profile in profiles.items():
            count = sum(profile.counts[term] for term in meant & profile.counts.keys())
            scores[number] += rarity * count / (count + _HALF_SAID)
    return scores


def _spellings(term: str, vocabulary: list[str]) -> list[Term]:
    if is_cjk(term):
        near = [word for word in vocabulary if term in word][:50]
    else:
        slips = 0 if len(term) < 4 else 1 if len(term) < 8 else 2
        near = [
            word for word, *_ in process.extract(term, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=5)
        ]
        # A misspelt or half-typed word keeps the ending that stemming took from the right one.
        near += [word for word in vocabulary if _is_stem_of(word, term)][:5]
    return [Term(term, is_prefix=len(term) > 2), *map(Term, near)]


def _is_stem_of(word: str, typed: str) -> bool:
    slips = 1 if len(word) > 5 else 0
    return len(word) > 4 and OSA.distance(typed[: len(word)], word) <= slips
