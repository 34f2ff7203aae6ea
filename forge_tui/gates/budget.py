"""Fitting an answer into a number of tokens. What is cut is always said."""

import json
from collections.abc import Callable
from typing import TypeVar, cast

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.views.browse_views import MapList, Overview
from forge_tui.core.model.views.item_views import CutItem, ShownItem, head_of
from forge_tui.core.model.views.recall_views import Hit, RecallAnswer, Recalled

Answer = TypeVar("Answer")


def tokens(value: object) -> int:
    """An estimate that errs high, for JSON: three ASCII characters a token, and any other character one."""
    text = json.dumps(value, ensure_ascii=False)
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 3) + len(text) - plain


def _largest(most: int, cut_to: Callable[[int], Answer], budget: int) -> Answer | None:
    low, high, best = 0, most, None
    while low <= high:
        middle = (low + high) // 2
        answer = cut_to(middle)
        if tokens(answer) <= budget:
            low, best = middle + 1, answer
        else:
            high = middle - 1
    return best


def fitted(whole: Answer, most: int, cut_to: Callable[[int], Answer], budget: int | None) -> Answer:
    if budget is None or tokens(whole) <= budget:
        return whole
    answer = _largest(most, cut_to, budget)
    if answer is None:
        raise ForgeError("budget", f"Nothing fits in {budget} tokens.", f"Allow at least {tokens(cut_to(0))}.")
    return answer


def fit_recall(recalled: Recalled, budget: int | None) -> RecallAnswer:
    """Leads go first, then passages from the last hit up, and only then do hits."""
    answer: RecallAnswer = {**recalled.found, "warnings": sentences_of(recalled.warnings)}
    hits = answer["hits"]

    def cut_to(count: int) -> RecallAnswer:
        cut, with_passage = [hit["id"] for hit in hits[count:]], count - len(hits)
        kept: list[Hit] = [hit if at < with_passage else {**hit, "passage": ""} for at, hit in enumerate(hits[:count])]
        warnings = [w for w in recalled.warnings if w.kind is not NoticeKind.CONFLICT or set(w.ids).isdisjoint(cut)]
        others = {
            "passages": kept != hits[:count],
            "the leads": answer["leads"],
            "the near misses": answer.get("near_misses"),
        }
        if named := [*cut, *(name for name, is_cut in others.items() if is_cut)]:
            warnings.append(Notice(NoticeKind.CUT, f"Over the budget: {', '.join(named)}.", cut))
        return {"hits": kept, "leads": [], "warnings": sentences_of(warnings)}

    return fitted(answer, 2 * len(hits), cut_to, budget)


def fit_map(overview: Overview, budget: int | None) -> Overview:
    """Constraints are kept longest, then where to start, then the scopes."""
    names: tuple[MapList, ...] = ("constraints", "start_here", "scopes")

    def cut_to(count: int) -> Overview:
        kept: Overview = json.loads(json.dumps(overview))
        for name in names:
            del kept[name][count:]
            kept["omitted"][name] += len(overview[name]) - len(kept[name])
            count -= len(kept[name])
        return kept

    return fitted(overview, sum(len(overview[name]) for name in names), cut_to, budget)


def fit_item(item: ShownItem, budget: int | None) -> ShownItem | CutItem:
    def cut_to(length: int) -> ShownItem | CutItem:
        body = item["body"][:length]
        if length < len(item["body"]):
            body = body.rpartition("\n")[0] or body
        return {
            **head_of(item),
            "withheld": item["withheld"],
            "sections": item["sections"],
            "body": body,
            "truncated": body != item["body"],
        }

    whole = cast(ShownItem | CutItem, item)
    return fitted(whole, len(item["body"]), cut_to, budget)
