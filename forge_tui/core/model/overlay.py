"""All that reads see besides the files on disk."""

from forge_tui.core.model.followed import NOTHING_BEHIND, Followed
from forge_tui.core.model.waiting import NOTHING_WAITING, Waiting


class Overlay:
    def __init__(self, followed: Followed = NOTHING_BEHIND, waiting: Waiting = NOTHING_WAITING) -> None:
        self.followed, self.waiting = followed, waiting
        self.files: dict[str, bytes | None] = {**waiting.files, **followed.files}
        """Each is read in place of the file at its path. None hides that file."""
