"""What an operation returns: a plain description of a change, and the table of who may make which."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from forge_tui.core.format.document import Document
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE, area_of
from forge_tui.core.model.item import Item, Record
from forge_tui.core.model.lifecycle import MOVES
from forge_tui.core.model.notices import Notice, NoticeKind


class Policy(NamedTuple):
    agents: bool = False
    """Whether an agent may do it."""
    commit: Literal["now", "if possible", "later", "with the merge"] = "now"
    undoable: bool = True
    any_status: bool = False
    """Whether it may set a status that the lifecycle table has no move to."""
    confirms: bool = False
    purges: bool = False
    """Whether what it deletes must also leave the undo log and the caches."""


POLICIES = {
    **dict.fromkeys(MOVES, Policy()),
    "accept": Policy(confirms=True),
    "init": Policy(agents=True, commit="now", undoable=False),
    "import": Policy(agents=True, any_status=True),
    "new": Policy(),
    "edit": Policy(),
    "reject": Policy(),
    "golden": Policy(),
    "confirm": Policy(confirms=True),
    "deposit": Policy(agents=True, commit="if possible"),
    "chore": Policy(agents=True, commit="if possible"),
    "note": Policy(agents=True, commit="later", undoable=False),
    "task": Policy(agents=True, commit="later", undoable=False),
    "promote": Policy(),
    "pack": Policy(),
    "forget": Policy(undoable=False, purges=True),
    "snooze": Policy(),
    "anchor": Policy(),
    "reanchor": Policy(),
    "scan": Policy(),
    "raise": Policy(),
    "resolve": Policy(confirms=True),
    "rule-propose": Policy(agents=True),
    "rule": Policy(any_status=True),  # A rollback puts a superseded item back in force.
    "settle": Policy(commit="with the merge", undoable=False, any_status=True, confirms=True),
    "undo": Policy(undoable=False, any_status=True, confirms=True),
    "commit": Policy(undoable=False),
}


@dataclass
class Change:
    op: str
    subject: str = ""
    ids: list[str] = field(default_factory=list)
    why: str = ""
    details: list[str] = field(default_factory=list)
    """Lines for the commit's body."""
    writes: dict[str, bytes | None] = field(default_factory=dict)
    """New content by path. None deletes."""
    adopts: list[str] = field(default_factory=list)
    """Paths to commit as they already are."""
    imported: set[str] = field(default_factory=set)
    """Paths whose status is an imported document's own."""
    documents: list[str] = field(default_factory=list)
    """Those of the writes that are new records in the team's own folder, outside the store."""
    unsticks: list[str] = field(default_factory=list)
    """Paths whose clashing edits aside it has dealt with."""
    undoes: str | None = None
    warnings: list[Notice] = field(default_factory=list)

    def put(self, *records: Record[Any]) -> "Change":
        self.writes.update((record.path, record.doc.to_bytes()) for record in records)
        return self

    def warn(self, kind: NoticeKind, sentence: str) -> None:
        self.warnings.append(Notice(kind, sentence))

    def absorb(self, step: "Change") -> None:
        """Make a further step part of this change."""
        self.writes |= step.writes
        self.ids += [record_id for record_id in step.ids if record_id not in self.ids]
        self.details += step.details
        self.warnings += step.warnings
        self.imported |= step.imported

    def items(self) -> list[Item]:
        """The items and candidates that it writes."""
        written = ((path, data) for path, data in self.writes.items() if area_of(path) in (KNOWLEDGE, INBOX))
        return [Item.of(Document.from_bytes(data, path)) for path, data in written if data]

    def delete(self, *records: Record[Any]) -> "Change":
        self.writes.update((record.path, None) for record in records)
        return self


def change_of(op: str, items: Sequence[Item], why: str = "", written: Iterable[Item] | None = None) -> Change:
    """A change to some items, worded for the Git log."""
    lines = [f"{item.id} {item.title}" for item in items]
    subject = f"{op} {lines[0] if len(items) == 1 else plural(len(items), 'item')}"
    change = Change(op, subject, [item.id for item in items], why, lines if len(items) > 1 else [])
    return change.put(*(items if written is None else written))
