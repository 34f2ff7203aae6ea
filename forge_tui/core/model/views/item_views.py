"""An item, alone and in lists. Days and moments are ISO text."""

from typing import NotRequired, TypedDict, cast

from forge_tui.core.errors import ProblemView
from forge_tui.core.model.lifecycle import CandidateKind, Confirmation, DueKind, Status, Withheld
from forge_tui.core.model.roles import RoleName


class StampView(TypedDict):
    by: str
    at: str


class ConfirmationView(StampView):
    hash: str
    rendered: str | None


class RejectionView(StampView):
    why: str


class VerificationView(StampView):
    commit: str | None
    algorithm: int
    anchors: dict[str, str]


class RevisionView(StampView):
    op: str
    why: str
    status: Status | None


class EnforcementView(TypedDict):
    forbid: str | None
    require: str | None


class PackOriginView(TypedDict):
    name: str
    version: str
    commit: str


class PackUpdateView(TypedDict):
    name: str
    was: str
    commit: str
    ref: str


class CandidacyView(StampView):
    kind: CandidateKind
    pack: PackUpdateView | None
    target: str | None
    branch: str
    task: str
    why: str
    relation: str
    verdicts: dict[str, str]
    flags: list[str]
    judged: dict[str, str]
    compared_by: str
    edited_by: str


class HubOrigin(TypedDict):
    project: str
    commit: str
    published_at: str
    published_by: str


class ItemHead(TypedDict):
    """What every answer about an item has, however it is cut."""

    id: str
    role: RoleName
    title: str
    summary: str
    status: Status
    scope: list[str]
    path: str
    source: str | None
    related_files: list[str]
    supersedes: list[str]
    superseded_by: list[str]
    hub: NotRequired[HubOrigin]


def head_of(item: ItemHead) -> ItemHead:
    return cast(ItemHead, {key: value for key, value in item.items() if key in ItemHead.__annotations__})


class ItemView(ItemHead):
    """An item without its body and its history."""

    type: str | None
    owner: str | None
    date: str | None
    symbols: list[str]
    concepts: list[str]
    cues: list[str]
    evidence: list[str]
    mentions: list[str]
    triggers: list[str]
    links: list[str]
    depends_on: list[str]
    enforce: EnforcementView | None
    graduated_to: str | None
    invalid_when: str | None
    applies_when: dict[str, str]
    review_at: str | None
    expires_at: str | None
    snoozed_until: str | None
    index: bool
    private: bool
    from_note: str | None
    from_pack: PackOriginView | None
    confirmed: ConfirmationView | None
    verified: VerificationView | None
    candidate: CandidacyView | None
    rejected: RejectionView | None
    source_part: str | None
    source_also: list[str]
    source_gone: bool
    unreviewed: bool
    """Its document is only on a branch so far."""
    source_hash: str | None
    confirmation: Confirmation | None
    missing: list[str]
    withheld: Withheld | None
    began_at: str | None
    updated_at: str | None
    steps_taken: int
    statuses: list[list[str]]
    """Pairs of a day and the status from then on."""
    version: str


class CodeLink(TypedDict):
    path: str
    why: str


class ShownItem(ItemView):
    linked: list[CodeLink]
    support: int
    """How many later deposits were judged to say the same."""
    sections: list[str]
    body: str


class CutItem(ItemHead):
    """A `ShownItem` that has been cut to a budget."""

    withheld: Withheld | None
    sections: list[str]
    body: str
    truncated: bool


class Candidate(ItemView):
    waits_in: str | None
    """`aside`, or the other branch that has it. None if this branch does."""


class Inbox(TypedDict):
    items: list[Candidate]
    problems: list[ProblemView]


class ItemList(TypedDict):
    items: list[ItemView]
    problems: list[ProblemView]
    warnings: NotRequired[list[str]]
    """Only when the hub was asked too."""


class DueReason(TypedDict):
    kind: DueKind
    detail: str


class StaleReason(DueReason):
    anchor: NotRequired[str]
    to: NotRequired[str]
    """Where a moved anchor is now."""
    field: NotRequired[str]
    """The key that names what is missing, if that is no anchor."""
