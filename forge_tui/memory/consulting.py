"""One entry for a task: its effect, the deposit's result, and the open questions. A model may distil, never decide."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.markdown import paragraphs, section_text
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.views.conflict_views import ShownConflict, UnmergedFile
from forge_tui.core.model.views.deposit_views import DepositResult
from forge_tui.core.model.views.memory_views import Consultation, DepositOutcome, ItemEffect, SecondOpinion
from forge_tui.core.model.views.recall_views import Hit, RecallAnswer
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.budget import fitted
from forge_tui.gates.deposit.evidence import MISSING, check_citation
from forge_tui.language_model.model_client import LanguageModel

_MATTERING = {
    "navigation": ("Start here", "Reading order"),
    "model": ("Responsibilities", "Boundaries"),
    "runbook": ("Preconditions", "Steps", "Verification"),
    "diagnosis": ("Root cause", "How to verify", "Regression spots"),
    "rationale": ("Decision", "Why", "Costs"),
    "constraint": ("Rule", "Exceptions"),
}
_LONGEST_SECTION = 4000
_CITATIONS = 5

CitedCode = dict[str, str]
"""Today's code at each place that an item cites."""
Sentence = Annotated[str, Field(min_length=1, max_length=600)]


class Effect(BaseModel):
    id: str
    effect: Sentence


class Distilled(BaseModel):
    effects: Annotated[list[Effect], Field(max_length=50)]
    questions: Annotated[list[Sentence], Field(max_length=5)] = []


class Opinion(BaseModel):
    advice: Annotated[str, Field(pattern="^(A|B|merge|both|unsure)$")]
    why: Sentence


def consult(
    store: Snapshot,
    task: str,
    answer: RecallAnswer,
    deposit: DepositResult | None,
    own_model: Callable[[], LanguageModel | None],
    budget: int,
) -> Consultation:
    """`answer` is the read gate's. Nothing that it left out can get in here."""
    found = [_entry(store, hit) for hit in answer["hits"]]
    entries = mask_values([entry for entry, _ in found])
    questions = [f"Does {e['id']} still hold? Stale: {'; '.join(e['stale_because'])}." for e in entries if e["stale"]]
    questions += answer["warnings"]
    warnings, model, used = [], None, None
    try:
        model = own_model()
    except ForgeError as error:
        warnings.append(Notice(NoticeKind.FALLBACK, f"No model was asked. {error.message} {error.fix}"))
    if model and entries:
        try:
            entries, asked = _distilled(model, task, entries, [code for _, code in found])
            questions, used = questions + asked, model.name
        except ForgeError as error:
            warnings.append(Notice(NoticeKind.FALLBACK, f"{error.message} These are the sections as they stand."))
    outcome = _outcome(deposit) if deposit else None
    rules_first = sorted(entries, key=lambda entry: entry["role"] != "constraint")
    sections = [(entry["id"], name) for entry in rules_first for name in entry["sections"]]

    def cut_to(count: int) -> Consultation:
        """Whole sections go, the weakest hit's first and a rule's last."""
        dropped = sections[count:]
        effect: list[ItemEffect] = [
            {**e, "sections": {k: v for k, v in e["sections"].items() if (e["id"], k) not in dropped}} for e in entries
        ]
        ids = ", ".join(dict.fromkeys(item_id for item_id, _ in dropped))
        cut = [Notice(NoticeKind.CUT, f"Over the budget, so use `show`: {ids}.")] if dropped else []
        return {
            "effect": effect,
            "leads": [] if dropped else answer["leads"],
            "deposit": outcome,
            "questions": questions,
            "model": used,
            "warnings": sentences_of(warnings + cut),
        }

    return fitted(cut_to(len(sections)), len(sections), cut_to, budget)


def _outcome(result: DepositResult) -> DepositOutcome:
    return {"outcome": result["outcome"], "reason": result["reason"], "id": result["id"], "target": result["target"]}


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def _entry(store: Snapshot, hit: Hit) -> tuple[ItemEffect, CitedCode]:
    item = store.item(hit["path"], (KNOWLEDGE,))
    sections = {name: text for name in _MATTERING[item.role] if (text := section_text(item.body, name))}
    sections = sections or {"Text": "\n".join(paragraphs(item.body[: 2 * _LONGEST_SECTION]))}
    citations = [check_citation(store, cited) for cited in item.meta.evidence[:_CITATIONS]]
    gone = [f"its evidence {citation.cited} is gone" for citation in citations if citation.state == MISSING]
    entry: ItemEffect = {
        "id": hit["id"],
        "role": hit["role"],
        "title": hit["title"],
        "status": hit["status"],
        "source": hit["source"],
        "from_pack": hit["from_pack"],
        "applies_when": hit["applies_when"],
        "stale": hit["stale"] or bool(gone),
        "stale_because": hit["stale_because"] + gone,
        "effect": item.meta.summary,
        "sections": {name: _cut(text, _LONGEST_SECTION) for name, text in sections.items()},
    }
    return entry, {citation.cited: citation.code for citation in citations if citation.code}


def _distilled(
    model: LanguageModel, task: str, entries: list[ItemEffect], code: list[CitedCode]
) -> tuple[list[ItemEffect], list[str]]:
    request = (
        "For each item, say in one or two sentences what it means for the task, by its id. `code` is today's code at "
        "the places that it cites. Add a question only where an item and the code or the task disagree."
    )
    items = [{**entry, "code": cited} for entry, cited in zip(entries, code, strict=True)]
    reply = model.ask(request, {"task": task, "items": items}, Distilled)
    effects = {effect.id: one_line(effect.effect) for effect in reply.effects}
    if not effects or effects.keys() - {entry["id"] for entry in entries}:
        raise ForgeError("model", "The model did not speak of the items that it was given.")

    def shortened(entry: ItemEffect) -> ItemEffect:
        if entry["id"] not in effects:
            return entry
        if entry["role"] == "constraint":  # A rule is never paraphrased away.
            return {**entry, "reading": effects[entry["id"]]}
        return {**entry, "effect": effects[entry["id"]], "sections": {}}

    return [shortened(entry) for entry in entries], [one_line(question) for question in reply.questions]


def second_opinion(conflict: ShownConflict | UnmergedFile, model: LanguageModel | None, settings: str) -> SecondOpinion:
    if model is None:
        raise ForgeError("no_model", "A second opinion takes a model.", f"Configure one under [model] in {settings}.")
    if conflict["kind"] == "git":
        why = f"{conflict['path']} is a file at which a Git merge has stopped, and no conflict of knowledge."
        raise ForgeError("invalid", why, "Keep a side or merge them, with `forge-memory resolve`.")
    keys = ("claim", "date", "scope", "applies_when", "evidence", "status")
    sides = {
        name: {key: side.get(key) for key in keys} | {"text": _cut(side["body"], _LONGEST_SECTION)}
        for name, side in conflict["sides"].items()
    }
    request = (
        "Two pieces of a project's knowledge conflict. Advise the person who will rule: keep A, keep B, merge them, "
        "keep both under conditions, or unsure. Go by the evidence, and say why in two sentences at most."
    )
    opinion = model.ask(request, {"because": conflict["because"], "sides": sides}, Opinion)
    return {"id": conflict["id"], "advice": opinion.advice, "why": one_line(opinion.why), "model": model.name}
