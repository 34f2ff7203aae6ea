"""`pair`: whether two items that look alike are the same, contradict, or are unrelated."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from forge_tui.chores.chore import (
    Answer,
    Chore,
    Desk,
    Filed,
    Reason,
    Survey,
    chore_id,
    described,
    mark_of,
    refusal,
    subject_of,
    verdict_on,
)
from forge_tui.core.errors import Json
from forge_tui.core.format.text import digest
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.conflict_views import Suspect
from forge_tui.gates.conflicts.scan import scan

_TEXT = 2500
ASK = (
    "Compare the two items. Answer with `verdict`: same (one tells a reader nothing that the other does not), "
    "contradicts (both cannot be followed) or unrelated (both can stand, even if they are about one thing); and `why`, "
    "in one sentence. With same, `keep` is the id of the one to keep."
)


class Comparison(Answer):
    verdict: Literal["same", "contradicts", "unrelated"]
    why: Reason
    keep: str = ""


def find(survey: Survey) -> Iterator[Chore]:
    for suspect in scan(survey.store)[1]["suspects"]:
        items = [subject_of(survey.store, side["path"]) for side in suspect["sides"].values()]
        if not all(item.pack for item in items):
            its_id, title = chore_id("pair", *sorted(map(mark_of, items))), " and ".join(item.id for item in items)
            yield Chore(its_id, "pair", title, [item.path for item in items], partial(_material, suspect, items))


def _material(suspect: Suspect, items: list[Item]) -> Json:
    sides = zip(items, suspect["sides"].values(), strict=True)
    return {"items": [described(item, _TEXT) | {"nearest_passage": side["claim"]} for item, side in sides]}


def file(desk: Desk, chore: Chore, answer: Comparison) -> Filed:
    store = desk.store
    older, newer = (subject_of(store, path) for path in chore.subjects)
    if answer.verdict != "same":
        item, other = (older, newer) if newer.pack else (newer, older)
        verdict: Literal["disputed", "unrelated"] = "disputed" if answer.verdict == "contradicts" else "unrelated"
        return verdict_on(
            store, chore, item, verdict, answer.why, judged={other.id: answer.verdict}, verdicts=_seen(other)
        )
    if answer.keep not in (older.id, newer.id):
        raise refusal("`keep` names neither item.", f"Give {older.id} or {newer.id}.")
    kept, dropped = (older, newer) if answer.keep == older.id else (newer, older)
    if dropped.confirmation == "confirmed" or dropped.pack:
        raise refusal(f"{dropped.id} is confirmed or a pack's, so no chore retires it.", "Keep it, or say unrelated.")
    return verdict_on(store, chore, dropped, "duplicate", answer.why, judged={kept.id: "same"}, verdicts=_seen(kept))


def _seen(other: Item) -> dict[str, str]:
    """The verdict is about this text of the other item, and no later one."""
    return {"other": digest(mark_of(other))}
