"""For a running process: knowing that no file has changed, without looking at each."""

import atexit
import os
import threading
from contextlib import suppress

from forge_tui.core.layout import AREAS, KNOWLEDGE, STORE, Location
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.waiting import ASIDE_REF
from forge_tui.core.store.pack_overlay import cache_dir


class Watcher:
    """The system's events arrive a moment late. So the folders' own times are checked too: they move at once when
    Git, an editor or the core replaces a file."""

    def __init__(self, location: Location) -> None:
        self._store = location.root / STORE
        names = ("", *AREAS, *(f"{KNOWLEDGE}/{role}" for role in ROLES))
        self._folders = [str(self._store / name) for name in names] + [str(cache_dir(location))]
        self._location, self._refs = location, ""
        self._times: list[int] = []
        self._changed, self._listening = True, False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="forge-watch", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def take_changes(self) -> bool:
        """Whether anything may have changed since the last call."""
        changed, self._changed = self._changed or not self._listening, False
        times, self._times = self._times, [_modified(folder) for folder in self._folders]
        refs, self._refs = self._refs, self._refs_mark()
        return changed or times != self._times or refs != self._refs

    def _refs_mark(self) -> str:
        """A commit may change a followed document, or what waits elsewhere."""
        location = self._location
        return location.refs_mark() + location.mark_of(ASIDE_REF) + location.other_branches_mark()

    def note_change(self) -> None:
        self._changed = True

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()
        atexit.unregister(self.stop)

    def _listen(self) -> None:
        from watchfiles import watch

        while not self._stop.is_set():
            with suppress(OSError, RuntimeError):  # With no events to be had, every read looks at the files.
                identity = self._store.stat().st_ino
                for events in watch(
                    self._store, watch_filter=None, debounce=50, step=10, stop_event=self._stop,
                    rust_timeout=200, yield_on_timeout=True, raise_interrupt=False,
                ):  # fmt: skip
                    if events or not self._listening:
                        self._changed, self._listening = True, True
                    if self._store.stat().st_ino != identity or any(path == str(self._store) for _, path in events):
                        break  # A checkout replaced the folder.
            self._listening = False
            self._stop.wait(0.5)


def _modified(folder: str) -> int:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return 0
