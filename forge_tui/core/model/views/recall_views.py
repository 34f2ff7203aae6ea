"""What the read gate answers."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from forge_tui.core.errors import ProblemView
from forge_tui.core.model.notices import Notice
from forge_tui.core.model.views.item_views import ItemHead, PackOriginView

SignalKind = Literal[
    "anchor", "symbol", "trigger", "import", "scope", "module", "mention", "source", "successor", "link", "linked",
    "title", "concept", "cue", "summary", "text", "phrase", "meaning",
]  # fmt: skip


class SignalView(TypedDict):
    kind: SignalKind
    detail: str
    score: float


class Scored(ItemHead):
    symbols: list[str]
    applies_when: dict[str, str]
    invalid_when: str | None
    updated_at: str | None
    from_pack: PackOriginView | None
    unreviewed: bool
    score: float
    why: list[str]
    conflicts: list[str]
    stale: bool
    signals: NotRequired[list[SignalView]]
    """With `explain`."""


class Hit(Scored):
    stale_because: list[str]
    passage: str
    """The item's own words where it decides. Empty if the budget has no room for them."""


class NearMiss(Scored):
    left_out: str


class Lead(TypedDict):
    """A near miss, for the caller to open or ignore."""

    id: str
    title: str


class Findings(TypedDict):
    hits: list[Hit]
    leads: list[Lead]
    threshold: NotRequired[float]
    near_misses: NotRequired[list[NearMiss]]


class RecallAnswer(Findings):
    warnings: list[str]


class Recalled(NamedTuple):
    """A recall on its way to becoming an answer, while its warnings still have their kinds."""

    found: Findings
    warnings: list[Notice]


class GoldenResult(TypedDict):
    id: str
    path: str
    task: str
    ranks: dict[str, int | None]
    false_alarms: list[str]
    passed: bool


class Evaluation(TypedDict):
    passed: bool
    expected: int
    hits: int
    first: int
    mean_reciprocal_rank: float | None
    false_alarms: int
    cases: list[GoldenResult]
    problems: list[ProblemView]


class SemanticStatus(TypedDict):
    enabled: bool
    model: str | None
    items: int
    warnings: list[str]
