"""The records that are not items, as they are stored."""

from typing import TypedDict

from forge_tui.core.model.lifecycle import (
    ConflictKind,
    ConflictStatus,
    Risk,
    RulePreference,
    RuleStage,
    RulingKind,
    TaskStatus,
)
from forge_tui.core.model.roles import RoleName
from forge_tui.core.model.views.item_views import RevisionView, StampView


class RecordView(TypedDict):
    id: str
    path: str
    version: str
    body: str


class GoldenView(RecordView):
    files: list[str]
    symbols: list[str]
    in_scope: str | None
    expect: list[str]


class NoteView(RecordView, StampView):
    title: str
    summary: str
    kind: str
    task: str
    why: str
    item: str | None
    steps: int
    removed: list[str]
    sources: list[str]


class TaskView(RecordView, StampView):
    title: str
    goal: str
    status: TaskStatus
    branch: str
    commit: str | None
    done: list[str]
    next: list[str]
    blockers: list[str]
    unreviewed: bool
    """An agent wrote some of it."""


class TaskList(TypedDict):
    items: list[TaskView]


class SideView(TypedDict):
    id: str
    layer: str
    role: str
    source: str
    date: str
    scope: list[str]
    evidence: list[str]
    checked: int
    claim: str
    text: str


class RulingView(StampView):
    how: RulingKind
    keep: str | None
    dismissed: bool
    why: str
    rule: str | None


class ConflictHead(RecordView, StampView):
    title: str
    summary: str
    kind: ConflictKind
    risk: Risk
    status: ConflictStatus
    raised: str
    ruling: RulingView | None


class ConflictView(ConflictHead):
    sides: dict[str, SideView]


class CoverageView(TypedDict):
    kind: ConflictKind | None
    role: RoleName | None
    scope: str | None


class RuleView(RecordView):
    title: str
    summary: str
    when: CoverageView
    prefer: RulePreference
    stage: RuleStage
    status: RuleStage
    share: int
    origin: str | None
    reviewed: str | None
    steps: list[RevisionView]
