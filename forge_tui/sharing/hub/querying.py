"""Asking the hub: the local gate and the local search, over its catalog."""

from collections.abc import Callable, Sequence

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.model.config import Config
from forge_tui.core.user import User
from forge_tui.gates.browse import listing as browse
from forge_tui.gates.recall.query import Question
from forge_tui.gates.recall.ranking import recall
from forge_tui.index.terms import terms
from forge_tui.sharing.hub.access import require_name
from forge_tui.sharing.hub.address import address_of
from forge_tui.sharing.hub.connection import transaction
from forge_tui.sharing.hub.hub_catalog import HubCatalog
from forge_tui.sharing.hub.hub_ids import split_id
from forge_tui.sharing.hub.projects import chosen

_MOST_TERMS = 64


def _ask(user: User, names: Sequence[str], own: str, question: Callable[[HubCatalog], Json]) -> Json:
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, names, own)
        answer = question(HubCatalog(hub, projects)) if projects else {}
    return answer | {"warnings": warnings + answer.get("warnings", [])}


def recall_from(
    user: User, names: Sequence[str], config: Config, question: Question, today: str, limit: int, explain: bool
) -> Json:
    def ask(catalog: HubCatalog) -> Json:
        answer = recall(catalog, config, question, today, limit, explain)
        for hit in (*answer["hits"], *answer.get("near_misses", ())):
            hit["hub"] = catalog.files.origins[hit["path"]]
        return answer | {"warnings": [f"On the hub: {warning}" for warning in answer["warnings"]]}

    return _ask(user, names, config.project, ask)


def search_in(user: User, names: Sequence[str], own: str, text: str, limit: int) -> Json:
    from forge_tui.index.search import search

    def ask(catalog: HubCatalog) -> Json:
        catalog.gather_vocabulary(terms(text)[:_MOST_TERMS])
        return browse.as_items(catalog, search(catalog, text, limit))

    return _ask(user, names, own, ask)


def show_from(user: User, ref: str, section: str | None) -> Json:
    project, _ = split_id(ref) or ("", "")
    with transaction(address_of(user)) as hub:
        projects, warnings = chosen(hub, [require_name(project)], "")
        if not projects:
            raise ForgeError("not_found", warnings[0])
        catalog = HubCatalog(hub, projects)
        return browse.show(catalog, catalog.files, ref, section)
