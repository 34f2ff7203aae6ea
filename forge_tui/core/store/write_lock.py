"""One writer at a time. The system releases the lock when its holder dies, so it can never go stale."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import HELD_BY_CALLER

_PATIENCE_IN_HOOK = 5.0

if sys.platform == "win32":
    import msvcrt

    def _take(file: IO[bytes]) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(file: IO[bytes]) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def write_lock(state_dir: Path, patience: float = 120) -> Iterator[IO[bytes]]:
    """Hold the lock, and give its open file. A child process that is handed that file holds the lock too."""
    started = time.monotonic()
    busy = ForgeError("busy", "Another change is still being made.", "Try again when it ends.")
    if os.environ.get(HELD_BY_CALLER) == str(state_dir.resolve()):  # Only a job in the background can outwait it.
        patience = min(patience, _PATIENCE_IN_HOOK)
        why = f"The change whose Git hook ran this command holds {state_dir / 'lock'} until the hook ends."
        busy = ForgeError("busy", why, f"In the hook, skip the command when ${HELD_BY_CALLER} is set.")
    with (state_dir / "lock").open("a+b") as file:
        while True:
            try:
                _take(file)
                break
            except (BlockingIOError, PermissionError):
                waited = time.monotonic() - started
                if waited >= patience:
                    raise busy from None
                # Retry sooner the longer we have waited, so that nobody starves.
                time.sleep(max(0.003, 0.03 - waited / 100))
        yield file
