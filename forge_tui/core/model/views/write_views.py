"""What a write answers, and what an editor is given."""

from typing import NotRequired, TypedDict


class Written(TypedDict):
    ids: list[str]
    commit: str | None
    subject: str
    warnings: list[str]


class Initialised(Written):
    created: bool


class ConfirmedRule(TypedDict):
    id: str
    summary: str
    body: str


class Confirmed(Written):
    confirmed: list[ConfirmedRule]
    """The constraints that this write has confirmed, as they read."""


class Editable(TypedDict):
    id: str
    path: str
    version: str
    text: str
    compared: list[str] | None
    """For an update: its target's text and its own, as a reviewer compares them."""


class Rebased(Editable):
    merged: str
    clean: bool


class SetupResult(TypedDict):
    agent: str
    changed: list[str]
    dry_run: bool
    steps: NotRequired[list[str]]
    """What a person must do before the agent uses these files."""


class ExportedRules(TypedDict):
    agents: list[str]
    changed: list[str]


class MergeResult(TypedDict):
    clashes: list[str]


class Shared(TypedDict):
    ids: list[str]
    remote: str
    branch: str
    pushed: bool


class WaitingElsewhere(TypedDict):
    places: dict[str, str]
    stuck: list[str]
    """Files that an agent has changed aside, and that the branch has changed in the same place since."""
    fault: str
