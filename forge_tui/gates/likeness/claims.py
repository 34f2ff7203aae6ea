"""One sentence as a claim: what it is about, what it chooses, how much, and whether it says yes or no."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from forge_tui.core.format.text import CJK
from forge_tui.gates.likeness import lexicon
from forge_tui.gates.likeness.quantities import PLACEHOLDER, Amounts, take_amounts
from forge_tui.index.terms import word_terms

_TOKEN = re.compile(rf"{'|'.join(lexicon.CHINESE_WORDS)}|[{CJK}]|[^\W{CJK}]+(?:\+\+|#)?|[{PLACEHOLDER},;:，；]")
_REWRITES = {
    r"(?i)\bcan't\b|\bwon't\b|n't\b|\bno longer\b": " not",
    r"(?i)\b(?:no|not|never) (?:more|longer|larger|later|bigger) than\b|\b(?:not|never) exceed\w*|\bup to\b": "at most",
    r"(?i)\b(?:no|not) (?:less|fewer|shorter) than\b": "at least",
    r"(?i)\btim(?:e|es|ed|ing)[ -]out\b": "timeout",
    r"(?i)\b(log|sign)(?:s|ged|ed|ging|ing)?[ -](in|out)\b": r"log\2",
    r"(?i)\bby default\b|\bdefaults? to\b": " default ",
    r"(?i)\bby hand\b": "manually",
    r"(?i)\bnon-": "non",
    r"[❌✗🚫]": " not ",
    r"不超过|不得超过|不能超过|不多于": "最多",
    r"没有|没": "未",
}
# "From a queue, never in the request": the second half is what was turned down, and does not negate the first.
_CONTRAST = re.compile(
    r"(?i)(?:[,;(]\s*(?:and |but )?|\s(?:and|but)\s)(?:not|never|no)\b|\binstead of\b|\brather than\b|而不是|而非|，不"
)

SUBJECT, WEAK, CHOICE = 0, 1, 2


@dataclass
class Claim:
    text: str
    slots: dict[str, int] = field(default_factory=dict)
    """Each term, in order, and whether it stands where a subject or a choice would."""
    names: set[str] = field(default_factory=set)
    """The terms that are written as names: Redis, gRPC."""
    poles: dict[int, int] = field(default_factory=dict)
    after_order_word: set[str] = field(default_factory=set)
    amounts: Amounts = field(default_factory=dict)
    negated: bool = False
    turned_down: set[str] = field(default_factory=set)


def weight(terms: set[str]) -> float:
    """A Chinese character is about half a word."""
    return sum(0.5 if len(term) == 1 and not term.isascii() else 1 for term in terms)


def wording_of(sentence: str) -> tuple[str, ...]:
    """Its words and signs in order, without articles, the first capital or the full stop."""
    tokens = re.findall(rf"[{CJK}]|-*[^\W{CJK}]+|[<>=!]+|\S", sentence.strip().rstrip(".。"))
    return tuple(
        t if at else t.lower() for at, t in enumerate(t for t in tokens if t.lower() not in ("a", "an", "the"))
    )


def content_terms(text: str) -> set[str]:
    return {term for token in _TOKEN.findall(_rewritten(text)) for term in _terms(token)}


@lru_cache(maxsize=50_000)
def claim_of(sentence: str) -> Claim:
    text = _rewritten(sentence[:400]).rstrip(" .。")
    main, *rest = _CONTRAST.split(text, maxsplit=1)
    if len(main.split()) < 2 and main.isascii():
        main, rest = text, []
    main, amounts = take_amounts(main)
    claim = Claim(sentence, amounts=amounts)
    tokens = _TOKEN.findall(main)
    is_title_case = sum(token[0].isupper() for token in tokens) > max(2, len(tokens) * 0.6)
    slot = SUBJECT
    for at, token in enumerate(tokens):
        word, following = token.lower(), [later.lower() for later in tokens[at + 1 : at + 3]]
        if word in lexicon.NEGATIONS:
            claim.negated = not claim.negated or word in ("no", "nothing")
        elif _is_pole(word, following):
            claim.poles.setdefault(*lexicon.POLES[word])
        elif word in lexicon.CHOICE_MARKS or word in lexicon.WEAK_CHOICE_MARKS or word in lexicon.SUBJECT_MARKS:
            slot = _slot_after(word, slot, {*claim.slots.values()})
        elif word in ",;，；":
            slot = SUBJECT
        else:
            for term in _terms(token):
                claim.slots.setdefault(term, slot)
                if token != word and not is_title_case and (at or token[1:] != word[1:]):
                    claim.names.add(term)
                if lexicon.ORDER_AXIS in claim.poles:
                    claim.after_order_word.add(term)
    claim.turned_down = content_terms(" ".join(rest)) - claim.slots.keys()
    return claim


def _slot_after(mark: str, slot: int, filled: set[int]) -> int:
    if mark in lexicon.SUBJECT_MARKS:
        return SUBJECT
    if mark in ("in", "with", "as", "by", "on") and filled <= {CHOICE}:  # "Use tabs in Makefiles."
        return SUBJECT
    if mark in lexicon.CHOICE_MARKS:
        return CHOICE
    return SUBJECT if slot == CHOICE and mark == "to" else WEAK  # "Use X to do Y".


def _is_pole(word: str, following: list[str]) -> bool:
    if word not in lexicon.POLES:
        return False
    if word == "on":  # "Is on", and not "on Mondays".
        return not following or following[0] in ("default", "in", "for", "unless", "until", ",")
    if lexicon.POLES[word][0] == lexicon.ORDER_AXIS:  # "After 30 seconds" orders nothing.
        return PLACEHOLDER not in following[:1]
    return True


def _rewritten(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace(",不", "，不")
    for pattern, plain in _REWRITES.items():
        text = re.sub(pattern, plain, text)
    return text


@lru_cache(maxsize=50_000)
def _terms(token: str) -> list[str]:
    if re.match(f"[{CJK}]", token):
        return [character for character in token if character not in lexicon.FILLERS]
    found = word_terms(token) if token[0].isalnum() else ()
    return [term for term in found[-1:] if term not in lexicon.FILLERS]
