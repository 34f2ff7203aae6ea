"""Chores, what became of their answers, and the batch that waits."""

from typing import Literal, TypedDict

from forge_tui.core.model.chore_marks import ChoreKind
from forge_tui.core.model.views.write_views import Written


class ChoreView(TypedDict):
    id: str
    kind: ChoreKind
    title: str
    material: dict[str, object]


class ChoreList(TypedDict):
    items: list[ChoreView]
    asks: dict[ChoreKind, str]
    """What to answer, for each kind among the items."""
    remaining: int
    """How many more are free to take."""


class AnswerOutcome(TypedDict):
    id: str
    outcome: Literal["waits", "nothing", "refused"]
    reason: str
    candidates: list[str]


class Answered(Written):
    items: list[AnswerOutcome]


class ChoreRun(TypedDict):
    items: list[AnswerOutcome]
    remaining: int
    stopped: str
    """Why it ended early, if it did."""


class Difference(TypedDict):
    key: str
    before: str
    after: str


class BatchRow(TypedDict):
    path: str
    version: str
    about: str
    """The id of the item that it would change, or its own if it is new."""
    title: str
    flags: list[str]
    differences: list[Difference]


class ChoreBatch(TypedDict):
    items: list[BatchRow]
