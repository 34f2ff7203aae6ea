"""Asking the hub: the local gate and the local search, over its catalog."""

from collections.abc import Sequence

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.config import Config
from forge_tui.core.model.notices import Notice
from forge_tui.core.model.views.item_views import ItemList, ShownItem
from forge_tui.core.model.views.recall_views import RecallAnswer
from forge_tui.core.user import User
from forge_tui.gates.browse.listing import as_items, show
from forge_tui.gates.recall.query import Question
from forge_tui.gates.recall.ranking import recall
from forge_tui.sharing.hub.access import require_name
from forge_tui.sharing.hub.address import address_of
from forge_tui.sharing.hub.connection import transaction
from forge_tui.sharing.hub.hub_catalog import HubCatalog
from forge_tui.sharing.hub.hub_ids import split_id
from forge_tui.sharing.hub.projects import chosen


def recall_from(
    user: User, names: Sequence[str], config: Config, question: Question, today: str, limit: int, explain: bool
) -> RecallAnswer:
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, names, config.project)
        if not projects:
            return {"hits": [], "warnings": warnings}
        answer = recall(HubCatalog(hub, projects), config, question, today, limit, explain)
    theirs = [Notice(warning.kind, f"On the hub: {warning}", warning.ids) for warning in answer["warnings"]]
    return {**answer, "warnings": warnings + theirs}


def search_in(user: User, names: Sequence[str], own: str, text: str, limit: int) -> ItemList:
    from forge_tui.index.search import search

    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, names, own)
        if not projects:
            return {"items": [], "problems": [], "warnings": warnings}
        catalog = HubCatalog(hub, projects)
        return {**as_items(catalog, search(catalog, text, limit)), "warnings": warnings}


def show_from(user: User, ref: str, section: str | None) -> ShownItem:
    project, _ = split_id(ref) or ("", "")
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, [require_name(project)], "")
        if not projects:
            raise ForgeError("not_found", warnings[0])
        catalog = HubCatalog(hub, projects)
        return show(catalog, catalog.files, ref, section)
