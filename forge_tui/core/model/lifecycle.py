"""The statuses, and the one table of moves between them."""

from typing import NamedTuple

from forge_tui.core.errors import ForgeError

STATUSES = ("draft", "proposed", "active", "needs-review", "superseded", "expired", "graduated", "archived")
IN_FORCE = ("active", "needs-review")
ID_LISTS = ("links", "depends_on", "supersedes", "superseded_by")
"""An item's keys that name other items."""


class Move(NamedTuple):
    sources: tuple[str, ...]
    target: str


MOVES = {
    "propose": Move(("draft",), "proposed"),
    "accept": Move(("draft", "proposed"), "active"),
    "flag": Move(("active",), "needs-review"),
    "review": Move((*IN_FORCE, "expired"), "active"),
    "supersede": Move(IN_FORCE, "superseded"),
    "expire": Move(IN_FORCE, "expired"),
    "graduate": Move(IN_FORCE, "graduated"),
    "archive": Move(tuple(status for status in STATUSES if status != "archived"), "archived"),
    "restore": Move(("archived",), "proposed"),
}
PLAIN_MOVES = ("propose", "flag", "expire", "archive", "restore")
"""Those that change nothing but the status."""


def moves_from(status: str) -> list[str]:
    return [name for name, move in MOVES.items() if status in move.sources]


def is_step(before: str, after: str) -> bool:
    return before == after or any(before in move.sources and after == move.target for move in MOVES.values())


def status_after(move: str, item_id: str, status: str) -> str:
    if status not in MOVES[move].sources:
        raise ForgeError(
            "illegal_transition",
            f"Cannot {move} {item_id}: it is {status}.",
            f"From {status} you can: {', '.join(moves_from(status))}.",
        )
    return MOVES[move].target


URGENCY = (
    "refuted",
    "unconfirmed",
    "missing",
    "changed",
    "flagged",
    "expired",
    "dependency",
    "source",
    "moved",
    "date",
)
"""The reasons for which an item is due, most urgent first."""

FEEDBACK = ("helped", "irrelevant", "refuted")
OBSERVATIONS = ("note", "failure", "skip")
"""The kinds of note that somebody wrote down, as against refutations and tombstones."""
TASK_STEPS = ("start", "checkpoint", "resume", "done", "list")

CONFLICT_KINDS = ("number", "negation", "choice", "claimed", "doubt", "constraint")
RULE_PREFERENCES = ("more-evidence", "narrower-scope", "newer", "older", "accepted")
RULE_STAGES = ("proposed", "reviewed", "evaluated", "canary", "merged", "rolled-back")
RULE_STEPS = {
    "review": Move(("proposed", "rolled-back"), "reviewed"),
    "eval": Move(("reviewed", "evaluated"), "evaluated"),
    "canary": Move(("evaluated", "canary"), "canary"),
    "merge": Move(("canary",), "merged"),
    "rollback": Move(("proposed", "reviewed", "evaluated", "canary", "merged"), "rolled-back"),
}
