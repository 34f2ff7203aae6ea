"""The statuses and kinds of the store's records, and the tables of moves between them."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, get_args

from forge_tui.core.errors import ForgeError

Status = Literal["draft", "proposed", "active", "needs-review", "superseded", "expired", "graduated", "archived"]
STATUSES: tuple[Status, ...] = get_args(Status)
IN_FORCE: tuple[Status, ...] = ("active", "needs-review")
NOT_YET_ACCEPTED: tuple[Status, ...] = ("draft", "proposed")

Confirmation = Literal["confirmed", "unconfirmed", "voided"]
AWAITS_CONFIRMATION: tuple[Confirmation, ...] = ("unconfirmed", "voided")
Withheld = Literal[Status, "inbox", "rejected", "incomplete", "unindexed", "unconfirmed", "voided"]
"""Why recall does not give an item."""
CandidateKind = Literal["create", "update", "import", "pack"]

IdListKey = Literal["links", "depends_on", "supersedes", "superseded_by"]
ID_LISTS: tuple[IdListKey, ...] = get_args(IdListKey)
"""An item's keys that name other items."""


class Move(NamedTuple):
    sources: Sequence[Status]
    target: Status


MOVES = {
    "propose": Move(("draft",), "proposed"),
    "accept": Move(NOT_YET_ACCEPTED, "active"),
    "flag": Move(("active",), "needs-review"),
    "review": Move((*IN_FORCE, "expired"), "active"),
    "supersede": Move(IN_FORCE, "superseded"),
    "expire": Move(IN_FORCE, "expired"),
    "graduate": Move(IN_FORCE, "graduated"),
    "archive": Move([status for status in STATUSES if status != "archived"], "archived"),
    "restore": Move(("archived",), "proposed"),
}
PLAIN_MOVES = ("propose", "flag", "expire", "archive", "restore")
"""Those that change nothing but the status."""


def moves_from(status: str) -> list[str]:
    return [name for name, move in MOVES.items() if status in move.sources]


def is_step(before: Status, after: Status) -> bool:
    return before == after or any(before in move.sources and after == move.target for move in MOVES.values())


def status_after(move: str, item_id: str, status: Status) -> Status:
    if status not in MOVES[move].sources:
        raise ForgeError(
            "illegal_transition",
            f"Cannot {move} {item_id}: it is {status}.",
            f"From {status} you can: {', '.join(moves_from(status))}.",
        )
    return MOVES[move].target


def has_expired(expires_at: date | str | None, today: date | str) -> bool:
    """An item still holds on the day of its `expires_at`. Days are dates, or ISO text."""
    return bool(expires_at) and str(expires_at) < str(today)


DueKind = Literal[
    "refuted", "unconfirmed", "missing", "changed", "flagged", "expired", "dependency", "source", "moved", "date"
]
URGENCY: tuple[DueKind, ...] = get_args(DueKind)
"""The reasons for which an item is due, most urgent first."""

SOURCE, GONE = ":source", "gone"
"""Among an item's fingerprints: the key of its imported document, and the value for one that is not there."""

Feedback = Literal["helped", "irrelevant", "refuted"]
FEEDBACK: tuple[Feedback, ...] = get_args(Feedback)
OBSERVATIONS = ("note", "failure", "skip")
"""The kinds of note that somebody wrote down, as against refutations and tombstones."""
TaskStatus = Literal["open", "done"]
TASK_STEPS = ("start", "checkpoint", "resume", "done", "list")

Judged = Literal["same", "adds", "replaces", "contradicts", "unrelated"]
"""How a new item relates to a neighbour."""
JUDGEMENTS: tuple[Judged, ...] = get_args(Judged)
ConflictKind = Literal["number", "negation", "choice", "claimed", "doubt", "constraint"]
CONFLICT_KINDS: tuple[ConflictKind, ...] = get_args(ConflictKind)
ConflictStatus = Literal["open", "deferred", "resolved"]
Risk = Literal["low", "high"]
RulingKind = Literal["keep", "merge", "both", "defer"]

RulePreference = Literal["more-evidence", "narrower-scope", "newer", "older", "accepted"]
RULE_PREFERENCES: tuple[RulePreference, ...] = get_args(RulePreference)
RuleStage = Literal["proposed", "reviewed", "evaluated", "canary", "merged", "rolled-back"]
RULE_STAGES: tuple[RuleStage, ...] = get_args(RuleStage)


class RuleStep(NamedTuple):
    sources: Sequence[RuleStage]
    target: RuleStage


RULE_STEPS = {
    "review": RuleStep(("proposed", "rolled-back"), "reviewed"),
    "eval": RuleStep(("reviewed", "evaluated"), "evaluated"),
    "canary": RuleStep(("evaluated", "canary"), "canary"),
    "merge": RuleStep(("canary",), "merged"),
    "rollback": RuleStep(("proposed", "reviewed", "evaluated", "canary", "merged"), "rolled-back"),
}
