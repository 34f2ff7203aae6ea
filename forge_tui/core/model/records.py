"""The records of the store that are not items."""

from typing import Annotated, cast

from pydantic import ConfigDict, Field

from forge_tui.core.format.markdown import plain
from forge_tui.core.format.text import digest, one_line
from forge_tui.core.model.item import Record
from forge_tui.core.model.lifecycle import (
    ConflictKind,
    ConflictStatus,
    Risk,
    RulePreference,
    RuleStage,
    RulingKind,
    TaskStatus,
)
from forge_tui.core.model.schema import Fields, Id, Line, Names, Paths, Revision, Scopes, Texts, TypedRole, choice
from forge_tui.core.model.views.record_views import ConflictView, GoldenView, NoteView, RuleView, TaskView


class GoldenFields(Fields):
    id: Id
    files: Paths
    symbols: Names
    in_scope: Line | None = None
    expect: Names
    """The ids that recall must give. None at all means that it must stay silent."""


class GoldenCase(Record[GoldenFields]):
    """A question with a known answer. The body is the task."""

    model = GoldenFields

    def view(self) -> GoldenView:
        return cast(GoldenView, self._dumped())


class NoteFields(Fields):
    id: Id
    by: Line = ""
    at: Line = ""
    kind: Line = "note"
    task: Line = ""
    why: Line = ""
    item: Id | None = None
    steps: int = 0
    """For a refutation: how many steps people had taken on the item by then."""
    removed: Texts
    """For a tombstone: the notes that went with it."""
    sources: Texts
    """For a tombstone: a hash of the place of each imported item, so that following does not bring it back."""


class Note(Record[NoteFields]):
    model = NoteFields

    @property
    def headline(self) -> str:
        return one_line(plain(self.body.strip()[:600].partition("\n")[0].lstrip("#>-* ")), 160)

    def view(self) -> NoteView:
        return cast(NoteView, self._dumped(title=self.headline, summary=one_line(self.body[:2000], 400)))


class TaskFields(Fields):
    id: Id
    goal: Line
    status: Annotated[TaskStatus, choice("a task's status", TaskStatus)] = "open"
    by: Line = ""
    at: Line = ""
    branch: Line = ""
    commit: Line | None = None
    done: Texts
    next: Texts
    blockers: Texts
    unreviewed: bool = False
    uncommitted: dict[str, str] = Field(default_factory=dict, exclude=True)
    """A checksum for each file that differed from `commit` at the checkpoint."""


class Task(Record[TaskFields]):
    model = TaskFields

    def view(self) -> TaskView:
        return cast(TaskView, self._dumped(title=self.meta.goal, unreviewed=self.has_agents_words))

    @property
    def has_agents_words(self) -> bool:
        return self.meta.unreviewed or (bool(self.meta.by) and not self.meta.by.startswith("human:"))


TypedKind = Annotated[ConflictKind, choice("a kind of conflict", ConflictKind)]


class Side(Fields):
    id: Id
    layer: Line = "project"
    role: Line = ""
    source: Line = ""
    date: Line = ""
    scope: Scopes
    evidence: Texts
    checked: int = 0
    """How many of the files and commits that it cites were found."""
    claim: Line = ""
    text: str = ""


class Undo(Fields):
    before: str | None = None
    after: Line | None = None


class RulingFields(Fields):
    how: Annotated[RulingKind, choice("a ruling", RulingKind)]
    keep: Line | None = None
    dismissed: bool = False
    """A false alarm. Its `how` is `both`, which every release can read."""
    by: Line = ""
    at: Line = ""
    why: Line = ""
    rule: Id | None = None
    undo: dict[str, Undo] = Field(default_factory=dict, exclude=True)


class ConflictFields(Fields):
    id: Id
    summary: Line
    kind: TypedKind
    risk: Annotated[Risk, choice("a risk", Risk)] = "high"
    status: Annotated[ConflictStatus, choice("a conflict's status", ConflictStatus)] = "open"
    by: Line = ""
    at: Line = ""
    sides: Annotated[dict[str, Side], Field(min_length=2)]
    raised: Line = ""
    """If a person raised it: why."""
    ruling: RulingFields | None = None


class Conflict(Record[ConflictFields]):
    model = ConflictFields

    def view(self) -> ConflictView:
        return cast(ConflictView, self._dumped(title=self.meta.summary))


class Coverage(Fields):
    kind: TypedKind | None = None
    role: TypedRole | None = None
    scope: Line | None = None

    # A misspelt condition would make the rule cover more than was meant.
    model_config = ConfigDict(extra="forbid")


class RuleFields(Fields):
    id: Id
    summary: Line
    when: Coverage = Field(default_factory=Coverage)
    prefer: Annotated[RulePreference, choice("a preference", RulePreference)]
    stage: Annotated[RuleStage, choice("a stage", RuleStage)] = "proposed"
    share: Annotated[int, Field(ge=1, le=100)] = 25
    """The percentage of its cases that it settles in canary."""
    origin: Id | None = None
    reviewed: Line | None = None
    steps: list[Revision] = Field(default_factory=list)


class Rule(Record[RuleFields]):
    model = RuleFields

    @property
    def wording(self) -> str:
        when = self.meta.when
        return digest(f"{when.kind}\0{when.role}\0{when.scope}\0{self.meta.prefer}")

    @property
    def is_as_reviewed(self) -> bool:
        return self.meta.reviewed == self.wording

    @property
    def was_edited_after_review(self) -> bool:
        return self.meta.stage != "proposed" and not self.is_as_reviewed

    def view(self) -> RuleView:
        return cast(RuleView, self._dumped(title=self.meta.summary, status=self.meta.stage))
