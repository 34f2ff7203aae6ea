"""Warnings. Code goes by the kind, and a caller gets the sentence."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple


class NoticeKind(Enum):
    UNCONFIRMED = auto()
    """A constraint waits for a person."""
    CONFLICT = auto()
    NOT_RECALLED = auto()
    """An item is there, and recall does not give it."""
    RULES_CUT = auto()
    """Confirmed constraints did not fit."""
    CUT = auto()
    """Something else did not fit a limit or a budget."""
    LEFT_OUT = auto()
    UNREADABLE = auto()
    NOT_FOUND = auto()
    UNCLEAR = auto()
    """The input could mean something else than it was taken for."""
    FALLBACK = auto()
    """A model, the hub or the like was not to be had, and the answer does without."""
    UNCOMMITTED = auto()
    KEPT = auto()
    """Something was left as it is, or saved elsewhere, so that nothing is lost."""
    SIDE_EFFECT = auto()
    NEXT_STEP = auto()
    CAUTION = auto()
    """A text holds a secret, or something else that its reader should look at."""


class Notice(NamedTuple):
    kind: NoticeKind
    sentence: str
    ids: Sequence[str] = ()
    """The items that it is about."""


def sentences_of(notices: Iterable[Notice]) -> list[str]:
    """What an answer holds."""
    return [notice.sentence for notice in notices]
