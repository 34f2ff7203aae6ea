"""A person's run of decisions, which share one commit for as long as nobody else can have seen it."""

from dataclasses import dataclass, field

from forge_tui.core.git.ancestry import is_only_here
from forge_tui.core.git.repository import Git
from forge_tui.core.store.change import Change


@dataclass
class Sitting:
    commit: str | None = None
    branch: str = ""
    changes: dict[str, Change] = field(default_factory=dict)
    """What that commit holds, by the id of each change's entry in the journal."""

    def goes_on(self, git: Git, head: str | None) -> bool:
        is_last = bool(head) and head == self.commit and git.location.branch == self.branch
        return is_last and is_only_here(git, str(head))

    def with_change(self, change: Change, entry_id: str) -> dict[str, Change]:
        """What is undone leaves the message too."""
        if change.undoes in self.changes:
            return {key: earlier for key, earlier in self.changes.items() if key != change.undoes}
        return self.changes | {entry_id: Change(change.op, change.subject, change.ids, change.why, change.details)}
