"""Links to code, found on a thread of their own. A first build takes seconds, and no text or key waits for it."""

import threading
import time
from collections.abc import Callable
from functools import partial
from queue import LifoQueue

from textual.dom import DOMNode

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.views.browse_views import CodeModule
from forge_tui.core.model.views.item_views import CodeLink
from forge_tui.forge import Forge
from forge_tui.screens.lookout.due_lookout import Lookout

_GRACE_SECONDS = 0.02
"""Links that come this soon are drawn with the text, which then does not move."""


def _raise(error: Exception) -> None:
    raise error


class LinkFinder:
    """In a large store it links only the items that are looked at, and pauses while a person types."""

    def __init__(self, node: DOMNode, forge: Forge, lookout: Lookout) -> None:
        self._node, self._forge, self._lookout = node, forge, lookout
        self.on_progress: Callable[[], None] = lambda: None
        self.on_links: Callable[[str], None] = lambda path: None
        self.modules: list[CodeModule] = []
        self.progress = ""
        """What the build is at, while there is one."""
        self._known: dict[str, list[CodeLink]] = {}
        self._jobs: LifoQueue[Callable[[], None]] = LifoQueue()  # What was asked last is what is on the screen.
        self._built, self._is_closed = threading.Event(), False
        self._thread = threading.Thread(target=self._work, daemon=True)  # Quitting does not wait for it.

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs.unfinished_tasks)

    def of(self, path: str) -> list[CodeLink]:
        """An item's links as last found, strongest first."""
        return self._known.get(path, [])

    def build(self) -> None:
        self._built.clear()
        self._jobs.put(self._build)
        if not self._thread.ident:
            self._thread.start()

    def ask(self, path: str) -> None:
        """Have an item's links found again. Call it off the UI thread."""
        found = threading.Event()
        self._jobs.put(partial(self._find, path, found))
        if self._built.is_set() and not self._lookout.is_slow:
            found.wait(_GRACE_SECONDS)

    def wait(self) -> None:
        """For a read that would else build the same links beside this. Call it off the UI thread."""
        if self._thread.is_alive():
            self._built.wait()
        self._require_open()

    def close(self) -> None:
        self._is_closed = True
        self._built.set()
        self._jobs.put(lambda: None)

    def _require_open(self) -> None:
        if self._is_closed:
            raise ForgeError("closed", "The workbench has closed.")

    def _work(self) -> None:
        while not self._is_closed:
            job = self._jobs.get()
            while self._lookout.is_slow and self._lookout.is_in_the_way:
                time.sleep(0.05)
            try:
                job()
            except ForgeError:
                pass  # The reader shows what is wrong with the store or the item.
            except Exception as error:
                self._node.call_later(_raise, error)  # As any other worker's would be.
            finally:
                self._jobs.task_done()
        self._forge.close()

    def _build(self) -> None:
        try:
            self._report("Reading the code's history…")
            self.modules = self._forge.code_modules()
            if not self._lookout.is_slow:
                self._report("Linking to the code…")
                self._forge.link_code(lambda done, total: self._report(f"Linking: {done} of {total} files"))
        finally:
            self._built.set()
            self._report("")

    def _report(self, progress: str) -> None:
        self._require_open()
        self.progress = progress
        self._node.call_later(self.on_progress)

    def _find(self, path: str, found: threading.Event) -> None:
        before, self._known[path] = self.of(path), self._forge.linked(path)
        found.set()
        if before != self.of(path):
            self._node.call_later(self.on_links, path)
