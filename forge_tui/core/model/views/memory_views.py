"""The daily log, tasks, a conversation's context, and a newcomer's tour."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.roles import RoleName
from forge_tui.core.model.views.deposit_views import Outcome
from forge_tui.core.model.views.item_views import PackOriginView
from forge_tui.core.model.views.recall_views import Lead
from forge_tui.core.model.views.record_views import NoteView, TaskView
from forge_tui.core.model.views.write_views import Written

Layer = Literal["project", "task", "conversation", "user"]


class LogEntry(NoteView):
    became: list[str]


class DigestEntry(TypedDict):
    id: str
    title: str
    at: str
    by: str
    what: str
    detail: str


class Digest(TypedDict):
    days: int
    since: str
    notes: list[DigestEntry]
    deposits: list[DigestEntry]
    rulings: list[DigestEntry]
    tasks: list[DigestEntry]
    due: list[DigestEntry]
    due_earlier: int


class TaskReport(TypedDict):
    task: TaskView


class SavedTask(Written, TaskReport):
    pass


class TaskCommit(TypedDict):
    commit: str
    author: str
    subject: str


class SinceCheckpoint(TypedDict):
    commits: list[TaskCommit]
    files: list[str]
    more_files: int
    warnings: list[str]


class ResumedTask(TaskReport):
    since: SinceCheckpoint


class ContextLineView(TypedDict):
    layer: Layer
    text: str
    source: str
    remarks: NotRequired[list[str]]


class ClashView(TypedDict):
    sides: list[ContextLineView]
    because: str
    sure: bool
    rule: str | None
    kept: str | None
    advice: str


class ContextAnswer(TypedDict):
    lines: list[ContextLineView]
    leads: list[Lead]
    clashes: list[ClashView]
    omitted: dict[Layer, int]
    warnings: list[str]


class ItemEffect(TypedDict):
    """What one item means for a task."""

    id: str
    role: RoleName
    title: str
    status: Status
    source: str | None
    from_pack: PackOriginView | None
    applies_when: dict[str, str]
    stale: bool
    stale_because: list[str]
    effect: str
    sections: dict[str, str]
    reading: NotRequired[str]
    """A model's words on a constraint, which never replace the constraint's own."""


class DepositOutcome(TypedDict):
    outcome: Outcome
    reason: str
    id: str | None
    target: str | None


class Consultation(TypedDict):
    effect: list[ItemEffect]
    leads: list[Lead]
    deposit: DepositOutcome | None
    questions: list[str]
    model: str | None
    warnings: list[str]


class SecondOpinion(TypedDict):
    id: str
    advice: str
    """A, B, merge, both or unsure."""
    why: str
    model: str


class TourStop(TypedDict):
    id: str
    title: str
    path: str
    read: bool


class TourChapter(TypedDict):
    scope: str
    title: str
    stops: list[TourStop]
    more: int


class TourView(TypedDict):
    chapters: list[TourChapter]
    more_scopes: list[str]
