"""The questions that the code graph answers. It looks only at the files that it is asked about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Self

from forge_tui.core.layout import Location
from forge_tui.index.graph.cache import Outlines
from forge_tui.index.graph.folders import Folders
from forge_tui.index.graph.outline import EVERYTHING, Definition
from forge_tui.index.graph.resolving import resolve

_FRONTS = ("__init__", "index", "mod", "lib")
"""The files through which a package passes its modules' names on."""
_HOPS = 3
_MAX_PASSED_ON = 100


class Graph:
    """For one read, as a context manager: what was parsed is cached on the way out."""

    def __init__(self, location: Location) -> None:
        self.outlines, self.folders = Outlines(location), Folders(location)
        self._direct: dict[str, list[tuple[str, Sequence[str]]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.outlines.save()

    def definitions(self, path: str) -> Sequence[Definition]:
        return self.outlines.of(path).definitions

    def direct_imports(self, path: str) -> list[tuple[str, Sequence[str]]]:
        if path not in self._direct:
            found = ((resolve(self.folders, path, entry), entry.names) for entry in self.outlines.of(path).imports)
            self._direct[path] = [(file, names) for files, names in found for file in files if file != path]
        return self._direct[path]

    def imports(self, path: str) -> dict[str, set[str]]:
        """The files that a file imports, with the names that it takes from each."""
        found: dict[str, set[str]] = defaultdict(set)
        for file, names in self.direct_imports(path):
            found[file].update(names)
        for front, taken in [(file, names - {EVERYTHING}) for file, names in found.items()]:
            for file, passed in self._origins(front, taken, _HOPS):
                found[file].update(passed)
        return {file: names for file, names in found.items() if file != path}

    def _origins(self, front: str, names: set[str], hops: int) -> Iterator[tuple[str, set[str]]]:
        """Where the names come from that a package's front file only passes on."""
        if not (names and hops and front.rpartition("/")[2].partition(".")[0] in _FRONTS):
            return
        for file, offered in self.direct_imports(front)[:_MAX_PASSED_ON]:
            if passed := names.intersection(offered):
                yield file, passed
                yield from self._origins(file, passed, hops - 1)
            elif EVERYTHING in offered:
                if defined := names.intersection(definition.name for definition in self.definitions(file)):
                    yield file, defined
                yield from self._origins(file, names - defined, hops - 1)
