"""One conversation's context: project knowledge, task progress, its instructions and the user's preferences."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import zip_longest
from typing import NamedTuple, get_args

from forge_tui.core.format.dates import timestamp
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import KNOWLEDGE, TASKS
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.records import Task
from forge_tui.core.model.views.browse_views import Overview
from forge_tui.core.model.views.memory_views import ContextAnswer, ContextLineView, Layer
from forge_tui.core.model.views.recall_views import Hit, Recalled
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.user import User
from forge_tui.gates.budget import fitted
from forge_tui.gates.conflicts.rules import live_rules
from forge_tui.memory.clashes import ContextLine, clashes
from forge_tui.memory.preferences import PREFERENCES, preferences
from forge_tui.memory.tasks import find_task, named_by_goal, open_here

LAYERS: tuple[Layer, ...] = get_args(Layer)
_COMPARED = 60
"""Lines of one layer that are looked at for clashes."""
_TASKS_NAMED = 8


class Knowledge(NamedTuple):
    """What a context asks of the read gate."""

    for_task: Callable[[str], Recalled]
    for_remark: Callable[[str], Recalled]
    """Without the task's files, and without counting as a use."""
    overview: Overview


def context(
    store: Snapshot,
    user: User,
    text: str,
    task_ref: str | None,
    instructions: Sequence[str],
    knowledge: Knowledge,
    budget: int,
) -> ContextAnswer:
    everywhere = [rule["id"] for rule in knowledge.overview["constraints"]]
    if task_ref and " " in task_ref.strip() and not named_by_goal(store, task_ref):  # It is no id, so it is the text.
        text, here = f"{text} {task_ref}".strip(), []
    else:
        here = [find_task(store, task_ref)] if task_ref else open_here(store)
    task = here[0] if len(here) == 1 else None
    answer = knowledge.for_task(text or (task.meta.goal if task else ""))
    hits = {hit["id"]: hit for hit in answer.found["hits"]}
    shown = [_item_line(store, item_id, hits.get(item_id)) for item_id in dict.fromkeys([*hits, *everywhere])]
    warnings = list(answer.warnings)
    others = [[*_task_lines(task)] if task else [], _said(store, instructions), [*_preferred(store, user, warnings)]]
    compared = [line for layer in others for line in layer[:_COMPARED]]
    # An instruction may go against an item that the task itself would not bring up.
    near = {
        hit["id"]: hit for line in compared if line.is_claim for hit in knowledge.for_remark(line.text).found["hits"]
    }
    unseen = [_item_line(store, key, hit) for key, hit in near.items() if key not in (*hits, *everywhere)]
    found = list(clashes([*shown, *unseen, *compared], live_rules(store)))
    disputed, lost = [line for clash in found for line in clash.lines], [clash.loser for clash in found]
    layers = [[*shown, *(line for line in unseen if line in disputed)], *others]
    # Each layer gives a line in turn, so that a small budget starves none.
    ordered = [line for turn in zip_longest(*layers) for line in turn if line and line not in lost]
    if not task and (unnamed := [t.meta.id for t in store.all(Task, TASKS) if t.meta.status == "open"]):
        names = ", ".join(unnamed[:_TASKS_NAMED])
        warnings.append(Notice(NoticeKind.NEXT_STEP, f"To add an open task's progress, name it: {names}."))
    views, disputes = [mask_values(_view(line)) for line in ordered], mask_values([clash.view() for clash in found])

    def cut_to(count: int) -> ContextAnswer:
        cut = ordered[count:]
        rules = [line.item.id for line in cut if line.item and line.item.role == "constraint"]
        over = Notice(NoticeKind.RULES_CUT, f"Constraints over the budget: {', '.join(rules)}.", rules)
        return {
            "lines": sorted(views[:count], key=lambda view: LAYERS.index(view["layer"])),
            "leads": [] if cut else [lead for lead in answer.found["leads"] if lead["id"] not in everywhere],
            "clashes": disputes,
            "omitted": {layer: left for layer in LAYERS if (left := sum(line.layer == layer for line in cut))},
            "warnings": sentences_of([*warnings, over] if rules else warnings),
        }

    return fitted(cut_to(len(ordered)), len(ordered), cut_to, budget)


def _view(line: ContextLine) -> ContextLineView:
    view: ContextLineView = {"layer": line.layer, "text": line.text, "source": line.source}
    return {**view, "remarks": list(line.remarks)} if line.remarks else view


def _item_line(store: Snapshot, item_id: str, hit: Hit | None) -> ContextLine:
    item = store.item(hit["path"] if hit else item_id, (KNOWLEDGE,))
    remarks = [item.role, *(f"when {key} {value}" for key, value in item.meta.applies_when.items())]
    remarks += [f"stale: {detail}" for detail in (hit["stale_because"] if hit else ())]
    date = item.meta.revisions[-1].at if item.meta.revisions else item.meta.date or ""
    return ContextLine("project", item.meta.summary, item.id, date, item, remarks)


def _task_lines(task: Task) -> Iterator[ContextLine]:
    meta = task.meta
    parts = {"goal": [meta.goal], "blocker": meta.blockers, "next": meta.next, "done": meta.done[::-1]}
    for name, texts in parts.items():
        is_plan = name in ("goal", "next") and meta.status == "open"
        yield from (ContextLine("task", text, meta.id, meta.at, None, [name], is_plan) for text in texts)


def _said(store: Snapshot, instructions: Sequence[str]) -> list[ContextLine]:
    numbered = ((number, text) for number, text in enumerate(instructions, 1) if text.strip())
    return [
        ContextLine("conversation", encodable(t).strip(), f"instruction {n}", timestamp(store.now)) for n, t in numbered
    ]


def _preferred(store: Snapshot, user: User, warnings: list[Notice]) -> Iterator[ContextLine]:
    for number, text in preferences(user, store.location, warnings):
        written = datetime.fromtimestamp(os.path.getmtime(user.path(PREFERENCES)), UTC)
        yield ContextLine("user", text, f"{PREFERENCES}:{number}", timestamp(written))
