"""A rule's way from a proposal to being in force, and back."""

from typing import cast

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import plural
from forge_tui.core.layout import CONFLICTS, KNOWLEDGE, RULES, STORE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE, RULE_STEPS, RulePreference
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict, Rule
from forge_tui.core.model.views.conflict_views import RuleRecord, RuleReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.rules import PREFERENCES, live_rules, preferred, record_of, settle
from forge_tui.gates.conflicts.ruling import substance_of


def preferences_behind(conflict: Conflict) -> list[RulePreference]:
    """Each preference that would have led to a conflict's ruling."""
    ruling = None if conflict.meta.raised else conflict.meta.ruling
    return [name for name in PREFERENCES if ruling and ruling.keep and preferred(name, conflict) == ruling.keep]


def propose(store: Snapshot, prefer: str | None, when: Json, origin: str | None, why: str) -> Change:
    """Propose a rule outright, or one that generalises the ruling on the conflict `origin`."""
    conflict = store.find(Conflict, origin, CONFLICTS) if origin else None
    when = {key: value for key, value in when.items() if value}
    if conflict:
        fitting = preferences_behind(conflict)
        if not fitting or conflict.meta.risk != "low" or prefer not in (None, *fitting):
            by = f", by {' or '.join(fitting)}" if fitting else ""
            fix = f"A rule comes from a low-risk conflict in which one side was kept{by}."
            raise ForgeError("no_rule", f"No such rule follows from {conflict.meta.id}.", fix)
        prefer, when = prefer or fitting[0], {"kind": conflict.meta.kind} | when
    if prefer not in PREFERENCES:
        raise ForgeError("usage", "A rule must prefer a side.", f"Name a ruling, or prefer: {', '.join(PREFERENCES)}.")
    rule_id = store.new_id("U", (RULES,))
    covered = " ".join(filter(None, [when.get("kind"), "conflicts", when.get("role") and f"of {when['role']} items"]))
    summary = f"In {covered}{' in ' + when['scope'] if 'scope' in when else ''}, keep {PREFERENCES[prefer].words}"
    fields: Json = {
        "id": rule_id,
        "type": "rule",
        "summary": summary,
        "when": when,
        "prefer": prefer,
        "stage": "proposed",
    }
    fields |= {"origin": conflict.meta.id if conflict else None, "steps": [store.stamp | {"op": "propose"}]}
    rule = Rule.build(f"{STORE}/{RULES}/{rule_id}.md", fields, f"{why.strip()}\n".lstrip())
    return Change("rule-propose", f"propose rule {rule_id} {summary}", [rule_id], why).put(rule)


def advance(store: Snapshot, step: str, ref: str, why: str = "", share: int | None = None) -> tuple[Change, RuleReport]:
    rule = store.find(Rule, ref, RULES)
    rule_id, move = rule.meta.id, RULE_STEPS[step]
    edited = rule.was_edited_after_review
    if edited and step not in ("review", "rollback"):
        raise ForgeError(
            "changed", f"{rule_id} was edited after its review.", f"Run `forge-memory rule review {rule_id}`."
        )
    if rule.meta.stage not in move.sources and not (edited and step == "review"):
        possible = ", ".join(name for name, other in RULE_STEPS.items() if rule.meta.stage in other.sources)
        raise ForgeError(
            "illegal_transition", f"Cannot {step} {rule_id}: it is {rule.meta.stage}.", f"You can: {possible}."
        )
    record = record_of(store, rule)
    change = Change("rule", f"{step} rule {rule_id} {rule.meta.summary}", [rule_id], why)
    if record["disagrees"] and step in ("eval", "canary", "merge"):
        raise ForgeError(
            "disagrees",
            f"{rule_id} disagrees with the ruling on {', '.join(record['disagrees'])}.",
            "It cannot go further. Propose a narrower rule.",
        )
    if step == "eval":
        change.subject = (
            f"eval rule {rule_id}: agrees with {plural(len(record['agrees']), 'ruling')}, disagrees with none"
        )
        if not record["agrees"]:
            change.warn(NoticeKind.UNCLEAR, "No past ruling is of the kind that it covers, so this proves little.")
    set_by_step: dict[str, Json] = {"review": {"reviewed": rule.wording}, "canary": {"share": share or rule.meta.share}}
    fields = set_by_step.get(step, {})
    taken = store.stamp | {"op": step} | ({"why": why} if why else {})
    change.put(rule.with_fields(stage=move.target, **fields, steps=[*(rule.doc.data.get("steps") or []), taken]))
    store.assume(change)
    report = cast(RuleReport, {**record, "effects": change.details})
    if step == "rollback":
        report["reopened"] = [_reopen(store, change, conflict, rule_id) for conflict in _latest_first(store, record)]
    elif step in ("canary", "merge"):
        report["settled"] += settle(store, change, list(store.all(Conflict, CONFLICTS)), live_rules(store))
    return change, report


def _latest_first(store: Snapshot, record: RuleRecord) -> list[Conflict]:
    settled = [store.find(Conflict, conflict_id, CONFLICTS) for conflict_id in record["settled"]]
    return sorted(
        settled, key=lambda conflict: (conflict.meta.ruling.at if conflict.meta.ruling else "", conflict.path)
    )[::-1]


def _reopen(store: Snapshot, change: Change, conflict: Conflict, rule_id: str) -> str:
    """Put back what a rule's ruling changed. If any of it has changed again since, flag it instead."""
    undo, why = conflict.meta.ruling.undo if conflict.meta.ruling else {}, f"rule {rule_id} was rolled back"
    now = {path: store.load(Item, path) if store.read(path) else None for path in undo}
    step = Change("rule").put(conflict.with_fields(status="open", ruling=None))
    if all((substance_of(item) if item else None) == undo[path].after for path, item in now.items()):
        for path, item in now.items():
            before = undo[path].before
            restored = Item.of(Document.parse(before, path)) if before else None
            if restored and item and area_of(path) == KNOWLEDGE:
                restored = store.revised(
                    restored.with_fields(revisions=item.doc.data.get("revisions")), "rollback", why
                )
            step.writes[path] = restored.doc.to_bytes() if restored else None
    else:
        in_force = [item for item in now.values() if item and item.area == KNOWLEDGE and item.status in IN_FORCE]
        step.put(*(store.revised(item, "flag", why, status="needs-review") for item in in_force))
        step.warn(
            NoticeKind.KEPT,
            f"The items of {conflict.meta.id} have changed since it was settled, so they are only flagged.",
        )
    step.details.append(f"{conflict.meta.id} is open again.")
    change.absorb(step)
    store.assume(step)
    return conflict.meta.id
