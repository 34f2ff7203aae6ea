"""What waits outside the branch: aside in this clone, or in the inbox of another branch."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

ASIDE_REF = "refs/forge/aside"
"""All worktrees share it. Its tree has the store's paths."""
BASES = "bases/"
"""In that tree: what a file of the branch was when an agent changed it. An empty file there stands for a deletion."""
SHARED_BRANCHES = "forge/inbox/"
ASIDE = "aside"


class Waiting(NamedTuple):
    files: dict[str, bytes | None]
    """Each is read in place of the file on disk. None hides that file."""
    places: dict[str, str]
    """Where each is: `ASIDE`, or a branch's name."""
    stuck: list[str]
    """Files that an agent has changed aside, and that the branch has changed in the same place since."""
    as_read: dict[str, bytes]
    """The whole tree of what is aside."""
    fault: str
    """Why Git could not be asked, if so."""
    arrived: Collection[str] = ()
    """Copies aside of what this branch has, or has decided on."""
    decided_on: Mapping[str, str] = {}
    """By the id of a candidate: another branch on which a person has decided it."""

    @property
    def hidden(self) -> list[str]:
        """Copies aside that no read sees."""
        return [
            p
            for p in self.as_read
            if p not in self.places
            and p not in self.stuck
            and BASES + p not in self.as_read
            and not p.startswith(BASES)
        ]

    @property
    def aside(self) -> list[str]:
        return [path for path, place in self.places.items() if place == ASIDE]


NOTHING_WAITING = Waiting({}, {}, [], {}, "")
