"""Fitting an answer into a number of tokens. What is cut is always said."""

import json
from collections.abc import Callable

from forge_tui.core.errors import ForgeError, Json


def tokens(value: object) -> int:
    """An estimate that errs high, for JSON: three ASCII characters a token, and any other character one."""
    text = json.dumps(value, ensure_ascii=False)
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 3) + len(text) - plain


def _largest(most: int, cut_to: Callable[[int], Json], budget: int) -> Json | None:
    low, high, best = 0, most, None
    while low <= high:
        middle = (low + high) // 2
        answer = cut_to(middle)
        low, high, best = (middle + 1, high, answer) if tokens(answer) <= budget else (low, middle - 1, best)
    return best


def fitted(whole: Json, most: int, cut_to: Callable[[int], Json], budget: int | None) -> Json:
    if budget is None or tokens(whole) <= budget:
        return whole
    answer = _largest(most, cut_to, budget)
    if answer is None:
        raise ForgeError("budget", f"Nothing fits in {budget} tokens.", f"Allow at least {tokens(cut_to(0))}.")
    return answer


def fit_recall(answer: Json, budget: int | None) -> Json:
    def cut_to(count: int) -> Json:
        cut = [hit["id"] for hit in answer["hits"][count:]]
        warnings = [warning for warning in answer["warnings"] if warning.partition(" is in open")[0] not in cut]
        cut += ["the near misses"] * bool(answer.get("near_misses"))
        warnings += [f"Over the budget: {', '.join(cut)}."] * bool(cut)
        return {"hits": answer["hits"][:count], "warnings": warnings}

    return fitted(answer, len(answer["hits"]), cut_to, budget)


def fit_map(overview: Json, budget: int | None) -> Json:
    """Constraints are kept longest, then where to start, then the scopes."""
    names = ("constraints", "start_here", "scopes")

    def cut_to(count: int) -> Json:
        kept = dict(overview, omitted=dict(overview["omitted"]))
        for name in names:
            kept[name] = overview[name][:count]
            kept["omitted"][name] += len(overview[name]) - len(kept[name])
            count -= len(kept[name])
        return kept

    return fitted(overview, sum(len(overview[name]) for name in names), cut_to, budget)


def fit_item(item: Json, budget: int | None) -> Json:
    keys = "id role title summary status scope path source related_files supersedes superseded_by withheld sections"

    def cut_to(length: int) -> Json:
        body = item["body"][:length]
        if length < len(item["body"]):
            body = body.rpartition("\n")[0] or body
        return {key: item[key] for key in keys.split()} | {"body": body, "truncated": body != item["body"]}

    return fitted(item, len(item["body"]), cut_to, budget)
