"""Where a file that is gone has moved to."""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

from forge_tui.core.git.history import renames
from forge_tui.core.git.repository import Git
from forge_tui.index.anchors import anchor_key, without_extension
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.index.graph.folders import above
from forge_tui.upkeep.reasons import FILE_SET
from forge_tui.upkeep.verification import marks, read_sketch

_COMMITS = 300
_COMPARED = 200


class Moves:
    def __init__(self, prints: Fingerprints) -> None:
        self.prints, self.git = prints, Git(prints.location)

    @cached_property
    def _renames(self) -> list[tuple[str, str]]:
        return renames(self.git, _COMMITS)

    @cached_property
    def _renames_by_place(self) -> dict[str, list[int]]:
        """Which renames concern each file or folder, in their order."""
        found = defaultdict(list)
        for at, (old, _) in enumerate(self._renames):
            for place in {old, without_extension(old), *above(old)}:
                found[place].append(at)
        return found

    def _by_git(self, place: str) -> str:
        start = 0
        while (step := bisect_left(concerning := self._renames_by_place.get(place, []), start)) < len(concerning):
            (old, new), start = self._renames[concerning[step]], concerning[step] + 1
            if place in (old, without_extension(old)):
                place = new if place == old else without_extension(new)
            elif new.endswith(rest := old[len(place) :]):
                place = new.removesuffix(rest)
        return place

    @cached_property
    def _files_by_ending(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.prints.all_files:
            found[path.rpartition(".")[2]].append(path)
        return found

    @cached_property
    def _folders_by_tail(self) -> dict[str, list[str]]:
        """For `/b/c.py`, each folder in which there is a `b/c.py`."""
        found = defaultdict(list)
        for path in self.prints.all_files:
            for folder in filter(None, above(path)):
                found[path[len(folder) :]].append(folder)
        return found

    def of(self, anchor: str, recorded: dict[str, str]) -> str | None:
        """The new name of a file or a folder."""
        place = self._by_git(anchor)
        sketches = [
            value for key, value in recorded.items() if anchor_key(key) == anchor and value.startswith(FILE_SET)
        ]
        if sketches:
            return self._by_names(anchor, read_sketch(sketches[0]).sample, place)
        # One file that left a folder for its parent does not make the parent its new name.
        if place != anchor and (
            self.prints.named_by(place) or (self.prints.is_many(place) and not anchor.startswith(f"{place}/"))
        ):
            return place
        return self._by_content(anchor, recorded)

    def _by_names(self, folder: str, sample: set[str], by_git: str) -> str | None:
        """The folder that has most of the sampled files, under the same names."""
        # The sample has only hashes. Where Git does not tell the names behind most of them, every name is tried.
        renamed = {self._renames[at][0][len(folder) :] for at in self._renames_by_place.get(folder, ())}
        tails = [tail for tail in renamed if marks([folder + tail]) <= sample]
        if len(tails) * 2 <= len(sample):
            tails = [tail for tail in self._folders_by_tail if marks([folder + tail]) <= sample]
        having = Counter(name for tail in tails for name in self._folders_by_tail.get(tail, ()))
        fitting = [name for name, count in having.items() if count * 2 > len(sample)]
        if by_git in fitting:
            return by_git
        # One name alone, such as `__init__.py`, proves nothing without Git's word.
        return fitting[0] if len(fitting) == 1 and len(sample) > 1 else None

    def _by_content(self, anchor: str, recorded: dict[str, str]) -> str | None:
        """With no history to go by, as in a shallow clone: the one file nearby that has the same fingerprints."""
        from rapidfuzz import fuzz, process

        own = {
            key: value
            for key, value in recorded.items()
            if anchor in (key.partition("::")[0], without_extension(key.partition("::")[0]))
        }
        if not own:
            return None
        was = next(iter(own)).partition("::")[0]
        alike = self._files_by_ending.get(was.rpartition(".")[2], [])
        nearest = (path for path, *_ in process.extract(was, alike, scorer=fuzz.ratio, limit=_COMPARED))
        same = [
            p for p in nearest if all(self.prints.of(p, key.partition("::")[2]) == value for key, value in own.items())
        ]
        return same[0] if len(same) == 1 else None
