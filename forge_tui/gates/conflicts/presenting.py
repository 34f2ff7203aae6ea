"""Conflicts and rules as a person needs to see them."""

from forge_tui.core.errors import Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import CONFLICTS, RULES
from forge_tui.core.model.lifecycle import RULE_STEPS
from forge_tui.core.model.records import Conflict, Rule
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import KINDS
from forge_tui.gates.conflicts.rules import PREFERENCES, live_rules, record_of, suggestions
from forge_tui.gates.conflicts.ruling import merge_draft, side_item, state_of
from forge_tui.gates.conflicts.stages import preferences_behind


def _view(conflict: Conflict, rules: list[Rule]) -> Json:
    is_open = conflict.meta.status != "resolved"
    return conflict.view() | {
        "because": KINDS[conflict.meta.kind],
        "suggestions": suggestions(rules, conflict) * is_open,
    }


def conflicts(store: Snapshot, everything: bool) -> Json:
    rules = live_rules(store)
    found = [c for c in store.all(Conflict, CONFLICTS) if everything or c.meta.status != "resolved"]
    found.sort(key=lambda c: (c.meta.status != "open", c.meta.risk != "high", c.meta.at))
    return {"items": mask_values([_view(conflict, rules) for conflict in found])}


def conflict(store: Snapshot, ref: str) -> Json:
    """One conflict, with each side as it reads today."""
    found = store.find(Conflict, ref, CONFLICTS)
    view: Json = _view(found, live_rules(store)) | {"version": state_of(store, found)}
    for name, side in view["sides"].items():
        item = side_item(store, found, name)
        about = item.meta.candidate if item else None
        if item and item.id != side["id"]:
            side |= {
                "id": item.id,
                "claim": item.meta.summary,
                "evidence": item.meta.evidence,
                "source": f"replaced {side['id']}",
            }
        side |= {"body": item.body if item else side["text"], "title": item.title if item else side["claim"]}
        side |= {"status": "gone" if not item else "proposed" if about else item.confirmation or item.status}
        side |= {"applies_when": item.meta.applies_when if item else {}, "cautions": item.cautions if item else []}
        side |= {"task": about.task if about else ""}
    view["could_prefer"] = {
        name: PREFERENCES[name].words for name in preferences_behind(found) if found.meta.risk == "low"
    }
    return dict(mask_values(view))


def draft(store: Snapshot, ref: str) -> str:
    return str(mask_values(merge_draft(store, store.find(Conflict, ref, CONFLICTS))))


def rules(store: Snapshot) -> Json:
    views = []
    for rule in store.all(Rule, RULES):
        edited = rule.was_edited_after_review
        onward = (name for name, move in RULE_STEPS.items() if rule.meta.stage in move.sources and name != "rollback")
        steps = [name for name in onward if RULE_STEPS[name].target != rule.meta.stage]
        views.append(rule.view() | record_of(store, rule) | {"next": "review" if edited else next(iter(steps), None)})
    return {"items": mask_values(views)}
