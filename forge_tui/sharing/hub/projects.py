"""The projects that a role may read, each with its provenance."""

from collections.abc import Sequence
from typing import NamedTuple

from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.views.item_views import HubOrigin
from forge_tui.core.model.views.sharing_views import HubListing, HubProject
from forge_tui.sharing.hub.access import EVERY, grants
from forge_tui.sharing.hub.connection import HubSession


class Published(NamedTuple):
    project: str
    commit: str
    published_at: str
    published_by: str
    items: int

    @property
    def origin(self) -> HubOrigin:
        return HubOrigin(
            project=self.project, commit=self.commit, published_at=self.published_at, published_by=self.published_by
        )


def readable(hub: HubSession) -> list[Published]:
    when = """to_char(published_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')"""
    rows = hub.run(f"SELECT project, commit, {when}, published_by, items FROM forge_hub.projects ORDER BY project")
    return [Published(*row) for row in rows]


def listing(hub: HubSession) -> HubListing:
    projects: list[HubProject] = [{**entry.origin, "items": entry.items} for entry in readable(hub)]
    return {"hub": str(hub.address), "projects": projects, "grants": grants(hub)}


def chosen(hub: HubSession, names: Sequence[str], own: str) -> tuple[list[Published], list[Notice]]:
    """The projects that were named, and a warning for each that is not there. `*` is every project but one's own."""
    projects = readable(hub)
    known = {EVERY, *(entry.project for entry in projects)}
    warnings = [
        f'The hub has no project "{name}" that {hub.address.user} may read. `forge-memory hub list` shows them.'
        for name in dict.fromkeys(names)
        if name not in known
    ]
    found = [entry for entry in projects if entry.project in names or (EVERY in names and entry.project != own)]
    if not found and not warnings:
        warnings.append(f"The hub has no other project that {hub.address.user} may read.")
    return found, [Notice(NoticeKind.NOT_FOUND, warning) for warning in warnings]
