"""Looking through the whole store for contradictions, as after a merge or an import."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import plural
from forge_tui.core.layout import CONFLICTS, KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.views.conflict_views import ScanReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.conditions import can_both_hold
from forge_tui.gates.conflicts.recording import (
    apply_together,
    are_linked,
    is_standing,
    new_conflict,
    pair_of,
    seniority,
)
from forge_tui.gates.conflicts.rules import live_rules, settle
from forge_tui.gates.conflicts.suspects import suspects
from forge_tui.gates.likeness.judging import OPPOSITES
from forge_tui.gates.likeness.statements import Statement, compare

_COMMON = 200
"""Of the claims that share a term, only this many are looked at: such a term says little about their subject."""
_RIVALS = 8


def scan(store: Snapshot, packs: Collection[str] = ()) -> tuple[Change, ScanReport]:
    """With `packs`, only for what clashes with those."""
    known = list(store.all(Conflict, CONFLICTS))
    # A pair is raised once. Once ruled on, it comes up again only over other sentences, and once dismissed, never.
    closed = {pair_of(c) for c in known if c.meta.status != "resolved" or (c.meta.ruling and c.meta.ruling.dismissed)}
    ruled = {frozenset((s.id, s.claim) for s in c.meta.sides.values()) for c in known}
    statements = [Statement(item) for item in store.all(Item, KNOWLEDGE) if is_standing(store, item)]
    statements.sort(key=lambda statement: seniority(statement.item))
    found = []
    for old, new in _pairs(statements):
        if frozenset((old.item.id, new.item.id)) in closed or not _may_conflict(old.item, new.item):
            continue
        if packs and old.item.pack not in packs and new.item.pack not in packs:
            continue
        finding = compare(new, old)
        if finding.kind in OPPOSITES:
            conflict = new_conflict(store, old.item, new.item, finding)
            if frozenset((side.id, side.claim) for side in conflict.meta.sides.values()) not in ruled:
                found.append(conflict)
    change = Change("scan", ids=[conflict.meta.id for conflict in found]).put(*found)
    change.details += [f"{conflict.meta.id} {conflict.meta.summary}" for conflict in found]
    settled = settle(store, change, [*known, *found], live_rules(store))
    change.subject = f"record {plural(len(found), 'new conflict')}" if found else "no new conflict"
    change.subject += f", {len(settled)} settled by rule" if settled else ""
    recorded = {pair_of(conflict) for conflict in (*known, *found)}
    retired = {item.id for item in change.items() if not is_standing(store, item)}

    def is_open_question(old: Item, new: Item) -> bool:
        if {old.id, new.id} in recorded or retired & {old.id, new.id}:
            return False
        # A constraint's scope says where it binds. Another item's only says where it is filed.
        return _may_conflict(old, new) if old.role == new.role == "constraint" else _may_differ(old, new)

    report: ScanReport = {
        "items": [conflict.view() for conflict in found],
        "found": [c.meta.id for c in found],
        "settled": settled,
        "suspects": [] if packs else mask_values(suspects(statements, is_open_question)),
    }
    return change, report


def _may_conflict(first: Item, second: Item) -> bool:
    return _may_differ(first, second) and apply_together(first, second)


def _may_differ(first: Item, second: Item) -> bool:
    one_document = first.meta.source and second.meta.source and first.meta.source.path == second.meta.source.path
    one_pack = first.pack and first.pack == second.pack
    if first.id == second.id or one_document or one_pack or are_linked(first, second):
        return False
    return can_both_hold(first.meta.applies_when, second.meta.applies_when)


def _pairs(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each item with the earlier ones whose claims share most with one of its own, so that the work stays linear."""
    claims_with: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, statement in enumerate(statements):
        claims = [*statement.headlines, *statement.details]
        best: dict[int, float] = {}
        for claim in claims:
            shared = Counter(other for term in claim.slots for other in claims_with[term][-_COMMON:])
            for (other, _), count in shared.most_common(_RIVALS * 2):
                if count * 3 >= len(claim.slots):
                    best[other] = max(best.get(other, 0), count / len(claim.slots))
        yield from ((statements[other], statement) for other in sorted(best, key=lambda n: -best[n])[:_RIVALS])
        for place, claim in enumerate(claims):
            for term in claim.slots:
                claims_with[term].append((number, place))
