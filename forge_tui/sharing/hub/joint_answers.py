"""One answer from the local store's and the hub's."""

from collections.abc import Callable
from itertools import chain, zip_longest

from forge_tui.core.errors import ForgeError, Json


def or_warning(ask: Callable[[], Json]) -> Json:
    """Whatever is wrong with the hub, the local answer is still given."""
    try:
        return ask()
    except ForgeError as error:
        return {"warnings": [f"Only local results are shown. {error.message} {error.fix}".strip()]}


def merged_hits(local: Json, hub: Json, limit: int) -> Json:
    """The gate's scores compare between stores. But another project's item never displaces one of our own rules."""
    packed = {(hit["id"].partition(":")[2], hit["summary"]) for hit in local["hits"] if hit["from_pack"]}
    others = [hit for hit in hub.get("hits", ()) if (hit["id"].partition("/")[2], hit["summary"]) not in packed]
    hits = sorted([*local["hits"], *others], key=lambda hit: -hit["score"])
    claims = sorted(hits, key=lambda hit: "hub" in hit or hit["role"] != "constraint")
    cut = [hit["id"] for hit in claims[limit:]]
    warnings = local["warnings"] + hub["warnings"] + [f"Past the limit of {limit}: {', '.join(cut)}."] * bool(cut)
    answer = local | {"hits": [hit for hit in hits if hit in claims[:limit]], "warnings": warnings}
    if "near_misses" in hub:
        answer["near_misses"] = [*local.get("near_misses", ()), *hub["near_misses"]]
    return answer


def merged_items(local: Json, hub: Json, limit: int) -> Json:
    """Search has no score that compares, so the two lists take turns."""
    items = [item for item in chain.from_iterable(zip_longest(local["items"], hub.get("items", ()))) if item]
    problems = local["problems"] + hub.get("problems", [])
    return local | {"items": items[:limit], "problems": problems, "warnings": hub["warnings"]}
