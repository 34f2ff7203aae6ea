"""`card`: an item's summary, cues, role, scope and anchors."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from pydantic import Field

from forge_tui.chores.chore import (
    Answer,
    Chore,
    Desk,
    Filed,
    Survey,
    chore_id,
    described,
    mark_of,
    proposed,
    refusal,
    subject_of,
    verdict_on,
)
from forge_tui.core.errors import Json
from forge_tui.core.git.code_files import files_with_word
from forge_tui.core.model.chore_marks import CARD, chore_in
from forge_tui.core.model.item import Item
from forge_tui.core.model.schema import Line, Names, Paths, Scopes, Texts, TypedRole
from forge_tui.gates.deposit.proposal import MAX_REMARK
from forge_tui.index.anchors import covers
from forge_tui.index.code_links.file_kinds import is_document
from forge_tui.upkeep.usage import read_usage

_SUMMARY, _CUES, _CUE, _ANCHORS, _SCOPES = 240, 8, 80, 5, 3
_TEXT, _LINKS, _SMALL_PROJECT = 4000, 6, 20
ASK = (
    "Write a card, so that the item is found by someone who does not know of it. Answer with "
    f"`summary`: what it decides or forbids, in one sentence of at most {_SUMMARY} characters, with no number or code "
    "name that its text lacks; `cues`: six short phrases that a developer would type for a task that the item bears "
    "on, in other words than its own, among them requests that would go against it. Only if they are wrong or "
    f"missing, also give `role` (never to or from constraint), `scope`, and up to {_ANCHORS} `related_files` or "
    "`symbols` that it governs: every task on those will bring it up, so most cards add none. "
    "Where `cues_only` is true, give only cues. "
    "If it says nothing of lasting use, answer `keep: false` and `why`."
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_CODE_NAME = re.compile(
    r"`([^`]+)`|(\b\w*(?:[^\W_]_[^\W_]|[a-z][A-Z])\w*|\b\w{2,}(?:(?:\.|::)[A-Za-z_]\w+)+)", re.ASCII
)


class Card(Answer):
    summary: Annotated[Line, Field(max_length=_SUMMARY)] = ""
    cues: Annotated[Texts, Field(max_length=_CUES)]
    role: TypedRole | None = None
    scope: Annotated[Scopes, Field(max_length=_SCOPES)]
    related_files: Paths
    symbols: Names
    keep: bool = True
    why: Annotated[Line, Field(max_length=MAX_REMARK)] = ""


def find(survey: Survey) -> Iterator[Chore]:
    """Of what recall can give: rules first, then what is used most, then what only its words can bring up."""
    recalled = read_usage(survey.store.location).recalled

    def worth(item: Item) -> tuple[int, ...]:
        is_rule, is_decision, is_anchored = item.role == "constraint", item.role == "rationale", item.meta.related_files
        return bool(item.withheld), not is_rule, -recalled[item.id], not is_decision, bool(is_anchored)

    for item in sorted(survey.items, key=worth):
        its_id = chore_id("card", mark_of(item))
        if not item.pack and item.meta.index and _needs_card(item, its_id):
            yield Chore(its_id, "card", f"{item.id} {item.title}", [item.path], partial(_material, survey, item))


def _needs_card(item: Item, its_id: str) -> bool:
    earlier = [chore_in(step.why) for step in item.meta.revisions if step.op == CARD]
    return its_id not in earlier if any(earlier) else not item.meta.cues


def _material(survey: Survey, item: Item) -> Json:
    meta = item.meta
    known = {
        "scope": item.scope,
        "cues": meta.cues,
        "related_files": meta.related_files,
        "symbols": meta.symbols,
        "probably_about": [link["path"] for link in survey.linked(item.path)[:_LINKS]],
        "cues_only": item.confirmation == "confirmed",
    }
    return described(item, _TEXT) | {key: value for key, value in known.items() if value}


def file(desk: Desk, chore: Chore, card: Card) -> Filed:
    item = subject_of(desk.store, chore.subjects[0])
    is_confirmed = item.confirmation == "confirmed"
    if not card.keep:
        if is_confirmed:
            raise refusal(f"A person has confirmed {item.id}, so no card retires it.", "Give it cues.")
        if not card.why:
            raise refusal("`keep: false` has no reason.", "Add `why`.")
        return verdict_on(desk.store, chore, item, "not worth keeping", card.why)
    if not card.cues or any(len(cue) > _CUE for cue in card.cues):
        raise refusal(f"A card needs `cues`, each of at most {_CUE} characters.", "Give about six short phrases.")
    fields: Json = {"cues": list(dict.fromkeys([*card.cues, *item.meta.cues]))[: _CUES * 2]}
    if not is_confirmed:
        fields |= _meaning(desk, item, card)
    changed = item.with_fields(**fields)
    if changed.missing_sections:
        lacks = ", ".join(changed.missing_sections)
        raise refusal(f"As a {changed.role}, {item.id} would lack {lacks}.", "Leave `role` out.")
    remark = f"{item.id} is a confirmed rule, so only the cues are taken." if is_confirmed else ""
    return Filed(proposed(desk.store, chore, item, changed, CARD), remark)


def _meaning(desk: Desk, item: Item, card: Card) -> Json:
    """The keys that a confirmation covers, and the role. Anchors are only added to."""
    meta = item.meta
    if card.role and card.role != item.role and "constraint" in (card.role, item.role):
        raise refusal("Only a person decides what is a constraint.", "Leave `role` out.")
    if invented := _invented(card.summary, f"{item.title}\n{meta.summary}\n{item.body}"):
        raise refusal(
            f"The summary has {', '.join(invented)}, which {item.id} does not.", "Keep to what its text says."
        )
    files = [path for path in dict.fromkeys(card.related_files) if path not in meta.related_files]
    symbols = [name for name in dict.fromkeys(card.symbols) if name not in meta.symbols]
    require_anchors(desk, files, symbols)
    given = {
        "summary": card.summary != meta.summary and card.summary,
        "knowledge_role": card.role != item.role and card.role,
        "scope": card.scope != item.scope and card.scope,
        "related_files": files and [*meta.related_files, *files],
        "symbols": symbols and [*meta.symbols, *symbols],
    }
    return {key: value for key, value in given.items() if value}


def _invented(summary: str, source: str) -> list[str]:
    numbers = {number.replace(",", "").lstrip("0") for number in _NUMBER.findall(source)}
    names = [(quoted or bare).removesuffix("()") for quoted, bare in _CODE_NAME.findall(summary)]
    text = source.replace("\\", "").casefold()
    return [
        *(number for number in _NUMBER.findall(summary) if number.replace(",", "").lstrip("0") not in numbers),
        *(name for name in names if name.casefold().removesuffix("s") not in text),
    ]


def require_anchors(desk: Desk, files: list[str], symbols: list[str]) -> None:
    if len(files) + len(symbols) > _ANCHORS:
        raise refusal(f"A card adds at most {_ANCHORS} files and symbols.", "Keep those that the item governs.")
    for anchor in files:
        covered = sum(covers(anchor, path) for path in desk.files)
        if not covered:
            raise refusal(f"{anchor} is not in the repository.", "Correct the path, or leave it out.")
        if covered > max(_SMALL_PROJECT, len(desk.files) // 2):
            raise refusal(f"{anchor} covers most of the repository.", "Name narrower paths, or none.")
    for symbol in symbols:
        name = re.split(r"\.|::", symbol)[-1]
        if not name or all(map(is_document, files_with_word(desk.store.git, name))):
            raise refusal(f"No code has the symbol {symbol}.", "Correct it, or leave it out.")
