"""What there is to import, and what an import brought."""

from typing import Literal, NamedTuple, TypedDict

from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.write_views import Written

SourceKind = Literal["decision records", "agent rules", "how-tos", "documents", "concepts"]


class Found(NamedTuple):
    kind: SourceKind
    label: str
    paths: list[str]


class SkippedSource(TypedDict):
    path: str
    why: str


class ImportReport(TypedDict):
    imported: list[ItemView]
    skipped: list[SkippedSource]


class Imported(Written, ImportReport):
    pass
