"""What the site's search reads. The terms are the index's own, so that it ranks as `search` does."""

import json
from collections import defaultdict

from forge_tui.core.format.text import without_accents
from forge_tui.index.indexing import text_of
from forge_tui.index.languages import fillers, word_terms_in
from forge_tui.index.terms import STOP_WORDS, is_cjk, parts_of_name, word_terms, words
from forge_tui.sharing.site.safe_html import plain_text
from forge_tui.sharing.site.site_items import SiteItem


def search_script(views: list[SiteItem]) -> str:
    """A script, because a page that was opened as a file may not fetch data."""
    items, languages, said = [], set[str](), set[str]()
    counts: dict[str, list[float]] = defaultdict(list)
    for number, view in enumerate(views):
        indexed, text = text_of(view, view["body"]), plain_text(view)
        cued = {term: 0.0 for cue in indexed.cues for term in cue}
        for term, count in (cued | indexed.counts).items():
            counts[term] += [number, round(count, 1)]
        own = {"page": view["page"], "id": view["id"], "number": view["number"], "text": text}
        items.append({**own, "title": indexed.fields["title"]})
        languages.update(filter(None, [indexed.language]))
        said.update(words(" ".join([view["title"], view["summary"], *view["concepts"], *view["scope"], text])))
    stop = sorted(STOP_WORDS.union(*map(fillers, languages)))
    data = {"items": items, "counts": counts, "stems": _stems(said, sorted(languages), counts), "fillers": stop}
    return f"const SEARCH = {json.dumps(data, separators=(',', ':'))};\n"


def _stems(said: set[str], languages: list[str], counts: dict[str, list[float]]) -> dict[str, list[str]]:
    """The browser has no stemmer, so it gets the terms of each word that the items have."""
    stems: dict[str, set[str]] = defaultdict(set)
    for word in sorted(said.union(*(parts_of_name(word) for word in said if word.isascii()))):
        for terms in (word_terms(word), *(word_terms_in(language, word) for language in languages)):
            if terms and terms[-1] in counts and not is_cjk(terms[-1]):
                stems[without_accents(word).lower()].add(terms[-1])
    return {word: sorted(terms) for word, terms in stems.items() if terms != {word}}
