"""Warnings. A caller reads the sentence, and code goes by the kind."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Self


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


class Notice(str):
    """It is its sentence, so an answer that holds one is still plain JSON."""

    kind: NoticeKind
    ids: tuple[str, ...]
    """The items that it is about."""

    def __new__(cls, kind: NoticeKind, sentence: str, ids: Sequence[str] = ()) -> Self:
        notice = super().__new__(cls, sentence)
        notice.kind, notice.ids = kind, tuple(ids)
        return notice

    def __getnewargs__(self) -> tuple[NoticeKind, str, tuple[str, ...]]:  # type: ignore[override]
        """So that callers can copy and pickle an answer."""
        return self.kind, str(self), self.ids
