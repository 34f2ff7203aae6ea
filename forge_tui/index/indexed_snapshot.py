"""A snapshot for reads, which asks the index where a record is. One for a write looks at every file instead."""

from collections.abc import Collection

from forge_tui.core.layout import ITEM_AREAS
from forge_tui.core.store.snapshot import R, Snapshot
from forge_tui.index.database import Index


class IndexedSnapshot(Snapshot):
    index: Index

    def find(self, kind: type[R], ref: str, *areas: str) -> R:
        return self.load(kind, self.index.read(lambda catalog: catalog.find(ref, areas).path))

    def is_taken(self, item_id: str, areas: Collection[str] = ITEM_AREAS) -> bool:
        return self.index.read(lambda catalog: any(catalog.rows_with_id(item_id, area) for area in areas))
