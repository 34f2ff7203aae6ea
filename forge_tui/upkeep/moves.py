"""Where a file that is gone has moved to."""

from functools import cached_property

from forge_tui.core.git import Git
from forge_tui.index.anchors import without_extension
from forge_tui.index.fingerprints import Fingerprints

_COMMITS = 300
_COMPARED = 200


class Moves:
    def __init__(self, prints: Fingerprints) -> None:
        self.prints, self.git = prints, Git(prints.location)

    @cached_property
    def _renames(self) -> list[tuple[str, str]]:
        """What Git knows, oldest first."""
        flags = ("--find-renames", "--diff-filter=R", "--name-status", "-z")
        log = self.git.attempt("log", f"-{_COMMITS}", "--reverse", "--format=", "--no-show-signature", *flags)
        fields = f"{log.text}{self.git.attempt('diff', *flags, 'HEAD').text}".split("\0")
        return list(zip(fields[1::3], fields[2::3], strict=False))

    def of(self, anchor: str, recorded: dict[str, str]) -> str | None:
        """The new name of a file or a folder."""
        place = anchor
        for old, new in self._renames:
            if place in (old, without_extension(old)):
                place = new if place == old else without_extension(new)
            elif old.startswith(f"{place}/") and new.endswith(rest := old[len(place) :]):
                place = new.removesuffix(rest)
        if place != anchor and (self.prints.named_by(place) or self.prints.is_many(place)):
            return place
        return self._by_content(anchor, recorded)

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
        alike = [path for path in self.prints.all_files if path.rpartition(".")[2] == was.rpartition(".")[2]]
        nearest = (path for path, *_ in process.extract(was, alike, scorer=fuzz.ratio, limit=_COMPARED))
        same = [
            p for p in nearest if all(self.prints.of(p, key.partition("::")[2]) == value for key, value in own.items())
        ]
        return same[0] if len(same) == 1 else None
