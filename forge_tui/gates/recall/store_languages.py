"""A task's words as the store's items spell them, where those are not in English."""

from forge_tui.gates.recall.query import Query
from forge_tui.index.languages import LANGUAGES, is_cjk_filler, is_filler, word_terms_in
from forge_tui.index.searchable import Searchable
from forge_tui.index.terms import STOP_WORDS, word_terms, words


def in_store_languages(catalog: Searchable, query: Query) -> Query:
    """Filler words are dropped, and a word's term gives way to each of its stems that some item has."""
    languages = sorted(catalog.keys_among("language", LANGUAGES))
    if not languages and query.question.text.isascii():
        return query
    spoken = _spoken_in(query.question.text, languages)
    stems = {
        term: _stems(term, word, languages)
        for term, word in query.spelled.items()
        if not is_cjk_filler(term) and not any(is_filler(language, word) for language in spoken)
    }
    known = catalog.frequencies({stem for found in stems.values() for stem in found}) if languages else {}
    result = query._replace(weights={}, pairs={}, spelled={})
    for term in stems:
        stems[term] = [stem for stem in stems[term] if stem in known] or [term]
        for stem in stems[term] if term in query.weights else ():
            result.weights[stem] = max(query.weights[term], result.weights.get(stem, 0))
            result.spelled.setdefault(stem, query.spelled[term])
    for (first, second), weight in query.pairs.items():
        result.pairs.update({(one, other): weight for one in stems.get(first, ()) for other in stems.get(second, ())})
    return result


def _spoken_in(text: str, languages: list[str]) -> list[str]:
    """In an English sentence, "bin" and "war" are words like any other."""
    said = [word.lower() for word in words(text[:2000])]
    english = [word for word in said if word in STOP_WORDS]
    return [
        language
        for language in languages
        if sum(is_filler(language, word) for word in said if word not in STOP_WORDS)
        > sum(not is_filler(language, word) for word in english)
    ]


def _stems(term: str, word: str, languages: list[str]) -> list[str]:
    is_whole_word = word_terms(word) == (term,)
    others = (stem for language in languages if is_whole_word for stem in word_terms_in(language, word))
    return list(dict.fromkeys([term, *others]))
