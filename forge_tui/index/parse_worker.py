"""A second process that parses for a large build. Whatever it does not deliver, the index parses itself."""

import pickle
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress

from forge_tui.core.errors import BadFile
from forge_tui.index.indexing import IndexedRecord, entry_of
from forge_tui.index.store_files import Files, checksum_of

# Not multiprocessing: it would fork a process that has threads, or run the caller's main module again.
_START = f"import pickle, sys; sys.path = pickle.load(sys.stdin.buffer); from {__name__} import serve; serve()"


def parsed_elsewhere(files: Files, paths: list[str]) -> Generator[tuple[str, IndexedRecord] | None, None, None]:
    """The checksum and entry of each file in turn. It ends early if the helper fails."""
    command = [sys.executable or "", "-P", "-c", _START]  # -P: import nothing from the user's folder.
    pipe = subprocess.PIPE
    with (
        suppress(OSError, EOFError, pickle.PickleError),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, pipesize=1 << 20) as helper,
    ):
        assert helper.stdin
        assert helper.stdout
        try:
            helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps((files, paths)))
            helper.stdin.close()
            for _ in paths:
                yield pickle.load(helper.stdout)
        finally:
            helper.kill()


def serve() -> None:
    files, paths = pickle.load(sys.stdin.buffer)
    for path in paths:
        parsed = None
        with suppress(BadFile):
            if data := files.read(path):
                parsed = checksum_of(data), entry_of(path, data)
        pickle.dump(parsed, sys.stdout.buffer)
    sys.stdout.buffer.flush()
