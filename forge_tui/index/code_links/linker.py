"""Each item's links, kept until the item or the committed code changes."""

import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import digest
from forge_tui.core.git.code_files import code_mark
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import Location
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.catalog import Row
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.file_facts import Progress
from forge_tui.index.code_links.grounds import Link, Subject, links_of
from forge_tui.index.code_links.names import Names, names_in
from forge_tui.index.memo import Memo
from forge_tui.index.store_files import Files

# Raise the number when the same code and items would give other facts or links.
FILE_NAME = "links-4.sqlite"


class Linkable(NamedTuple):
    """As much of an item as linking it takes."""

    path: str
    version: str
    id: str
    title: str
    source: str | None
    is_whole_source: bool


def finished(rows: Iterable[Row]) -> Iterator[Row]:
    """A draft stands behind no code yet, and the skeletons of a new store name many files."""
    return (row for row in rows if row.status != "draft")


def linkable(items: Iterable[ItemView]) -> list[Linkable]:
    """A pack's items are about other code than ours."""
    views = (item for item in items if not item["from_pack"])
    return [Linkable(v["path"], v["version"], v["id"], v["title"], v["source"], not v["source_part"]) for v in views]


class Linker:
    def __init__(self, location: Location, files: Files) -> None:
        self._git, self._files = Git(location), files
        self.memo = Memo(location.state_dir / FILE_NAME)
        self._code: CodeBase | None = None
        self._head: str | None = None
        self._refs = ""
        self.mark = ""
        """Of the code that `code` last gave."""
        self._lock = threading.RLock()

    def code(self, progress: Progress | None = None) -> CodeBase:
        """The same object for as long as only the store is committed to."""
        with self._lock:
            refs = self._git.location.refs_mark()
            head = self._head if self._code and refs == self._refs else self._git.commit_of("HEAD")
            self._refs = refs
            if not self._code or head != self._head:
                mark = digest(code_mark(self._git, head) + self._git.location.depth_mark()) if head else ""
                if not self._code or mark != self.mark:
                    self._code = CodeBase(self._git, self.memo, head)
                self._head, self.mark = head, mark
            self._code.progress = progress
            return self._code

    def links(self, items: Iterable[Linkable], progress: Progress | None = None) -> dict[str, list[Link]]:
        """By the item's path."""
        with self._lock:
            code = self.code(progress)
            if self.memo.get("mark", "") != self.mark:
                self.memo.put("links", {"": []}, alone=True)
                self.memo.put("mark", {"": self.mark})
            by_key = {f"{self.mark} {item.version}": item for item in items}
            known = self.memo.many("links", by_key)
            subjects = self.subjects([item for key, item in by_key.items() if key not in known])
            new = {f"{self.mark} {version}": [*map(tuple, links_of(code, s))] for version, s in subjects.items()}
            self.memo.put("links", new)
            known |= new
            return {item.path: [*map(Link._make, known[key])] for key, item in by_key.items()}

    def subjects(self, items: list[Linkable]) -> dict[str, Subject]:
        """By the item's version."""
        known = self.memo.many("names", [item.version for item in items])
        new = {item.version: tuple(self._names_in(item.path)) for item in items if item.version not in known}
        self.memo.put("names", new)
        known |= new
        return {i.version: Subject(i.id, i.title, i.source, i.is_whole_source, Names(*known[i.version])) for i in items}

    def _names_in(self, path: str) -> Names:
        from forge_tui.core.format.document import Document
        from forge_tui.core.format.secrets import mask_secrets

        try:
            return names_in(mask_secrets(Document.from_bytes(self._files.read(path) or b"", path).body))
        except BadFile:
            return Names({}, {}, {})
