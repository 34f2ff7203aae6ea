"""A search of the items' text, which each catalog puts in its own database's language."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Term(NamedTuple):
    text: str
    in_head: bool = False
    """Whether it must stand in the title, the summary or another field, and not only in the body."""
    is_prefix: bool = False


Alternatives = Sequence[Sequence[Term]]
"""Met by an item that has all the terms of any one entry."""


class TextQuery(NamedTuple):
    all_of: Sequence[Alternatives]

    @classmethod
    def any_of(cls, terms: Iterable[Term]) -> "TextQuery":
        return cls([[[term] for term in terms]])
