"""The inbox in groups, the most valuable first."""

from collections import defaultdict
from collections.abc import Iterable

from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.source_groups import CHORES, DESIGN, HOW_TOS, LESSONS, OTHERS, RECORDS, RULES
from forge_tui.index.catalog import Row

# Until these are decided, the store says something that is out of date, or lacks what an agent has just learned.
_PACKS, _UPDATES, _PROPOSALS = "pack updates", "updates", "new proposals"
_SOURCES = sorted((RECORDS, DESIGN, RULES, HOW_TOS, LESSONS, OTHERS))
_ORDER = [_PACKS, _UPDATES, _PROPOSALS, CHORES.label, *(group.label for group in _SOURCES)]
_ROLE_ORDER = {role: place for place, role in enumerate(ROLES)}


def group_of(row: Row) -> str:
    if row.origin == CHORES.label:
        return row.origin
    return {"pack": _PACKS, "update": _UPDATES}.get(row.kind) or row.origin or _PROPOSALS


def filter_for(group: str) -> str:
    return f"from:{group.lower().replace(' ', '-')}"


def grouped(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in sorted(rows, key=_worth):
        groups[group_of(row)].append(row)
    return {name: groups[name] for name in (*_ORDER, *groups) if name in groups}


def _worth(row: Row) -> tuple[bool, bool, int]:
    """Of imports: what still holds, then what is tied to a part of the code, then rules before descriptions."""
    if row.kind != "import":
        return False, False, _ROLE_ORDER[row.role]
    return row.status not in IN_FORCE, row.scope == ("project",), -_ROLE_ORDER[row.role]
