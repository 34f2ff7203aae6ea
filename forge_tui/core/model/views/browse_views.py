"""The map, an item's links, places and history, and the knowledge behind some code."""

from typing import Literal, NotRequired, TypedDict

from forge_tui.core.model.views.item_views import ItemView, RevisionView

MapList = Literal["constraints", "start_here", "scopes"]
PlaceKind = Literal["symbol", "evidence", "anchor", "linked", "mentioned", "source"]


class MapEntry(TypedDict):
    id: str
    summary: str
    stale: NotRequired[bool]
    """Its document no longer has it."""


class ScopeCounts(TypedDict):
    scope: str
    counts: dict[str, int]
    """By role."""


class Overview(TypedDict):
    project: str
    items: int
    inbox: int
    constraints: list[MapEntry]
    start_here: list[MapEntry]
    scopes: list[ScopeCounts]
    omitted: dict[MapList, int]
    warnings: list[str]


class CodeModule(TypedDict):
    scope: str
    files: int
    commits: int
    """How many of the last 300 commits have changed it."""


class ItemLink(TypedDict):
    relation: str
    id: str
    title: str


class ItemLinks(TypedDict):
    items: list[ItemLink]


class CodePlace(TypedDict):
    path: str
    line: int
    kind: PlaceKind


class CodePlaces(TypedDict):
    items: list[CodePlace]


class CommitView(TypedDict):
    commit: str
    at: str
    author: str
    subject: str


class History(TypedDict):
    id: str | None
    revisions: list[RevisionView]
    commits: list[CommitView]


class ItemVersion(CommitView):
    text: str
    steps: list[RevisionView]


class ItemVersions(TypedDict):
    id: str
    items: list[ItemVersion]


class WhyItem(ItemView):
    why: list[str]
    stale: bool
    stale_because: list[str]


class WhyAnswer(TypedDict):
    path: str
    line: int | None
    symbols: list[str]
    imports: list[str]
    items: list[WhyItem]
