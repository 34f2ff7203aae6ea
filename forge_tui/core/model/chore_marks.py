"""The kinds of chore, and how a candidate tells which chore it answers."""

from typing import Literal, get_args

ChoreKind = Literal["card", "pair", "recheck", "gap"]
CHORE_KINDS: tuple[ChoreKind, ...] = get_args(ChoreKind)
CARD = "card"
"""The `relation` of a candidate that is a card, and so the `op` of the step that accepts it."""
Verdict = Literal["not worth keeping", "holds", "outdated", "duplicate", "disputed", "unrelated"]
"""The `relation` of a candidate that changes no text. Accepting it carries the verdict out."""
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
CARD_OR_VERDICT = (CARD, *VERDICTS)
START_CHORES = 'tell your coding agent "do the forge-memory chores", or run `forge-memory chores --run` with a model'
CONNECT = "`forge-memory setup claude`, or codex, copilot, cursor, gemini or opencode"
_TASK = "chore "


def task_for(chore_id: str) -> str:
    return _TASK + chore_id


def chore_in(task: str) -> str:
    """The id of the chore that a candidate's `task` names, or ""."""
    chore_id = task.removeprefix(_TASK)
    kind, _, mark = chore_id.partition("-")
    return chore_id if task.startswith(_TASK) and kind in CHORE_KINDS and mark.isalnum() else ""
