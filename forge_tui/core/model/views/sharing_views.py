"""Exports, packs and the hub."""

from typing import TypedDict

from forge_tui.core.model.views.item_views import HubOrigin


class Exported(TypedDict):
    path: str
    items: int
    warnings: list[str]


class ExportedSite(Exported):
    private: int
    """How many items were left out for that reason."""


class ExportedPack(Exported):
    name: str
    version: str
    skills: int
    private: int


class PackFacts(TypedDict):
    version: str | None
    items: int
    skills: list[str]


class PackView(PackFacts):
    name: str
    url: str
    commit: str
    ref: str
    fetched: bool


class PackList(TypedDict):
    items: list[PackView]


class SyncedPacks(PackList):
    warnings: list[str]


class HubProject(HubOrigin):
    items: int


class HubGrant(TypedDict):
    role: str
    project: str
    publishes: bool


class HubGrants(TypedDict):
    grants: list[HubGrant]


class HubListing(HubGrants):
    hub: str
    projects: list[HubProject]


class HubSetUp(TypedDict):
    hub: str
    created: bool


class HubPublication(TypedDict):
    project: str
    commit: str
    previous: str | None
    changed: bool
    items: int
    private: int
    warnings: list[str]


class HubRemoval(TypedDict):
    project: str
    items: int
