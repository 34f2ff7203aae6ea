"""The commit whose changes Git is in the middle of bringing in."""

import re
from contextlib import suppress

from forge_tui.core.layout import Location

_NAMES = {"merge": "MERGE_HEAD", "rebase": "REBASE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD", "revert": "REVERT_HEAD^"}


def incoming(location: Location) -> str:
    """A name for it, which may lead nowhere, as after `git stash pop`."""
    if not location.under_way:
        with suppress(OSError):  # A squash merge leaves no ref, only the log of what it takes.
            if found := re.search(rb"(?m)^commit ([0-9a-f]{40,})", (location.git_dir / "SQUASH_MSG").read_bytes()):
                return found[1].decode()
    return _NAMES[location.under_way or "merge"]
