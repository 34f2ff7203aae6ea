"""What every kind of chore has in common."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.cautions import cautions_in
from forge_tui.core.format.markdown import section_text, substance
from forge_tui.core.format.text import digest
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.chore_marks import ChoreKind, Verdict, task_for
from forge_tui.core.model.item import Item
from forge_tui.core.model.schema import Line
from forge_tui.core.model.views.item_views import CodeLink
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.proposal import MAX_REMARK, Proposal
from forge_tui.gates.deposit.together import Arrivals
from forge_tui.operations.candidates import as_candidate

Reason = Annotated[Line, Field(min_length=1, max_length=MAX_REMARK)]


class Chore(NamedTuple):
    id: str
    """It comes from what is asked about, so it is the same in every clone, and new once that changes."""
    kind: ChoreKind
    title: str
    subjects: Sequence[str]
    """The paths of its items, or a folder."""
    material: Callable[[], Json]
    """Worked out only for the chores that are handed over."""


class Survey(NamedTuple):
    """Where chores are looked for."""

    store: Snapshot
    items: list[Item]
    """Those in force."""
    due: Callable[[], list[DueItem]]
    linked: Callable[[str], list[CodeLink]]


class Desk(NamedTuple):
    """Where answers are checked."""

    store: Snapshot
    files: list[str]
    arrivals: Arrivals
    read_deposit: Callable[[Json, str], Proposal]


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Filed(NamedTuple):
    change: Change
    remark: str = ""


def chore_id(kind: ChoreKind, *marks: str) -> str:
    return f"{kind}-{digest(chr(0).join(marks))[:8]}"


def mark_of(item: Item) -> str:
    """It stays the same through a card, and through a formatter."""
    return f"{item.id} {substance(item.body)}"


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n[cut]"


def described(item: Item, limit: int) -> Json:
    """A long record keeps its decision, which often comes late."""
    text, decision = item.body.strip(), (section_text(item.body, "Decision") or "").strip()
    if len(text) > limit and decision and text.find(decision) > limit // 2:
        text = f"{cut(text, limit // 2)}\n\n{decision}"
    source = item.meta.source.path if item.meta.source else None
    head = {"id": item.id, "title": item.title, "summary": item.meta.summary, "role": item.role, "source": source}
    return head | {"text": cut(text, limit)}


def refusal(why: str, fix: str) -> ForgeError:
    return ForgeError("invalid", why, fix)


def subject_of(store: Snapshot, path: str) -> Item:
    return store.item(path, (KNOWLEDGE,))


def proposed(store: Snapshot, chore: Chore, item: Item, changed: Item, relation: str, **facts: Any) -> Change:
    candidate = as_candidate(store, changed, "update", item, relation=relation, task=task_for(chore.id), **facts)
    if flags := list(dict.fromkeys([*candidate.cautions, *cautions_in(facts.get("why", ""))])):
        candidate = candidate.with_fields(candidate=candidate.doc.data["candidate"] | {"flags": flags})
    return Change("chore", ids=[candidate.id], details=[f"{chore.id}: {relation}, {item.id}"]).put(candidate)


def verdict_on(store: Snapshot, chore: Chore, item: Item, verdict: Verdict, why: str, **facts: Any) -> Filed:
    return Filed(proposed(store, chore, item, item, verdict, why=why, **facts))
