"""What recall and search ask of a catalog. The local index and the hub both answer it."""

from collections.abc import Collection, Iterable
from typing import Protocol

from forge_tui.core.errors import Problem
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.catalog import KeyKind, Profile, Row
from forge_tui.index.text_query import TextQuery


class Searchable(Protocol):
    """An item goes by a number. The *live* ones are those that recall may find."""

    def live_count(self) -> int: ...

    def rows_numbered(self, numbers: Iterable[int]) -> dict[int, Row]: ...

    def rows_with_id(self, record_id: str, area: str) -> list[Row]: ...

    def find(self, ref: str, areas: Collection[str]) -> Row:
        """A record by its id, a prefix of that, or its path."""

    def view(self, number: int) -> ItemView: ...

    def profiles(self, numbers: Iterable[int]) -> dict[int, Profile]: ...

    def problems(self) -> list[Problem]:
        """The files that cannot be read."""

    def keyed(self, kind: KeyKind, keys: Iterable[str]) -> list[tuple[str, int]]:
        """What items wrote under these keys, and which items."""

    def keyed_under(self, kind: KeyKind, folder: str) -> list[tuple[str, int]]: ...

    def keys_among(self, kind: KeyKind, keys: Iterable[str]) -> set[str]:
        """Which of these keys some item has."""

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many live items have each of these single terms, for those that some item has."""

    def frequency(self, terms: str) -> int:
        """How many live items have a term, or some terms in a row."""

    def ranked(self, query: TextQuery, limit: int, live: bool = True) -> list[tuple[int, float]]:
        """The best of the live items, or of the others, each with its score."""

    def vocabulary(self, typed: list[str]) -> list[str]:
        """The terms that somebody who typed these may have meant."""
