"""Conflicts and rules as a person needs to see them."""

from typing import cast

from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import CONFLICTS, RULES
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import RULE_STEPS
from forge_tui.core.model.records import Conflict, Rule
from forge_tui.core.model.views.conflict_views import (
    ConflictList,
    CurrentSide,
    ListedConflict,
    ListedRule,
    RuleList,
    ShownConflict,
    UnmergedFile,
)
from forge_tui.core.model.views.record_views import SideView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import KINDS
from forge_tui.gates.conflicts.rules import PREFERENCES, live_rules, record_of, suggestions
from forge_tui.gates.conflicts.ruling import merge_draft, side_item, state_of
from forge_tui.gates.conflicts.stages import preferences_behind
from forge_tui.gates.conflicts.unmerged import find_unmerged, unmerged


def _listed(conflict: Conflict, rules: list[Rule]) -> ListedConflict:
    offered = [] if conflict.meta.status == "resolved" else suggestions(rules, conflict)
    is_a_persons = conflict.meta.raised or (conflict.meta.kind == "claimed" and conflict.meta.by.startswith("human:"))
    because = "a person says that they contradict" if is_a_persons else KINDS[conflict.meta.kind]
    return {**conflict.view(), "because": because, "suggestions": offered}


def conflicts(store: Snapshot, everything: bool) -> ConflictList:
    rules = live_rules(store)
    found = [c for c in store.all(Conflict, CONFLICTS) if everything or c.meta.status != "resolved"]
    found.sort(key=lambda c: (c.meta.status != "open", c.meta.risk != "high", c.meta.at))
    items = mask_values([_listed(conflict, rules) for conflict in found])
    return {"items": items, "unmerged": [file.view() for file in unmerged(store)]}


def conflict(store: Snapshot, ref: str) -> ShownConflict | UnmergedFile:
    """One conflict, with each side as it reads today."""
    if file := find_unmerged(store, ref):
        return file.view()
    found = store.find(Conflict, ref, CONFLICTS)
    listed = _listed(found, live_rules(store))
    fitting = preferences_behind(found) if found.meta.risk == "low" else []
    items = {name: side_item(store, found, name) for name in found.meta.sides}
    today = {
        "is_one_text": _are_versions(*[item for item in items.values() if item][:2]),
        "version": state_of(store, found),
        "sides": {name: _current(side, items[name]) for name, side in listed["sides"].items()},
        "could_prefer": {name: PREFERENCES[name].words for name in fitting},
    }
    return mask_values(cast(ShownConflict, {**listed, **today}))  # mypy cannot see `sides` being replaced.


def _are_versions(first: Item | None = None, second: Item | None = None) -> bool:
    """One is an update of the other, or they have most of their lines in common."""
    if not (first and second):
        return False
    targets = {item.meta.candidate.target for item in (first, second) if item.meta.candidate}
    ours, theirs = (
        {line for line in item.body.split("\n") if line.strip() and not line.startswith("#")}
        for item in (first, second)
    )
    return bool(targets & {first.id, second.id}) or len(ours & theirs) * 2 >= max(len(ours), len(theirs))


def _current(side: SideView, item: Item | None) -> CurrentSide:
    if not item:
        return {
            **side,
            "body": side["text"],
            "title": side["claim"],
            "status": "gone",
            "applies_when": {},
            "cautions": [],
            "task": "",
        }
    if item.id != side["id"]:
        side = {
            **side,
            "id": item.id,
            "claim": item.meta.summary,
            "evidence": item.meta.evidence,
            "source": f"replaced {side['id']}",
        }
    about = item.meta.candidate
    return {
        **side,
        "body": item.body,
        "title": item.title,
        "status": "proposed" if about else item.confirmation or item.status,
        "applies_when": item.meta.applies_when,
        "cautions": item.cautions,
        "task": about.task if about else "",
    }


def draft(store: Snapshot, ref: str) -> str:
    if file := find_unmerged(store, ref):
        return file.draft()
    return mask_values(merge_draft(store, store.find(Conflict, ref, CONFLICTS)))


def rules(store: Snapshot) -> RuleList:
    views: list[ListedRule] = [
        {**rule.view(), **record_of(store, rule), "next": _next_step(rule)} for rule in store.all(Rule, RULES)
    ]
    return {"items": mask_values(views)}


def _next_step(rule: Rule) -> str | None:
    if rule.was_edited_after_review:
        return "review"
    stage = rule.meta.stage
    onward = (name for name, step in RULE_STEPS.items() if stage in step.sources and step.target != stage)
    return next((name for name in onward if name != "rollback"), None)
