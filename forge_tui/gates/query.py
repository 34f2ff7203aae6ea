"""What a recall asks: the task's words with their weights, and the files and symbols that it names."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from forge_tui.index.anchors import without_extension
from forge_tui.index.terms import symbol_key, terms, word_terms, words

_LATER_LINES = 0.5
_PATH_WORDS = 0.5
_MAX_TEXT = 400_000
_MAX_FILES = 300
_MAX_TERMS = 400
_PATH = re.compile(r"[\w.@+\[\]/-]+")
_CODE_NAME = re.compile(r"`([\w.:#]+)(?:\(\))?`|(?<![\w/.])([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*)(\()?|, in (\w+)")


class Question(NamedTuple):
    text: str = ""
    files: Sequence[str] = ()
    """Spelled from the repository's root."""
    symbols: Sequence[str] = ()
    scope: str | None = None


class Query(NamedTuple):
    question: Question
    weights: dict[str, float]
    """Of the terms in the task's text and symbols."""
    path_weights: dict[str, float]
    """Of the terms in its files' paths."""
    pairs: dict[str, float]
    spelled: dict[str, str]
    """The word that each term came from."""
    paths_in_text: list[str]
    symbols: set[str]


def parse_query(question: Question, aliases: dict[str, list[str]]) -> Query:
    text = question.text.strip()[:_MAX_TEXT]
    question = question._replace(text=text, files=list(dict.fromkeys(question.files))[:_MAX_FILES])
    lines = list(dict.fromkeys(text.splitlines()))
    query = Query(question, {}, {}, {}, {}, _paths_in("\n".join(lines)), set(map(symbol_key, question.symbols)))
    # A stack trace states its error last, so the last lines are read before the middle ones.
    for number, line in enumerate([*lines[:20], *lines[:19:-1]]):
        _read_line(query, line, _LATER_LINES if number else 1.0)
    for symbol in question.symbols[:_MAX_FILES]:
        _read_line(query, symbol, 1.0 if len(question.symbols) <= 3 else _LATER_LINES)
    for path in question.files:
        for word in words(without_extension(path)):
            for term in word_terms(word):
                query.path_weights[term] = _PATH_WORDS
                query.spelled.setdefault(term, word.lower())
    for quoted, name, called, frame in _CODE_NAME.findall("\n".join(lines)):
        looks_like_code = called or not (name.isalpha() and name[1:] == name[1:].lower())
        query.symbols.update(map(symbol_key, filter(None, [quoted, frame, looks_like_code and name])))
    _add_aliases(query, aliases)
    return query


def _read_line(query: Query, line: str, weight: float) -> None:
    found = []
    for word in words(line) if len(query.weights) < _MAX_TERMS else ():
        for term in word_terms(word):
            found.append(term)
            query.spelled.setdefault(term, term if not term.isascii() else word.lower())
    for term in found[:_MAX_TERMS]:
        query.weights[term] = max(weight, query.weights.get(term, 0))
    for first, second in pairwise(found[:_MAX_TERMS]):
        if first != second:
            query.pairs.setdefault(f"{first} {second}", weight)


def _paths_in(text: str) -> list[str]:
    tokens = (token.rstrip(".").strip("[]") for token in dict.fromkeys(_PATH.findall(text.replace("\\", "/"))))
    paths = [token.removeprefix("./") for token in tokens if "/" in token.strip("/") or "." in token[1:]]
    return [path for path in dict.fromkeys(paths) if len(path) < 400][-_MAX_FILES * 4 :]


def _add_aliases(query: Query, aliases: dict[str, list[str]]) -> None:
    for name, others in aliases.items():
        spellings = [found for spelling in (name, *others) if (found := terms(spelling))]
        weight = max((min(query.weights.get(term, 0) for term in found) for found in spellings), default=0)
        for term in (term for found in spellings for term in found) if weight else ():
            query.weights.setdefault(term, weight)
            query.spelled.setdefault(term, name)
