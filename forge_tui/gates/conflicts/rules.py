"""Rules that settle low-risk conflicts. A rule is data: which conflicts it covers, and which side it prefers."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.text import digest
from forge_tui.core.layout import CONFLICTS, INBOX, RULES
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import NOT_YET_ACCEPTED, RulePreference
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict, Rule, Side
from forge_tui.core.model.scopes import is_within
from forge_tui.core.model.views.conflict_views import RuleRecord, RuleSuggestion
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.ruling import Ruling, apply_ruling, side_item


def _age(side: Side) -> tuple[int, str] | None:
    try:
        return parse_date(side.date).toordinal(), side.date[10:]
    except ValueError:
        return None


def _depth(side: Side) -> int:
    return min((0 if scope == "project" else scope.count("/") + 1 for scope in side.scope), default=0)


class Preference(NamedTuple):
    measure: Callable[[Side], Any]
    pick: Callable[..., Any]
    words: str


PREFERENCES: dict[RulePreference, Preference] = {
    "more-evidence": Preference(lambda side: side.checked, max, "the side with more evidence"),
    "narrower-scope": Preference(_depth, max, "the side with the narrower scope"),
    "newer": Preference(_age, max, "the newer side"),
    "older": Preference(_age, min, "the older side"),
    "accepted": Preference(lambda side: side.layer == "project", max, "the side that a person has accepted"),
}


def preferred(preference: RulePreference, conflict: Conflict) -> str | None:
    """The side that a preference picks. None on a tie, or if a side lacks what it goes by."""
    measure, pick, _ = PREFERENCES[preference]
    values = {name: measure(side) for name, side in conflict.meta.sides.items()}
    if None in values.values():
        return None
    best = [name for name, value in values.items() if value == pick(values.values())]
    return best[0] if len(best) == 1 else None


def choice_of(rule: Rule, conflict: Conflict) -> str | None:
    """The side that a rule would keep. None where it does not apply."""
    when, sides = rule.meta.when, conflict.meta.sides.values()
    covers = (
        conflict.meta.risk == "low"
        and not conflict.meta.raised  # Whoever raised it has asked for a person's ruling.
        and when.kind in (None, conflict.meta.kind)
        and all(side.role != "constraint" and when.role in (None, side.role) for side in sides)
        and (not when.scope or all(any(is_within(own, when.scope) for own in side.scope) for side in sides))
    )
    return preferred(rule.meta.prefer, conflict) if covers else None


def in_share(rule: Rule, conflict: Conflict) -> bool:
    """The same dispute is always in a canary's share or always out of it, whatever id it gets."""
    dispute = "\n".join([rule.meta.id, *sorted(side.claim for side in conflict.meta.sides.values())])
    return rule.meta.stage == "merged" or int(digest(dispute), 16) % 100 < rule.meta.share


def live_rules(store: Snapshot) -> list[Rule]:
    return [rule for rule in store.all(Rule, RULES) if rule.meta.stage in ("canary", "merged") and rule.is_as_reviewed]


def suggestions(rules: Iterable[Rule], conflict: Conflict) -> list[RuleSuggestion]:
    return [
        {"rule": rule.meta.id, "keep": side, "summary": rule.meta.summary}
        for rule in rules
        if (side := choice_of(rule, conflict))
    ]


def _is_for_a_rule(item: Item) -> bool:
    reaches_further = item.area == INBOX and item.meta.supersedes
    if item.area != INBOX and item.status in NOT_YET_ACCEPTED:
        return False
    return item.role != "constraint" and not item.cautions and not reaches_further and not item.pack


def settle(store: Snapshot, change: Change, conflicts: Iterable[Conflict], rules: list[Rule]) -> list[str]:
    """Let the rules settle what they may. Where they disagree with each other, a person decides."""
    settled = []
    for conflict in conflicts if rules else ():
        choices = [(rule, side) for rule in rules if (side := choice_of(rule, conflict))]
        acting = [(rule, side) for rule, side in choices if in_share(rule, conflict)]
        if conflict.meta.status != "open" or not acting or len({side for _, side in choices}) > 1:
            continue
        rule, side = acting[0]
        try:
            items = [(side_item(store, conflict, name), side.id) for name, side in conflict.meta.sides.items()]
            # The record may be old, so today's items are asked too.
            if all(item and item.id == recorded and _is_for_a_rule(item) for item, recorded in items):
                why = f"rule {rule.meta.id}: {rule.meta.summary}"
                apply_ruling(store, change, conflict, Ruling("keep", why, side), rule.meta.id)
                settled.append(conflict.meta.id)
        except ForgeError as error:
            change.warn(
                NoticeKind.NEXT_STEP, f"Rule {rule.meta.id} leaves {conflict.meta.id} to a person: {error.message}"
            )
    return settled


def record_of(store: Snapshot, rule: Rule) -> RuleRecord:
    """A rule against people's rulings, and what it has settled itself."""
    found: RuleRecord = {"agrees": [], "disagrees": [], "settled": []}
    for conflict in store.all(Conflict, CONFLICTS):
        ruling = conflict.meta.ruling
        if not ruling or conflict.meta.status != "resolved":
            continue
        if ruling.rule == rule.meta.id:
            found["settled"].append(conflict.meta.id)
        elif not ruling.rule and (side := choice_of(rule, conflict)):
            found["agrees" if ruling.keep == side else "disagrees"].append(conflict.meta.id)
    return found
