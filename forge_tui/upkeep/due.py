"""The review queue. Being due is computed, and never stored."""

from collections.abc import Callable, Iterator

from forge_tui.core.errors import Json
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.config import Config
from forge_tui.core.model.lifecycle import IN_FORCE, URGENCY
from forge_tui.index.anchors import is_glob
from forge_tui.index.catalog import Catalog
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.upkeep.moves import Moves
from forge_tui.upkeep.owners import Owners
from forge_tui.upkeep.reasons import FILE_SET, reason, reasons_for, recorded_anchors
from forge_tui.upkeep.verification import reshaped


def due(
    catalog: Catalog, prints: Fingerprints, config: Config, today: str, snoozed: bool, pace: Callable[[], object]
) -> list[Json]:
    """The items in force that need a look, most urgent first."""
    moves, owners, found = Moves(prints), Owners(prints.location, config), []
    for number in catalog.numbers(KNOWLEDGE, (*IN_FORCE, "graduated")):
        pace()
        view = catalog.view(number)
        if not snoozed and (view["snoozed_until"] or "") > today:
            continue
        reasons = [*reasons_for(catalog, prints, view, today), *_by_folder(prints, view)]
        reasons = [later for first in reasons for later in _after_following(prints, moves, view, first)]
        if reasons:
            reasons.sort(key=lambda entry: URGENCY.index(entry["kind"]))
            found.append(view | {"reasons": reasons, "owner": owners.of(view)})
    return sorted(found, key=lambda v: (URGENCY.index(v["reasons"][0]["kind"]), v["role"] != "constraint", v["title"]))


def narrowed(items: list[Json], owner: str | None, kind: str | None) -> list[Json]:
    return [
        item
        for item in items
        if (owner or "").casefold() in (item["owner"] or "").casefold()
        if not kind or any(entry["kind"] == kind for entry in item["reasons"])
    ]


def _by_folder(prints: Fingerprints, view: Json) -> Iterator[Json]:
    for anchor, recorded in recorded_anchors(view).items():
        # A glob that never matched, such as an imported `*.tsx`, has no fingerprint and is not missing.
        if recorded.startswith(FILE_SET) and prints.is_many(anchor):
            covered = prints.under(anchor)
            if not covered:
                yield reason("missing", f"{anchor} covers no file any more", anchor=anchor)
            elif how := reshaped(recorded, covered):
                yield reason("changed", f"{anchor}: {how}", anchor=anchor)


def _after_following(prints: Fingerprints, moves: Moves, view: Json, first: Json) -> Iterator[Json]:
    """What seemed to be missing may only have moved, and may have changed on the way."""
    anchor, recorded = first.get("anchor", ""), recorded_anchors(view) if first["kind"] == "missing" else {}
    was = anchor.partition("::")[0].removesuffix("/**")
    is_gone = first["kind"] == "missing" and "field" not in first and not is_glob(was) and not prints.named_by(was)
    now = moves.of(was, recorded) if is_gone else None
    if not now:
        yield first
        return
    yield reason("moved", f"{was} is now {now}", anchor=was, to=now)
    for key, value in recorded.items():
        path, _, symbol = key.partition("::")
        if path == was and not value.startswith(FILE_SET) and prints.of(now, symbol) != value:
            yield reason("changed", f"{f'{symbol} in ' * bool(symbol)}{now} has changed", anchor=key)
