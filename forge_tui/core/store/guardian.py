"""A process that outlives a killed write and puts Git in order, so that the user need not run anything for it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from forge_tui.core.layout import Location

# The shell waits for a line. If the pipe closes without one, its writer was killed.
_WAIT = 'read line || exec "$@"'
_RECOVER = (
    "import sys, pathlib; sys.path[:0] = sys.argv[2:];"
    "from forge_tui.core.layout import Location; from forge_tui.core.store.transaction import recover_if_idle;"
    "recover_if_idle(Location.find(pathlib.Path(sys.argv[1])), 600)"
)


@contextmanager
def guarded(location: Location) -> Iterator[None]:
    """Where there is no shell, the next command recovers."""
    guardian, package = None, os.path.dirname(os.path.dirname(sys.modules["forge_tui"].__file__ or ""))
    command = ["sh", "-c", _WAIT, "sh", sys.executable, "-P", "-c", _RECOVER, str(location.root), package]
    with suppress(OSError):
        quiet = subprocess.DEVNULL
        guardian = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        yield
    finally:
        if guardian:
            guardian.communicate(b"\n")
