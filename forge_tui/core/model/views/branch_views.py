"""What a branch does to the store, and which knowledge its code touches."""

from typing import Literal, TypedDict

from forge_tui.core.errors import ProblemView
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.roles import RoleName

ChangeKind = Literal["removed", "retired", "back in force", "changed", "added", "proposed", "reviewed"]
"""In the order in which a reviewer should see them. What is proposed waits in the branch's inbox."""
ANCHORED = "anchored"


class ConstraintChange(TypedDict):
    id: str
    title: str
    changes: list[str]


class ItemState(TypedDict):
    status: Status
    summary: str
    text: str
    """Without the keys that the core keeps."""


class ChangedItem(TypedDict):
    id: str
    role: RoleName
    title: str
    path: str
    source: str | None
    change: ChangeKind
    details: list[str]
    before: ItemState | None
    after: ItemState | None


class TouchedItem(TypedDict):
    id: str
    role: RoleName
    title: str
    path: str
    files: list[str]
    why: list[str]
    """`ANCHORED` for its files, and the grounds of each symbol and link."""


class BranchReport(TypedDict, total=False):
    constraints: list[ConstraintChange]
    items: list[ChangedItem]
    touched: list[TouchedItem]
    unchecked: str
    """What could not be compared, and why."""
    markdown: str


class BranchReview(BranchReport):
    problems: list[ProblemView]
    """Only those that the comparison finds."""
