"""What the deposit gate answers, and what a person judges a candidate by."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.model.lifecycle import ConflictKind
from forge_tui.core.model.views.write_views import Written

Outcome = Literal["skip", "create", "update", "conflict"]
CitationState = Literal["found", "missing", "unverified"]
Likeness = Literal["repeat", "unrelated", ConflictKind]
UNLIKE_ANY = "nothing like it"
"""The verdict that a candidate stores when the gate found no neighbour."""


class NearView(TypedDict):
    id: str
    status: str
    """Or `waiting` for a candidate, and `rejected` for one that was turned down."""
    title: str
    summary: str
    sentences: list[str]
    """Those of its own that are nearest to the deposit."""


class DepositReport(TypedDict):
    outcome: Outcome
    reason: str
    id: str | None
    target: str | None
    verdicts: dict[str, str]
    flags: list[str]
    near: list[NearView]
    note: NotRequired[str]
    """The id of the note that a skipped deposit has left."""


class DepositResult(Written, DepositReport):
    pass


class CitationView(TypedDict):
    cited: str
    state: CitationState
    detail: str
    path: str
    first_line: int
    line: int
    code: str


class NearItem(NearView):
    path: str
    kind: Likeness
    matching: list[str]
    """The candidate's sentences that are nearest to it."""


class Dossier(TypedDict):
    citations: list[CitationView]
    cautions: list[str]
    nearest: list[NearItem]
    waits_in: str | None
    """`aside`, or the other branch that has it."""
