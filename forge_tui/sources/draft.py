"""What a reader makes of a document, before the store is consulted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final, NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.text import digest
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import Notice
from forge_tui.core.model.roles import RoleName
from forge_tui.core.model.views.import_views import SourceKind
from forge_tui.sources.page import Page

Key = tuple[str, str | None]
"""What makes two imports the same: the source's path, and the topic within it."""

RECORDS: Final = "decision records"
DESIGN: Final = "design documents"
LESSONS: Final = "lessons from Git"
RULES: Final = "agent rules"
HOW_TOS: Final = "how-tos"
DOCUMENTS: Final = "documents"
CONCEPTS: Final = "concepts"


@dataclass(eq=False)
class Draft:
    page: Page
    kind: SourceKind
    role: RoleName
    title: str
    summary: str
    body: str
    part: str | None = None
    status: Status = "active"
    states_status: bool = True
    """False for a record that is active only because it says nothing else."""
    date: str = ""
    scope: str = "project"
    anchors: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    fields: Json = field(default_factory=dict)
    """Keys of the item that the document states outright."""
    id: str = ""
    also: list[str] = field(default_factory=list)
    """Other files that have this topic, or include it."""
    preface: str = ""
    """The file's opening words, with which the body of its first topic begins."""
    left_out: str = ""
    """Why it is not worth an item, unless its file is named or it is one already."""

    @property
    def own_text(self) -> str:
        return self.body.removeprefix(self.preface)

    @property
    def own_page(self) -> Page:
        """An entry of a log, as if it were a document of its own."""
        return replace(self.page, body=self.body, front={}, part=self.part) if self.part else self.page

    @property
    def key(self) -> Key:
        return self.page.path, self.part


class SourceFile(NamedTuple):
    path: str
    kind: SourceKind
    label: str
    read: Callable[[Page], list[Draft]]
    skip: str = ""
    """Why it is left out, if its name says so."""
    outside: Path | None = None
    """The file, if it is not in the repository. `path` is then only a name for it."""
    is_named: bool = False


def text_hash(summary: str, body: str) -> str:
    return digest(f"{summary}\0{body.strip()}")
