"""Whether two items can be in conflict at all, and the record that is made when they are."""

from forge_tui.core.errors import Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, has_expired
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.scopes import are_related
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.conditions import can_both_hold
from forge_tui.gates.deposit.evidence import FOUND, check_citation
from forge_tui.gates.likeness.statements import Finding

KINDS = {
    "number": "they give different amounts",
    "negation": "one says the opposite of the other",
    "choice": "they choose different things",
    "claimed": "the proposer says that they contradict",
    "doubt": "the proposer is unsure which holds",
    "constraint": "it would change a confirmed constraint",
}
_EXCERPT = 4000


def apply_together(first: Item, second: Item) -> bool:
    """Whether there is a place and a condition in which both would be followed."""
    in_one_place = any(are_related(a, b) for a in first.scope for b in second.scope)
    shared_files = set(first.meta.related_files) & set(second.meta.related_files)
    return (in_one_place or bool(shared_files)) and can_both_hold(first.meta.applies_when, second.meta.applies_when)


def is_standing(store: Snapshot, item: Item) -> bool:
    """In force, or waiting in the inbox to be."""
    expired = has_expired(item.meta.expires_at, store.now.date())
    if item.meta.candidate and item.meta.candidate.pack:
        return False
    return item.area == INBOX or (item.area == KNOWLEDGE and item.status in IN_FORCE and not expired)


def are_linked(first: Item, second: Item) -> bool:
    """One replaces or builds on the other, so their authors knew of the difference."""
    return any(
        other.id.casefold() in map(str.casefold, (*one.meta.supersedes, *one.meta.superseded_by, *one.meta.depends_on))
        for one, other in ((first, second), (second, first))
    )


def pair_of(conflict: Conflict) -> frozenset[str]:
    return frozenset(side.id for side in conflict.meta.sides.values())


def conflicts_over(store: Snapshot, item_id: str) -> list[Conflict]:
    return [conflict for conflict in store.all(Conflict, CONFLICTS) if item_id in pair_of(conflict)]


def seniority(item: Item) -> tuple[bool, bool, str, str]:
    """What was there first comes first. A pack's item comes after ours, and a candidate last."""
    began = item.meta.date or (item.meta.revisions[0].at if item.meta.revisions else "") or item.began_at or ""
    return item.area == INBOX, bool(item.pack), began, item.meta.source.path if item.meta.source else item.path


def new_conflict(store: Snapshot, old: Item, new: Item, finding: Finding, is_deposit: bool = False) -> Conflict:
    """Side A is what was there, and side B what came later. `finding.first` is B's sentence."""
    sides = {"A": _side(old, finding.second, False), "B": _side(new, finding.first, is_deposit)}
    # An update carries its target's evidence along, and that does not speak for it.
    inherited = old.meta.evidence if new.meta.candidate and new.meta.candidate.target else []
    sides["A"]["checked"] = _checked(store, old.meta.evidence)
    sides["B"]["checked"] = _checked(store, [cited for cited in new.meta.evidence if cited not in inherited])
    high = "constraint" in (old.role, new.role) or finding.kind == "doubt"
    conflict_id = store.new_id("K", (CONFLICTS,))
    fields: Json = {"id": conflict_id, "type": "conflict", "summary": one_line(old.title, 120), "kind": finding.kind}
    fields |= {"risk": "high" if high else "low", "status": "open", **store.stamp}
    body = "".join(f"- {name} ({side['id']}): {side['claim']}\n" for name, side in sides.items())
    fields = mask_values(fields | {"sides": sides})
    return Conflict.build(f"{STORE}/{CONFLICTS}/{conflict_id}.md", fields, mask_values(body))


def _checked(store: Snapshot, evidence: list[str]) -> int:
    """How many different files and commits some evidence really points to."""
    citations = (check_citation(store, cited) for cited in evidence[:50])
    return len({citation.path or citation.detail for citation in citations if citation.state == FOUND})


def _layer_of(item: Item) -> str:
    if item.area == INBOX:
        return "inbox"
    return "pack" if item.pack else "project"


def _side(item: Item, claim: str, is_deposit: bool) -> Json:
    meta, about = item.meta, item.meta.candidate
    source = None if is_deposit else meta.source  # An update carries its target's along.
    by, at = (meta.revisions[0].by, meta.revisions[-1].at) if meta.revisions else ("", "")
    if about:
        by, at = about.by, about.at
    side = {
        "id": item.id,
        "layer": "deposit" if is_deposit else _layer_of(item),
        "role": item.role,
        "source": source.path if source else by,
        "date": (source and item.began_at) or at,
        "scope": item.scope,
        "evidence": meta.evidence,
        "claim": one_line(claim, 400),
        # A deposit is stored nowhere else, so it is kept whole.
        "text": item.doc.text if is_deposit else item.body[:_EXCERPT],
    }
    return {key: value for key, value in side.items() if value}
