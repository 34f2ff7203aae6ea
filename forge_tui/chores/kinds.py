"""The table of chores: finding the open ones, and filing their answers."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from forge_tui.chores import cards, gaps, pairs, rechecks
from forge_tui.chores.chore import Answer, Chore, Desk, Filed, Survey, refusal
from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.secrets import mask_secrets, refuse_secrets
from forge_tui.core.format.text import encodable, one_line, plural, texts_in
from forge_tui.core.layout import INBOX, REJECTED, require_size
from forge_tui.core.model.chore_marks import ChoreKind, chore_in
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.chore_views import AnswerOutcome
from forge_tui.core.store.change import Change
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.snapshot import Snapshot

_FIRST_ITEMS = 10
"""A store with fewer gains most from new ones."""
_MAX_ANSWERS = 200
_ON_THE_WAY_OUT = ("outdated", "not worth keeping", "duplicate")
"""While such a verdict waits, more work on its item may be wasted."""


class Kind(NamedTuple):
    ask: str
    shape: type[Answer]
    find: Callable[[Survey], Iterator[Chore]]
    file: Callable[[Desk, Chore, Any], Filed]


KINDS: dict[ChoreKind, Kind] = {
    "recheck": Kind(rechecks.ASK, rechecks.Recheck, rechecks.find, rechecks.file),
    "card": Kind(cards.ASK, cards.Card, cards.find, cards.file),
    "gap": Kind(gaps.ASK, gaps.Lessons, gaps.find, gaps.file),
    "pair": Kind(pairs.ASK, pairs.Comparison, pairs.find, pairs.file),
}
"""The most useful first."""


def open_chores(survey: Survey, kinds: Collection[str]) -> list[Chore]:
    order = sorted(KINDS, key=lambda kind: not (kind == "gap" and len(survey.items) < _FIRST_ITEMS))
    answered = _answered(survey.store)
    found = (chore for kind in order if kind in kinds for chore in KINDS[kind].find(survey))
    candidacies = (item.meta.candidate for item in survey.store.all(Item, INBOX))
    doubted = {about.target for about in candidacies if about and about.relation in _ON_THE_WAY_OUT}
    leaving = {item.path for item in survey.items if item.id in doubted}
    return [chore for chore in found if chore.id not in answered and leaving.isdisjoint(chore.subjects)]


def _answered(store: Snapshot) -> set[str]:
    """What waits or was turned down, in whichever clone it was answered."""
    return {chore_in(item.meta.candidate.task) for item in store.all(Item, INBOX, REJECTED) if item.meta.candidate}


def read_answers(given: str | Json | Sequence[Json], name: str) -> list[Json]:
    """A list of objects, one object, or an object with `answers`."""
    data: Any = given
    fix = 'Give a JSON list such as [{"id": "card-1a2b3c4d", "cues": ["..."]}].'
    if isinstance(given, str):
        require_size(given.encode("utf-8", "replace"), name)
        try:
            data = json.loads(given)
        except json.JSONDecodeError as error:
            raise BadFile(name, error.lineno, f"This is not valid JSON: {error.msg}.", fix) from None
        except (ValueError, RecursionError):
            raise BadFile(name, 1, "It nests too deep, or has too long a number.", fix) from None
    if isinstance(data, dict):
        data = data.get("answers", [data])
    if not isinstance(data, list | tuple) or not all(
        isinstance(a, dict) and isinstance(a.get("id"), str) for a in data
    ):
        raise BadFile(name, 1, "Each answer must be an object with its chore's `id`.", fix)
    if len(data) > _MAX_ANSWERS:
        raise BadFile(name, 1, f"It has more than {_MAX_ANSWERS} answers.", "Send them in parts.")
    return list(data)


def file_answers(desk: Desk, chores: Mapping[str, Chore], answers: list[Json]) -> tuple[Change, list[AnswerOutcome]]:
    """One change for all that pass. A refusal leaves its chore open, and the others alone."""
    whole, outcomes, done = Change("chore"), list[AnswerOutcome](), _answered(desk.store)
    for answer in answers:
        its_id = one_line(mask_secrets(encodable(answer["id"][:1000])), 60)
        try:
            if its_id in done or its_id not in chores:
                raise refusal("It is answered already, or its item has changed.", "Ask for chores again.")
            change, remark = _filed(desk, chores[its_id], answer)
        except ForgeError as error:
            reason = mask_secrets(f"{error.message} {error.fix}")
            outcomes.append({"id": its_id, "outcome": "refused", "reason": reason, "candidates": []})
            continue
        done.add(its_id)
        whole.absorb(change)
        outcomes.append(
            {"id": its_id, "outcome": "waits" if change.ids else "nothing", "reason": remark, "candidates": change.ids}
        )
    whole.subject = f"answer {plural(sum(entry['outcome'] != 'refused' for entry in outcomes), 'chore')}"
    return whole, outcomes


def _filed(desk: Desk, chore: Chore, answer: Json) -> Filed:
    kind = KINDS[chore.kind]
    given = {key: value for key, value in answer.items() if key not in ("id", "kind") and value is not None}
    try:
        for text in texts_in(given):
            refuse_secrets(text, "The answer")
            if "\0" in text or text != encodable(text):
                raise refusal("It holds a NUL or half of a surrogate pair.", "Send plain Unicode text.")
        shaped = kind.shape.model_validate(given)
    except RecursionError:
        raise refusal("It nests too deep.", "Flatten it.") from None
    except ValidationError as failure:
        error = failure.errors()[0]
        key, fault = one_line(".".join(map(str, error["loc"])), 60), error["msg"].removeprefix("Value error, ")
        why = f"{key}: {fault.rstrip('.')}."
        raise refusal(why, f"A {chore.kind} takes {', '.join(kind.shape.model_fields)}.") from None
    filed = kind.file(desk, chore, shaped)
    for path, data in filed.change.writes.items():  # Here, so that one bad file does not refuse the whole batch.
        if data:
            check_file(path, data)
    return filed
