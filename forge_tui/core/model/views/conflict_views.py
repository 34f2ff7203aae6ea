"""Conflicts, stopped merges and rules, as a person rules on them."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.model.lifecycle import Confirmation, RulePreference, Status
from forge_tui.core.model.views.record_views import ConflictHead, ConflictView, RuleView, SideView
from forge_tui.core.model.views.write_views import Written

SideStatus = Literal["gone", Status, Confirmation]


class RuleSuggestion(TypedDict):
    rule: str
    keep: str
    summary: str


class ListedConflict(ConflictView):
    because: str
    suggestions: list[RuleSuggestion]


class CurrentSide(SideView):
    """A side as it reads today."""

    body: str
    title: str
    status: SideStatus
    applies_when: dict[str, str]
    cautions: list[str]
    task: str


class ShownConflict(ConflictHead):
    sides: dict[str, CurrentSide]
    because: str
    suggestions: list[RuleSuggestion]
    could_prefer: dict[RulePreference, str]
    is_one_text: bool
    """Whether the sides are two versions of one text."""


class MergeSide(TypedDict):
    id: str
    text: str
    is_there: bool
    path: str
    by: str


class UnmergedFile(TypedDict):
    id: str
    path: str
    kind: Literal["git"]
    status: Literal["open"]
    version: str
    title: str
    role: str
    during: str
    clashes: list[str]
    sides: dict[str, MergeSide]


class ConflictList(TypedDict):
    items: list[ListedConflict]
    unmerged: list[UnmergedFile]


class SuspectSide(TypedDict):
    id: str
    path: str
    title: str
    source: str | None
    claim: str


class Suspect(TypedDict):
    """Two items that are about one thing. Nothing says yet that they disagree."""

    score: float
    shared: list[str]
    sides: dict[str, SuspectSide]


class ScanReport(TypedDict):
    items: list[ConflictView]
    found: list[str]
    suspects: list[Suspect]
    settled: list[str]


class ScanResult(Written, ScanReport):
    pass


class Ruled(Written):
    effects: list[str]


class RuleRecord(TypedDict):
    """Ids of conflicts: people's rulings that a rule agrees and disagrees with, and what it has settled itself."""

    agrees: list[str]
    disagrees: list[str]
    settled: list[str]


class ListedRule(RuleView, RuleRecord):
    next: str | None


class RuleList(TypedDict):
    items: list[ListedRule]


class RuleReport(RuleRecord):
    effects: list[str]
    reopened: NotRequired[list[str]]


class RuleResult(Written, RuleReport):
    pass
