"""Several agents' deposits in one change. A busy server would spend most of its time on the write around each."""

from collections.abc import Sequence

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.layout import INBOX, KNOWLEDGE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.deposit_views import DepositReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.gate import judge
from forge_tui.gates.deposit.proposal import Proposal
from forge_tui.gates.likeness.judging import overlap
from forge_tui.gates.likeness.nearest import NEAR, SHOWN, Shortlist
from forge_tui.index.anchors import grounds_of
from forge_tui.index.terms import terms

Step = tuple[Change, DepositReport]
_SHARED_WORDS = 0.3


class Arrivals:
    """The index has not seen them, and each must still be compared with those before it."""

    def __init__(self, shortlist: Shortlist) -> None:
        self._indexed = shortlist
        self._marks: dict[str, tuple[set[str], set[str]]] = {}

    def add(self, item: Item) -> None:
        self._marks[item.path] = _marks_of(item)

    def shortlist(self, item: Item) -> dict[str, float]:
        (words, grounds), scores = _marks_of(item), self._indexed(item)
        for path, (its_words, its_grounds) in self._marks.items():
            if (shared := overlap(words, its_words)) >= _SHARED_WORDS or grounds & its_grounds:
                scores[path] = NEAR + shared * 2
        best = sorted(scores, key=lambda path: -scores[path])
        return {path: scores[path] for at, path in enumerate(best) if at < SHOWN or path not in self._marks}


def _marks_of(item: Item) -> tuple[set[str], set[str]]:
    meta = item.meta
    return set(terms(f"{item.title} {meta.summary}")), set(grounds_of(meta.related_files, meta.symbols, meta.evidence))


def judge_together(
    store: Snapshot, offers: Sequence[tuple[Actor, Proposal]], shortlist: Shortlist
) -> tuple[Change, list[Step | ForgeError]]:
    whole, arrivals, answers = Change("deposit"), Arrivals(shortlist), list[Step | ForgeError]()
    for actor, proposal in offers:
        store.actor = one_line(str(actor))
        try:
            step, report = judge(store, proposal, arrivals.shortlist)
        except ForgeError as error:
            answers.append(error)
            continue
        answers.append((step, report))
        store.assume(step)
        whole.absorb(step)
        whole.details += [f"{store.actor}: {step.subject}"] if step.writes else []
        for path, data in step.writes.items():
            if data and area_of(path) in (INBOX, KNOWLEDGE):
                arrivals.add(store.load(Item, path))
    whole.subject, store.actor = f"take {plural(len(offers), 'deposit')}", "several agents"
    return whole, answers
