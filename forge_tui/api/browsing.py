"""What a person finds their way by."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from forge_tui.api.foundation import Foundation
from forge_tui.core.errors import ForgeError, Problem
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, RULES, TASKS
from forge_tui.core.model.views.browse_views import CodePlaces, ItemLink, ItemLinks, ItemVersions
from forge_tui.core.model.views.item_views import ShownItem
from forge_tui.core.model.views.memory_views import TourView
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.store_files import checksum_of

_LISTED = (KNOWLEDGE, INBOX, CONFLICTS, RULES, LOG, TASKS)


class Listing(NamedTuple):
    revision: int
    rows: list[Row]
    problems: list[Problem]


def _listing(catalog: Catalog, areas: Sequence[str]) -> Listing:
    return Listing(catalog.revision(), catalog.rows(*areas), catalog.problems())


class Browsing(Foundation):
    def listing(self, areas: Sequence[str] = _LISTED) -> Listing:
        """A light row for each record, for long lists."""
        return self._read(lambda catalog: _listing(catalog, areas))

    def last_listing(self) -> Listing | None:
        """The same as the index last saw it, if there is one. No file is looked at."""
        return self._index.glance(lambda catalog: _listing(catalog, _LISTED))

    def last_shown(self, path: str) -> tuple[ShownItem, list[ItemLink]] | None:
        """An item and its links as the index last saw them, if its own file is still the same."""
        from forge_tui.gates.browse.item_links import links
        from forge_tui.gates.browse.listing import show

        def look(catalog: Catalog) -> tuple[ShownItem, list[ItemLink]] | None:
            with suppress(ForgeError):
                if catalog.checksum(path) == checksum_of(self._files.read(path) or b""):
                    return show(catalog, self._files, path, None), links(catalog, path)["items"]
            return None

        return self._index.glance(look)

    def links(self, ref: str) -> ItemLinks:
        """What an item points at, and what points at it."""
        from forge_tui.gates.browse.item_links import links

        return self._read(lambda catalog: links(catalog, ref))

    def successions(self) -> dict[str, list[str]]:
        from forge_tui.gates.browse.item_links import successions

        return self._read(successions)

    def versions(self, ref: str) -> ItemVersions:
        from forge_tui.gates.browse.item_history import versions

        return self._inspect(lambda store: versions(store, ref))

    def places(self, ref: str) -> CodePlaces:
        """The files and lines that an item is about."""
        from forge_tui.gates.browse.code_places import linked_code, places

        linked = linked_code(self._reader()[0], self._linker, ref)
        return self._inspect(lambda store: places(store, ref, linked))

    def files(self) -> list[str]:
        from forge_tui.gates.browse.file_tree import project_files

        return project_files(self.location)

    def faults(self, text: str, role: str, files: list[str]) -> list[Problem]:
        """What is wrong with an item's text before it is saved. `files` is what `files()` gave."""
        from forge_tui.gates.browse.draft_faults import faults

        return self._inspect(lambda store: list(faults(store, text, role, files)))

    def tour(self) -> TourView:
        from forge_tui.memory.tour import tour

        index, _, today = self._reader()
        self._judge_named_code()
        return index.read(lambda catalog: tour(catalog, self.location, today))

    def mark_read(self, ids: Collection[str], read: bool = True) -> None:
        from forge_tui.memory.tour import mark_read

        mark_read(self.location, ids, read)
