"""Looking through the whole store for contradictions, as after a merge or an import."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from forge_tui.core.format.text import plural
from forge_tui.core.layout import CONFLICTS, KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.views.conflict_views import ScanReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import apply_together, are_linked, is_standing, new_conflict
from forge_tui.gates.conflicts.rules import live_rules, settle
from forge_tui.gates.likeness.judging import OPPOSITES
from forge_tui.gates.likeness.statements import Statement, compare

_COMMON = 200
"""Of the claims that share a term, only this many are looked at: such a term says little about their subject."""
_RIVALS = 8


def scan(store: Snapshot, packs: Collection[str] = ()) -> tuple[Change, ScanReport]:
    """With `packs`, only for what clashes with those."""
    known = list(store.all(Conflict, CONFLICTS))
    # A pair is raised once. Once ruled on, it comes up again only over other sentences.
    waiting = {frozenset(s.id for s in c.meta.sides.values()) for c in known if c.meta.status != "resolved"}
    ruled = {frozenset((s.id, s.claim) for s in c.meta.sides.values()) for c in known}
    statements = [Statement(item) for item in store.all(Item, KNOWLEDGE) if is_standing(store, item)]
    statements.sort(key=lambda statement: _since(statement.item))
    found = []
    for old, new in _pairs(statements):
        if frozenset((old.item.id, new.item.id)) in waiting or not _may_conflict(old.item, new.item):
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
    report: ScanReport = {
        "items": [conflict.view() for conflict in found],
        "found": [c.meta.id for c in found],
        "settled": settled,
    }
    return change, report


def _since(item: Item) -> tuple[bool, str, str]:
    """A pack's item comes after ours."""
    return (
        bool(item.pack),
        item.meta.date or (item.meta.revisions[0].at if item.meta.revisions else ""),
        item.path,
    )


def _may_conflict(first: Item, second: Item) -> bool:
    one_document = first.meta.source and second.meta.source and first.meta.source.path == second.meta.source.path
    if first.pack and first.pack == second.pack:
        return False
    return (
        first.id != second.id and not one_document and apply_together(first, second) and not are_linked(first, second)
    )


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
