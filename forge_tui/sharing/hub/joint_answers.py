"""One answer from the local store's and the hub's. Whatever is wrong with the hub, the local one is still given.

`querying` is imported late, since without the hub's driver that import is itself refused.
"""

from collections.abc import Sequence
from itertools import chain, zip_longest

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.config import Config
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.views.item_views import CutItem, ItemList, ShownItem
from forge_tui.core.model.views.recall_views import Findings, Recalled
from forge_tui.core.user import User
from forge_tui.gates import budget
from forge_tui.gates.recall.query import Question
from forge_tui.gates.recall.ranking import LEADS


def joint_recall(
    local: Recalled,
    user: User,
    projects: Sequence[str],
    config: Config,
    question: Question,
    today: str,
    limit: int | None,
    explain: bool,
) -> Recalled:
    limit = limit or config.recall_limit
    try:
        from forge_tui.sharing.hub.querying import recall_from

        hub = recall_from(user, projects, config, question, today, limit, explain)
    except ForgeError as error:
        hub = Recalled({"hits": [], "leads": []}, [_only_local(error)])
    return _merged_hits(local, hub, limit)


def _merged_hits(local: Recalled, hub: Recalled, limit: int) -> Recalled:
    """The gate's scores compare between stores. But another project's item never displaces one of our own rules."""
    packed = {(hit["id"].partition(":")[2], hit["summary"]) for hit in local.found["hits"] if hit["from_pack"]}
    others = [hit for hit in hub.found["hits"] if (hit["id"].partition("/")[2], hit["summary"]) not in packed]
    hits = sorted([*local.found["hits"], *others], key=lambda hit: -hit["score"])
    own_rules_first = sorted(hits, key=lambda hit: "hub" in hit or hit["role"] != "constraint")
    warnings = local.warnings + hub.warnings
    if cut := [hit["id"] for hit in own_rules_first[limit:]]:
        warnings.append(Notice(NoticeKind.CUT, f"Past the limit of {limit}: {', '.join(cut)}.", cut))
    kept = [hit for hit in hits if hit in own_rules_first[:limit]]
    found: Findings = {**local.found, "hits": kept, "leads": [*local.found["leads"], *hub.found["leads"]][:LEADS]}
    if "near_misses" in hub.found:
        found["near_misses"] = [*local.found.get("near_misses", ()), *hub.found["near_misses"]]
    return Recalled(found, warnings)


def joint_search(local: ItemList, user: User, projects: Sequence[str], own: str, text: str, limit: int) -> ItemList:
    """Search has no score that compares, so the two lists take turns."""
    try:
        from forge_tui.sharing.hub.querying import search_in

        hub = search_in(user, projects, own, text, limit)
    except ForgeError as error:
        hub = {"items": [], "problems": [], "warnings": [_only_local(error).sentence]}
    items = [item for item in chain.from_iterable(zip_longest(local["items"], hub["items"])) if item]
    return {
        "items": items[:limit],
        "problems": local["problems"] + hub["problems"],
        "warnings": hub["warnings"],
    }


def fit_with_origin(item: ShownItem, tokens: int | None) -> ShownItem | CutItem:
    """However it is cut, an item of the hub says where it is from."""
    room = tokens and max(1, tokens - budget.tokens({"hub": item["hub"]}))
    fitted = budget.fit_item(item, room)
    fitted["hub"] = item["hub"]
    return fitted


def _only_local(error: ForgeError) -> Notice:
    return Notice(NoticeKind.FALLBACK, f"Only local results are shown. {error.message} {error.fix}".strip())
