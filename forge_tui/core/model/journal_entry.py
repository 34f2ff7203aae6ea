"""What is written down about a change before it is made, so that it can be finished, rolled back or undone."""

from dataclasses import dataclass, field
from hashlib import sha256


def content_hash(data: bytes | None) -> str | None:
    # A checkout may have changed the line endings, and nothing else.
    return None if data is None else sha256(data.replace(b"\r\n", b"\n")).hexdigest()


@dataclass
class JournalEntry:
    id: str
    op: str
    subject: str
    ids: list[str]
    undoable: bool
    undoes: str | None = None
    head: str | None = None
    to_commit: list[str] = field(default_factory=list)
    to_stage: list[str] = field(default_factory=list)
    after: dict[str, str | None] = field(default_factory=dict)
    """The hash of each file that is written. None for one that is deleted."""
    existed: list[str] = field(default_factory=list)
    were_aside: list[str] = field(default_factory=list)
    """Undo puts these on the branch, since the change takes them from where they waited."""
