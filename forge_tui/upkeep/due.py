"""The review queue. Being due is computed, and never stored."""

from collections.abc import Callable, Iterator

from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.config import Config
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.source_groups import RULES, source_group
from forge_tui.core.model.views.item_views import ItemView, StaleReason
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.index.anchors import is_glob
from forge_tui.index.catalog import Catalog
from forge_tui.index.code_links.linker import Linker
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.upkeep.moves import Moves
from forge_tui.upkeep.owners import Owners
from forge_tui.upkeep.reasons import FILE_SET, reasons_for, recorded_anchors, urgency
from forge_tui.upkeep.verification import reshaped


def judge_named_code(catalog: Catalog, prints: Fingerprints, linker: Linker) -> None:
    prints.verdicts.bring_up_to_date(linker, map(catalog.view, catalog.numbers(KNOWLEDGE, IN_FORCE)))


def due(
    catalog: Catalog, prints: Fingerprints, config: Config, today: str, snoozed: bool, pace: Callable[[], object]
) -> list[DueItem]:
    """The items in force that need a look, most urgent first."""
    moves, owners, found = Moves(prints), Owners(prints.location, config), list[DueItem]()
    for number in catalog.numbers(KNOWLEDGE, (*IN_FORCE, "graduated")):
        pace()
        view = catalog.view(number)
        if not snoozed and (view["snoozed_until"] or "") > today:
            continue
        reasons = [*reasons_for(catalog, prints, view, today), *_by_folder(prints, view)]
        reasons = [later for first in reasons for later in _after_following(prints, moves, view, first)]
        if reasons:
            found.append({**view, "reasons": sorted(reasons, key=urgency), "owner": owners.of(view)})
    return sorted(found, key=lambda item: (urgency(item["reasons"][0]), item["role"] != "constraint", item["title"]))


def narrowed(items: list[DueItem], owner: str | None, kind: str | None) -> list[DueItem]:
    return [
        item
        for item in items
        if (owner or "").casefold() in (item["owner"] or "").casefold()
        if not kind or any(entry["kind"] == kind for entry in item["reasons"])
    ]


def _by_folder(prints: Fingerprints, view: ItemView) -> Iterator[StaleReason]:
    for anchor, recorded in recorded_anchors(view).items():
        # A glob that never matched, such as an imported `*.tsx`, has no fingerprint and is not missing.
        if recorded.startswith(FILE_SET) and prints.is_many(anchor):
            covered = prints.under(anchor)
            if not covered:
                yield StaleReason(kind="missing", detail=f"{anchor} covers no file any more", anchor=anchor)
            elif source_group(view) != RULES and (
                how := reshaped(recorded, covered)
            ):  # A rule holds for new files too.
                yield StaleReason(kind="changed", detail=f"{anchor}: {how}", anchor=anchor)


def _after_following(prints: Fingerprints, moves: Moves, view: ItemView, first: StaleReason) -> Iterator[StaleReason]:
    """What seemed to be missing may only have moved, and may have changed on the way."""
    was = first.get("anchor", "").partition("::")[0].removesuffix("/**")
    is_gone = first["kind"] == "missing" and "field" not in first and not is_glob(was) and not prints.named_by(was)
    recorded = recorded_anchors(view) if is_gone else {}
    now = moves.of(was, recorded) if is_gone else None
    if not now:
        yield first
        return
    yield StaleReason(kind="moved", detail=f"{was} is now {now}", anchor=was, to=now)
    for key, value in recorded.items():
        path, _, symbol = key.partition("::")
        if path == was and not value.startswith(FILE_SET) and prints.of(now, symbol) != value:
            name = f"{symbol} in {now}" if symbol else now
            yield StaleReason(kind="changed", detail=f"{name} has changed", anchor=key)
