"""The items of the site, and how they bear on each other."""

from collections import defaultdict
from collections.abc import Iterable

from forge_tui.core.model.lifecycle import IdListKey
from forge_tui.core.model.views.item_views import ItemView

_INVERSES: dict[IdListKey, IdListKey] = {"supersedes": "superseded_by", "superseded_by": "supersedes"}


class SiteItem(ItemView):
    body: str
    page: str
    """The name of its file."""
    number: str
    """Such as ADR-3, if it is a numbered record."""


class Site:
    def __init__(self, project: str, today: str, views: list[SiteItem], conflicts: Iterable[list[str]]) -> None:
        """`conflicts` has the ids of the sides of each open one."""
        self.project, self.today, self.views = project, today, views
        self._by_id = {view["id"].casefold(): view for view in views}
        self._claimed: dict[tuple[str, str], list[str]] = defaultdict(list)
        for view in views:  # Either side may be the one that records a supersession.
            for key, inverse in _INVERSES.items():
                for other in view[key] if view["status"] != "proposed" else ():
                    self._claimed[other.casefold(), inverse].append(view["id"])
        self._rivals: dict[str, list[str]] = defaultdict(list)
        for sides in conflicts:
            for side in sides:
                self._rivals[side.casefold()] += [other for other in sides if other != side]

    def related(self, view: SiteItem, key: IdListKey) -> list[SiteItem]:
        return self._among([*view[key], *self._claimed[view["id"].casefold(), key]])

    def rivals(self, view: SiteItem) -> list[SiteItem] | None:
        """None if it is in no open conflict."""
        ids = self._rivals.get(view["id"].casefold())
        return None if ids is None else self._among(ids)

    def _among(self, ids: list[str]) -> list[SiteItem]:
        """Those that the site has. Of the others, not even the id is shown."""
        return [self._by_id[other] for other in dict.fromkeys(map(str.casefold, ids)) if other in self._by_id]
