"""What is due, what is wrong, and how the store is doing."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.errors import ProblemView
from forge_tui.core.model.views.branch_views import BranchReport
from forge_tui.core.model.views.import_views import BehindDocument
from forge_tui.core.model.views.item_views import ItemView, StaleReason
from forge_tui.core.model.views.write_views import Written

Advice = Literal["keep", "demote", "retire"]


class DueItem(ItemView):
    reasons: list[StaleReason]


class DueList(TypedDict):
    items: list[DueItem]


class StatusEntry(TypedDict):
    ref: str
    """An id or a path."""
    why: str
    title: str


class StatusPart(TypedDict):
    name: str
    title: str
    count: int
    entries: list[StatusEntry]
    """The first few."""
    next: str | None
    """The command to run, if anything waits."""
    purpose: str
    unchecked: str
    """Why the count may be too low, if so."""


class AgentState(TypedDict):
    agent: str
    set_up: bool
    outdated: list[str]
    """The files that `setup` would change."""
    hooks_heard: str | None
    server_heard: str | None
    """When, in this clone."""
    steps: list[str]


class StatusReport(TypedDict):
    agents: list[AgentState]
    behind: list[BehindDocument]
    fault: str
    parts: list[StatusPart]


class DriftCommit(TypedDict):
    commit: str
    at: str
    author: str
    subject: str


class Drift(TypedDict):
    anchor: str
    then: str | None
    now: str
    commits: list[DriftCommit]


class CheckReport(BranchReport):
    """The branch's keys are there only if a base was given."""

    problems: list[ProblemView]


class HealthBar(TypedDict):
    label: str
    value: int
    ids: list[str]
    weeks: NotRequired[list[int]]
    note: NotRequired[str]


class HealthFigure(TypedDict):
    name: str
    title: str
    headline: str
    bars: list[HealthBar]


class Suggestion(TypedDict):
    id: str
    advice: Advice
    why: str


class HealthReport(TypedDict):
    figures: list[HealthFigure]
    suggestions: list[Suggestion]


class ForgetReport(TypedDict):
    removed: list[str]
    history: str
    """What Git still holds of it."""
    purge: str | None
    """The command that would remove that too."""


class Forgotten(Written, ForgetReport):
    pass
