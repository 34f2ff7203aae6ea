"""Asking the hub: the local gate and the local search, over its catalog."""

from collections.abc import Sequence

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.config import Config
from forge_tui.core.model.notices import sentences_of
from forge_tui.core.model.views.item_views import ItemList, ShownItem
from forge_tui.core.model.views.recall_views import Recalled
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
) -> Recalled:
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, names, config.project)
        if not projects:
            return Recalled({"hits": [], "leads": []}, warnings)
        answer = recall(HubCatalog(hub, projects), config, question, today, limit, explain)
    theirs = [warning._replace(sentence=f"On the hub: {warning.sentence}") for warning in answer.warnings]
    return Recalled(answer.found, warnings + theirs)


def search_in(user: User, names: Sequence[str], own: str, text: str, limit: int) -> ItemList:
    from forge_tui.index.search import search

    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, names, own)
        if not projects:
            return {"items": [], "problems": [], "warnings": sentences_of(warnings)}
        catalog = HubCatalog(hub, projects)
        return {**as_items(catalog, search(catalog, text, limit)), "warnings": sentences_of(warnings)}


def show_from(user: User, ref: str, section: str | None) -> ShownItem:
    project, _ = split_id(ref) or ("", "")
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, [require_name(project)], "")
        if not projects:
            raise ForgeError("not_found", warnings[0].sentence)
        catalog = HubCatalog(hub, projects)
        return show(catalog, catalog.files, ref, section)
