"""What a reader makes of a document, before the store is consulted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.text import digest
from forge_tui.sources.page import Page

Key = tuple[str, str | None]
"""What makes two imports the same: the source's path, and the topic within it."""

RECORDS, RULES, HOW_TOS, DOCUMENTS = "decision records", "agent rules", "how-tos", "documents"
CONCEPTS = "concepts"


@dataclass
class Draft:
    page: Page
    kind: str
    role: str
    title: str
    summary: str
    body: str
    part: str | None = None
    status: str = "active"
    date: str = ""
    scope: str = "project"
    anchors: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fields: Json = field(default_factory=dict)
    """Keys of the item that the document states outright."""
    id: str = ""

    @property
    def key(self) -> Key:
        return self.page.path, self.part


class Entry(NamedTuple):
    path: str
    kind: str
    label: str
    read: Callable[[Page], list[Draft]]
    skip: str = ""
    """Why it is left out, if its name says so."""
    outside: Path | None = None
    """The file, if it is not in the repository. `path` is then only a name for it."""


def text_hash(summary: str, body: str) -> str:
    return digest(f"{summary}\0{body.strip()}")
