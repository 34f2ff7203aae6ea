"""What a reader makes of a document, before the store is consulted."""

from dataclasses import dataclass, field

from forge_tui.core.text import digest
from forge_tui.sources.page import Page

Key = tuple[str, str | None]
"""What makes two imports the same: the source's path, and the topic within it."""

RECORDS, RULES, HOW_TOS, DOCUMENTS = "decision records", "agent rules", "how-tos", "documents"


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

    @property
    def key(self) -> Key:
        return self.page.path, self.part


def text_hash(summary: str, body: str) -> str:
    return digest(f"{summary}\0{body.strip()}")
