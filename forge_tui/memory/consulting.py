"""One entry for a task: its effect, the deposit's result, and the open questions. A model may distil, never decide."""

from typing import Annotated

from pydantic import BaseModel, Field

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.markdown import paragraphs, section_text
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.budget import fitted
from forge_tui.gates.deposit.evidence import MISSING, check_citation
from forge_tui.language_model.model_client import Model

_MATTERING = {
    "navigation": ("Start here", "Reading order"),
    "model": ("Responsibilities", "Boundaries"),
    "runbook": ("Preconditions", "Steps", "Verification"),
    "diagnosis": ("Root cause", "How to verify", "Regression spots"),
    "rationale": ("Decision", "Why", "Costs"),
    "constraint": ("Rule", "Exceptions"),
}
_KEPT = ("id", "role", "title", "status", "source", "from_pack", "applies_when", "stale", "stale_because")
_LONGEST_SECTION = 4000
_CITATIONS = 5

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


def consult(store: Snapshot, task: str, answer: Json, deposit: Json | None, model: Model | None, budget: int) -> Json:
    """`answer` is the read gate's. Nothing that it left out can get in here."""
    items = [store.item(hit["path"], (KNOWLEDGE,)) for hit in answer["hits"]]
    entries: list[Json] = mask_values([_entry(store, *pair) for pair in zip(items, answer["hits"], strict=True)])
    questions = [f"Does {e['id']} still hold? Stale: {'; '.join(e['stale_because'])}." for e in entries if e["stale"]]
    questions += answer["warnings"]
    warnings, used = [], None
    if model and entries:
        try:
            entries, asked = _distilled(model, task, entries)
            questions, used = questions + asked, model.name
        except ForgeError as error:
            warnings.append(f"{error.message} These are the sections as they stand.")
    for entry in entries:
        del entry["code"]

    def cut_to(count: int) -> Json:
        """Whole sections go, the weakest hit's first and a rule's last."""
        order = sorted(entries, key=lambda entry: entry["role"] != "constraint")
        dropped = [(entry["id"], name) for entry in order for name in entry["sections"]][count:]
        effect = [
            e | {"sections": {k: v for k, v in e["sections"].items() if (e["id"], k) not in dropped}} for e in entries
        ]
        cut = [f"Over the budget, so use `show`: {', '.join(dict.fromkeys(key for key, _ in dropped))}."] * bool(
            dropped
        )
        return {"effect": effect, "deposit": deposit, "questions": questions, "model": used, "warnings": warnings + cut}

    count = sum(len(entry["sections"]) for entry in entries)
    return fitted(cut_to(count), count, cut_to, budget)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def _entry(store: Snapshot, item: Item, hit: Json) -> Json:
    sections = {name: text for name in _MATTERING[item.role] if (text := section_text(item.body, name))}
    sections = sections or {"Text": "\n".join(paragraphs(item.body[: 2 * _LONGEST_SECTION]))}
    citations = [check_citation(store, cited) for cited in item.meta.evidence[:_CITATIONS]]
    gone = [f"its evidence {citation.cited} is gone" for citation in citations if citation.state == MISSING]
    return {key: hit[key] for key in _KEPT} | {
        "stale": hit["stale"] or bool(gone),
        "stale_because": hit["stale_because"] + gone,
        "effect": item.meta.summary,
        "sections": {name: _cut(text, _LONGEST_SECTION) for name, text in sections.items()},
        "code": {citation.cited: citation.code for citation in citations if citation.code},
    }


def _distilled(model: Model, task: str, entries: list[Json]) -> tuple[list[Json], list[str]]:
    request = (
        "For each item, say in one or two sentences what it means for the task, by its id. `code` is today's code at "
        "the places that it cites. Add a question only where an item and the code or the task disagree."
    )
    reply = model.ask(request, {"task": task, "items": entries}, Distilled)
    effects = {effect.id: one_line(effect.effect) for effect in reply.effects}
    if not effects or effects.keys() - {entry["id"] for entry in entries}:
        raise ForgeError("model", "The model did not speak of the items that it was given.")

    def shortened(entry: Json) -> Json:
        if entry["id"] not in effects:
            return entry
        if entry["role"] == "constraint":  # A rule is never paraphrased away.
            return entry | {"reading": effects[entry["id"]]}
        return entry | {"effect": effects[entry["id"]], "sections": {}}

    return [shortened(entry) for entry in entries], [one_line(question) for question in reply.questions]


def second_opinion(conflict: Json, model: Model | None, settings: str) -> Json:
    if model is None:
        raise ForgeError("no_model", "A second opinion takes a model.", f"Configure one under [model] in {settings}.")
    keys = ("claim", "date", "scope", "applies_when", "evidence", "status")
    sides = {
        name: {key: side[key] for key in keys} | {"text": _cut(side["body"], _LONGEST_SECTION)}
        for name, side in conflict["sides"].items()
    }
    request = (
        "Two pieces of a project's knowledge conflict. Advise the person who will rule: keep A, keep B, merge them, "
        "keep both under conditions, or unsure. Go by the evidence, and say why in two sentences at most."
    )
    opinion = model.ask(request, {"because": conflict["because"], "sides": sides}, Opinion)
    return {"id": conflict["id"], "advice": opinion.advice, "why": one_line(opinion.why), "model": model.name}
