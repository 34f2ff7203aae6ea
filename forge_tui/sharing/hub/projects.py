"""The projects that a role may read, each with its provenance."""

from collections.abc import Sequence
from typing import NamedTuple

from forge_tui.sharing.hub.access import EVERY
from forge_tui.sharing.hub.connection import Session


class Published(NamedTuple):
    project: str
    commit: str
    published_at: str
    published_by: str
    items: int


def readable(hub: Session) -> list[Published]:
    when = """to_char(published_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')"""
    rows = hub.run(f"SELECT project, commit, {when}, published_by, items FROM forge_hub.projects ORDER BY project")
    return [Published(*row) for row in rows]


def chosen(hub: Session, names: Sequence[str], own: str) -> tuple[list[Published], list[str]]:
    """The projects that were named, and a warning for each that is not there. `*` is every project but one's own."""
    projects = readable(hub)
    known = {EVERY, *(entry.project for entry in projects)}
    warnings = [
        f'The hub has no project "{name}" that {hub.address.user} may read. `forge-memory hub list` shows them.'
        for name in dict.fromkeys(names)
        if name not in known
    ]
    found = [entry for entry in projects if entry.project in names or (EVERY in names and entry.project != own)]
    return found, warnings if found or warnings else [f"The hub has no other project that {hub.address.user} may read."]
