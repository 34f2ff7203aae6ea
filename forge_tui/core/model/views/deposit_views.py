"""What the deposit gate answers, and what a person judges a candidate by."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.model.lifecycle import ConflictKind
from forge_tui.core.model.views.write_views import Written

Outcome = Literal["skip", "create", "update", "conflict"]
CitationState = Literal["found", "missing", "unverified"]
Likeness = Literal["repeat", "unrelated", ConflictKind]
UNLIKE_ANY = "nothing like it"
"""The verdict that a candidate stores when the gate found no neighbour."""


class DepositReport(TypedDict):
    outcome: Outcome
    reason: str
    id: str | None
    target: str | None
    verdicts: dict[str, str]
    flags: list[str]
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


class NearItem(TypedDict):
    id: str
    path: str
    title: str
    kind: Likeness


class Dossier(TypedDict):
    citations: list[CitationView]
    cautions: list[str]
    nearest: list[NearItem]
    waits_in: str | None
    """`aside`, or the other branch that has it."""
