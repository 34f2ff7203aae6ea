"""Who to ask about an item: its own `owner`, its scope's in the settings, or its code's in CODEOWNERS."""

from contextlib import suppress
from functools import cached_property

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.config import Config
from forge_tui.core.model.scopes import is_within
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.anchors import anchor_key, covers

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION_MARKS = ("[", "^")
"""In GitLab's format, these start a heading."""


class Owners:
    def __init__(self, location: Location, config: Config) -> None:
        self.location, self.by_scope = location, config.owners

    def of(self, view: ItemView) -> str | None:
        scopes = [name for name in self.by_scope if any(is_within(own, name) for own in view["scope"])]
        paths = [*filter(None, map(anchor_key, view["related_files"])), view["path"]]
        named = view["owner"] or (self.by_scope[max(scopes, key=len)] if scopes else None)
        return named or next(filter(None, map(self.of_path, paths)), None)

    def of_path(self, path: str) -> str | None:
        return next((who for globs, who in self._rules if any(covers(glob, path) for glob in globs)), None) or None

    @cached_property
    def _rules(self) -> list[tuple[tuple[str, ...], str]]:
        """Last line first, as that is the one that counts."""
        for place in _PLACES:
            with suppress(BadFile):
                if file := self.location.inside(place):
                    text = foreign_text(read_limited(file, place), place)
                    lines = filter(None, (line.partition("#")[0].split() for line in reversed(text.split("\n"))))
                    return [
                        (_globs(path), " ".join(who)) for path, *who in lines if not path.startswith(_SECTION_MARKS)
                    ]
        return []


def _globs(pattern: str) -> tuple[str, ...]:
    glob = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    return (glob,) if glob.endswith("/*") and glob != "**/*" else (glob, f"{glob}/**")
