"""What the hook asks for: all that holds everywhere, and all that holds for some files."""

from typing import TypedDict

from forge_tui.core.model.views.item_views import EnforcementView, PackOriginView
from forge_tui.core.model.views.recall_views import Lead


class Told(TypedDict):
    """As much of an item as its line in a conversation takes."""

    id: str
    role: str
    summary: str
    applies_when: dict[str, str]
    from_pack: PackOriginView | None
    unreviewed: bool
    stale_because: list[str]
    conflicts: list[str]
    related_files: list[str]
    sources: list[str]
    passage: str
    enforce: EnforcementView | None


class Briefing(TypedDict):
    rules: list[Told]
    start_here: list[Told]
    scopes: list[str]
    warnings: list[str]


class ToTell(TypedDict):
    items: list[Told]
    leads: list[Lead]
    warnings: list[str]


class NamedDecision(TypedDict):
    id: str
    title: str
    conflicts: list[str]


class FileKnowledge(TypedDict):
    rules: list[Told]
    """The confirmed constraints that are anchored to the files."""
    reached: list[Told]
    """Those that are anchored to what the files import."""
    decisions: list[NamedDecision]
    warnings: list[str]


class Breach(TypedDict):
    line: int
    """0 if a required pattern is missing."""
    text: str
    """The line, or that pattern."""
