"""What a recall asks: the task's words with their weights, and the files and symbols that it names."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from forge_tui.core.format.text import composed
from forge_tui.index.anchors import without_extension
from forge_tui.index.terms import is_cjk, parts_of_name, symbol_key, terms, word_terms, words

_OPENING_LINES = 20
_LATER_LINES = 0.6
_PATH_WORDS = 0.3
_IDENTIFIER = 1 / 3
"""`WebhookQueue` is one word that gives three terms, so each counts for less."""
_REPEATS = 0.25
_MAX_TEXT = 400_000
_MAX_FILES = 300
_MAX_TERMS = 400
_MAX_PATH_TERMS = 100
# What any change or any repository says. A small store cannot learn from its own text that these tell little.
_ROUTINE_WORDS = """
add address adr allow apply based branch bug change changelog chore clean cleanup code comment commit correct create
decision doc ensure existing feat feature feedback file first fix get implement improve index init initial instead
internal introduce issue keep lib like lint main make md merge minor missing move need new one pkg pr readme record
refactor remove rename review set src still suggestion support test two typo update use util way wip work
"""
_ROUTINE = frozenset(terms(_ROUTINE_WORDS))
# How people talk to an agent. No item has these, so each would count as a sign that the task is about something else.
_CHATTER_WORDS = """
actually afterwards ahead anyone anything anyway appreciate awesome basically bit bother btw cheers colleague cool
couple curious definitely else everything feel figure glad gonna got great guess guys hello hey hi hmm honestly hope
idea kinda know little look lot maybe mind morning nice noticed ok okay ought perhaps please pretty probably quick
quickly quite really said say see seems somebody someone something sorry stuff suppose sure take tell thank
thanks thing things think thinking thought today told tomorrow totally wanna want wanted well wonder wondering yeah
yes yesterday
"""
_CHATTER = frozenset(_CHATTER_WORDS.split())
_SPOKEN = re.compile(r"(?i)\b(?:I|me|my|you|please)\b")
_GREETING = r"(?i)\W*(?:hi|hello|hey|good \w+|thanks|thank you|ok|okay|你好|こんにちは)\b[ ,]*\w*\W*"
_PATH = re.compile(r"(?:[\w.@+\[\]/-]|(?<=/)\([\w.-]+\)(?=/))+")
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
    """Of the terms in the task's text, symbols and paths."""
    pairs: dict[tuple[str, str], float]
    spelled: dict[str, str]
    """The word that each term came from."""
    paths_in_text: list[str]
    symbols: set[str]


def plainness(term: str) -> float:
    return 0.5 if term in _ROUTINE else 1.0


def parse_query(question: Question, aliases: dict[str, list[str]]) -> Query:
    text = composed(question.text.strip())
    if len(text) > _MAX_TEXT:
        text = f"{text[: _MAX_TEXT // 2]}\n{text[-_MAX_TEXT // 2 :]}"
    question = question._replace(text=text, files=[*dict.fromkeys(map(_without_line, question.files))])
    lines = list(dict.fromkeys(text.splitlines()))
    if len(lines) > 1 and re.fullmatch(_GREETING, lines[0]):
        lines = [line for line in lines[1:] if line.strip()]
    lines[:_OPENING_LINES] = map(_without_chatter, lines[:_OPENING_LINES])
    spaced = apart_from_cjk("\n".join(lines))
    paths = _paths_in(spaced if spaced.isascii() else "\n".join([*lines, spaced]))
    query = Query(question, {}, {}, {}, paths, set(map(symbol_key, question.symbols)))
    said = Counter[str]()
    symbols = question.symbols[:_MAX_FILES]
    # A stack trace states its error last, so the last lines are read before the middle ones.
    ordered = [*lines[:_OPENING_LINES], *symbols, *reversed(lines[_OPENING_LINES:])]
    for number, line in enumerate(ordered):
        if len(query.weights) >= _MAX_TERMS or said.total() >= _MAX_TERMS * 5:
            break
        foremost = number == 0 or (len(symbols) <= 3 and line in symbols)
        said.update(_read_line(query, line, 1.0 if foremost else _LATER_LINES))
    for term, count in said.items():
        query.weights[term] *= 1 + _REPEATS * math.log(min(count, 10))
    # With no text, the paths are all of the question.
    _read_paths(query, _PATH_WORDS if said else 1.0)
    for quoted, name, called, frame in set(_CODE_NAME.findall(spaced)):
        looks_like_code = called or not (name.isalpha() and name[1:] == name[1:].lower())
        query.symbols.update(map(symbol_key, filter(None, [quoted, frame, name if looks_like_code else ""])))
    _add_aliases(query, aliases)
    for term in query.weights:
        query.weights[term] *= plainness(term)
    for pair in query.pairs:
        query.pairs[pair] *= min(map(plainness, pair))
    return query


def _without_chatter(line: str) -> str:
    if not _SPOKEN.search(line):
        return line
    return " ".join(word for word in line.split() if word.lower().strip(".,!?:;") not in _CHATTER)


def _spell(query: Query, text: str) -> list[str]:
    """The terms of a text, noting the word that each came from."""
    found = []
    for word in words(text)[:_MAX_TERMS]:
        parts = word_terms(word)[:_MAX_TERMS]
        # A part of `EVENT_BUS_CONFIG` goes by its own name, since an item may have that part alone.
        names = {own[0]: part for part in parts_of_name(word) if (own := word_terms(part))} if len(parts) > 1 else {}
        for term in parts:
            found.append(term)
            query.spelled.setdefault(term, term if is_cjk(term) else names.get(term, word))
    return found[:_MAX_TERMS]


def _read_line(query: Query, line: str, weight: float) -> list[str]:
    found = _spell(query, line)
    plain = {term for word in words(line)[:_MAX_TERMS] if len(parts := word_terms(word)) == 1 for term in parts}
    for term in found:
        share = 1.0 if term in plain or is_cjk(term) else _IDENTIFIER
        query.weights[term] = max(weight * share, query.weights.get(term, 0))
    _add_pairs(query, found, weight)
    return found


def _add_pairs(query: Query, found: list[str], weight: float) -> None:
    for first, second in pairwise(found):
        if first != second and not (second[-1].isdigit() and second.startswith(first)):  # `EC2` is no phrase.
            query.pairs.setdefault((first, second), weight)


def _read_paths(query: Query, weight: float) -> None:
    found = Counter[str]()
    for path in query.question.files[:_MAX_FILES]:
        folder, _, name = without_extension(path).rpartition("/")
        named = _spell(query, name)
        _add_pairs(query, named, weight)
        found.update([*named, *_spell(query, folder)])
    for term, _ in found.most_common(_MAX_PATH_TERMS):
        less, more = sorted((weight, query.weights.get(term, 0)))
        query.weights[term] = more + less / 2


def apart_from_cjk(text: str) -> str:
    """Chinese and Japanese put no space around a path, a name or an error's text."""
    return text if text.isascii() else re.sub(r"(?<=[!-~])(?=[\u2e80-\uffff])|(?<=[\u2e80-\uffff])(?=[!-~])", " ", text)


def _without_line(path: str) -> str:
    name, colon, line = path.partition(":")
    return name if colon and line.replace(":", "").isdigit() else path


def _paths_in(text: str) -> list[str]:
    tokens = (token.rstrip(".").strip("[]") for token in dict.fromkeys(_PATH.findall(text.replace("\\", "/"))))
    paths = [
        token.removeprefix("./")
        for token in tokens
        if "/" in token.strip("/") or "." in token[1:] or token.endswith("file")
    ]
    return [path for path in dict.fromkeys(paths) if len(path) < 400]


def _add_aliases(query: Query, aliases: dict[str, list[str]]) -> None:
    for name, others in aliases.items():
        spellings = [found for spelling in (name, *others) if (found := terms(spelling))]
        weight = max((min(query.weights.get(term, 0) for term in found) for found in spellings), default=0)
        for term in (term for found in spellings for term in found) if weight else ():
            query.weights.setdefault(term, weight)
            query.spelled.setdefault(term, name)
