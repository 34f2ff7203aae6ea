"""What a reviewer looks at: a branch, the document behind an item, and their own sitting."""

from typing import TYPE_CHECKING

from forge_tui.api.foundation import Foundation
from forge_tui.core.layout import Location
from forge_tui.core.model.followed import Followed
from forge_tui.core.model.views.branch_views import BranchReview
from forge_tui.core.model.views.browse_views import CodePlace
from forge_tui.index.store_files import WorktreeFiles
from forge_tui.sources.following.follower import Follower

if TYPE_CHECKING:
    from forge_tui.upkeep.branch import Branch


class Reviewing(Foundation):
    def branch(self, base: str) -> BranchReview:
        """What this branch has done since it left `base`. It is the part of `check` that takes a base."""
        problems, report = self._against(base)
        return {"problems": [problem.view() for problem in problems], **report}

    def bases(self) -> list[str]:
        """The branches that this one could be compared with, the likeliest first."""
        from forge_tui.core.git.branch_base import possible_bases
        from forge_tui.core.git.repository import Git

        return possible_bases(Git(self.location))

    def followed_document(self, ref: str) -> CodePlace | None:
        """Where an item is edited, if its text comes from a document of this worktree."""
        from forge_tui.sources.following.home import followed_document

        return self._inspect(lambda store: followed_document(store, ref))

    def changes_in_sitting(self) -> int:
        """How many changes the sitting's latest commit holds."""
        return len(self._sitting.changes) if self._sitting else 0

    def _against(self, base: str) -> "Branch":
        from forge_tui.upkeep.branch import against_base

        return self._inspect(lambda store: against_base(store, base, _followed_in, self._linker))


def _followed_in(location: Location) -> Followed:
    files = WorktreeFiles(location, Follower(location))
    files.listing()
    return files.followed
