"""Whole items compared: their main claims, and then the sentences of what they decide."""

import math
import re
from functools import cached_property
from typing import NamedTuple

from forge_tui.core.format.markdown import paragraphs, plain, section_text, sections
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.deposit_views import Likeness
from forge_tui.gates.likeness.claims import Claim, claim_of, content_terms, weight, wording_of
from forge_tui.gates.likeness.judging import OPPOSITES, REPEAT, UNRELATED, Setting, judge, overlap
from forge_tui.index.terms import terms

_DECIDING = ("Decision", "Rule", "Steps", "Root cause")
_BACKGROUND = ("Problem", "Options", "status", "date")
_MAX_CLAIMS = 24
_MAX_TEXT = 30_000


class Finding(NamedTuple):
    kind: Likeness
    likeness: float
    first: str
    second: str
    """The sentences that it rests on."""


def sentences(markdown: str) -> list[str]:
    split = (
        re.split(r"(?<=[.!?])\s+(?=[A-Z`])|(?<=[。！？])", plain(text)) for text in paragraphs(markdown[:_MAX_TEXT])
    )
    return [sentence.strip() for parts in split for sentence in parts if sentence.strip()]


class Statement:
    """What an item says. Each part is worked out once."""

    def __init__(self, item: Item) -> None:
        self.item = item

    @cached_property
    def headlines(self) -> list[Claim]:
        summary, title = self.item.meta.summary, self.item.title
        return [claim_of(text) for text in dict.fromkeys([summary.removeprefix(f"{title}: "), title])]

    @cached_property
    def details(self) -> list[Claim]:
        texts = [text for name in _DECIDING if (text := section_text(self.item.body, name))]
        if not texts and self.item.role == "constraint":
            texts = [self.item.body]
        return [claim_of(sentence) for sentence in sentences("\n\n".join(texts))[:_MAX_CLAIMS]]

    @cached_property
    def sentences(self) -> list[str]:
        return sentences(self.item.body)

    @cached_property
    def _held(self) -> list[str]:
        """The sentences that it stands behind. What it was asked for, or weighed, may be just what it turns down."""
        lines = self.item.body.split("\n")
        background = (found for found in sections(self.item.body) if found.name in _BACKGROUND)
        others = set(sentences("\n\n".join("\n".join(lines[found.content : found.end]) for found in background)))
        others -= {claim.text for claim in self.details}
        return [sentence for sentence in self.sentences if sentence not in others] if self.details else self.sentences

    @cached_property
    def terms(self) -> set[str]:
        return content_terms(" ".join([self.item.title, self.item.meta.summary, *self.sentences]))

    @cached_property
    def reasons(self) -> set[str]:
        deciding = {claim.text.rstrip(".") for claim in (*self.headlines, *self.details)}
        return content_terms(" ".join([s for s in self.sentences if s.rstrip(".") not in deciding][:8]))

    def nearest_to(self, other: "Statement", count: int) -> list[str]:
        """Its sentences that share most with what the other claims. Those that decide something go first."""
        claimed = set(terms(" ".join(claim.text for claim in (*other.headlines, *other.details))))
        around, deciding = set(terms(" ".join(other.sentences))) - claimed, {claim.text for claim in self.details}

        def nearness(sentence: str) -> float:
            own = set(terms(sentence))
            shared = len(own & claimed) + len(own & around) / 3
            return shared / math.sqrt(len(own) + 8) * (1.5 if sentence in deciding else 1)

        summary = wording_of(self.item.meta.summary)
        ranked = sorted(dict.fromkeys(self._held), key=nearness, reverse=True)[: count + 1]
        return [sentence for sentence in ranked if wording_of(sentence) != summary][:count]

    def says(self, sentence: str) -> bool:
        """Whether it has this already, word for word. A rewording may turn the sense, so that is for a person."""
        return wording_of(sentence) in self._wordings

    @cached_property
    def _wordings(self) -> set[tuple[str, ...]]:
        return {wording_of(own) for own in (self.item.title, self.item.meta.summary, *self.sentences)}


def compare(first: Statement, second: Statement) -> Finding:
    setting = Setting(first.terms, second.terms, overlap(first.reasons, second.reasons))
    findings = [
        Finding(*judge(a, b, setting), a.text, b.text)
        for a in first.headlines
        for b in second.headlines
        if not (_is_topic(first, a) or _is_topic(second, b))
    ]
    best = max(findings, key=lambda f: (f.kind in OPPOSITES, f.kind == REPEAT, f.likeness), default=None)
    best = best or Finding(UNRELATED, 0, first.item.title, second.item.title)
    if best.kind in OPPOSITES:
        return best
    return contradiction([*first.headlines[:1], *first.details], second, setting, strict=best.kind != REPEAT) or best


def compare_claims(first: str, second: str) -> Likeness:
    """How two sentences about one item relate."""
    return judge(claim_of(first), claim_of(second), Setting(set(), set(), 1.0)).kind


def _is_topic(statement: Statement, claim: Claim) -> bool:
    """An imported heading may name a topic, and claim nothing."""
    source = statement.item.meta.source
    return bool(source and claim.text == statement.item.title and (source.part or len(claim.slots) < 3))


def contradiction(claims: list[Claim], other: Statement, setting: Setting, strict: bool) -> Finding | None:
    """One of `claims` that opposes what the other decides. Between items on different subjects, be `strict`."""
    theirs = [*other.headlines[:1], *other.details]
    agreed = {claim.text for claim in theirs} & {claim.text for claim in claims}
    for ours in (claim for claim in claims if claim.text not in agreed):
        for own in (claim for claim in theirs if claim.text not in agreed):
            if weight(ours.slots.keys() & own.slots.keys()) < (3 if strict else 1.5):
                continue
            kind, likeness = judge(
                ours, own, setting._replace(first_terms=set(ours.slots), second_terms=set(own.slots))
            )
            strict_bar = 0.75 if kind == "choice" else 0.85
            if kind in OPPOSITES and likeness >= (strict_bar if strict else 0.6):
                return Finding(kind, likeness, ours.text, own.text)
    return None
