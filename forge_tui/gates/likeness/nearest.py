"""The items, candidates and rejections that are nearest to one item. Words only find them."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import INBOX, REJECTED
from forge_tui.core.model.chore_marks import CARD_OR_VERDICT
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.deposit_views import NearView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.recording import apply_together
from forge_tui.gates.likeness.judging import UNRELATED
from forge_tui.gates.likeness.statements import Finding, Statement, compare
from forge_tui.gates.recall.query import Question, parse_query, plainness
from forge_tui.gates.recall.signals import shared
from forge_tui.gates.recall.store_languages import in_store_languages
from forge_tui.gates.recall.wording import Wording
from forge_tui.index.anchors import grounds_of
from forge_tui.index.catalog import Catalog
from forge_tui.index.languages import language_of, terms_in
from forge_tui.index.text_query import Term, TextQuery

Shortlist = Callable[[Item], dict[str, float]]
"""The paths of the records that are worth comparing with an item, each with the score that recall would give it."""

NEAR = 0.6
SHOWN = 3
_SCORED = 20
_COMPARED = 6
_NOT_IN_FORCE = 0.85
"""What is retired or rejected is worth knowing of, and must not crowd out what holds."""
_QUOTED = 2
_LENGTHS = {"title": 80, "summary": 200, "sentence": 210}
"""Three neighbours then fit in 2,500 characters."""


class Neighbour(NamedTuple):
    statement: Statement
    finding: Finding
    score: float

    @property
    def item(self) -> Item:
        return self.statement.item

    @property
    def is_near(self) -> bool:
        return self.score >= NEAR or self.finding.kind != UNRELATED


def shortlist(catalog: Catalog, item: Item, aliases: dict[str, list[str]]) -> dict[str, float]:
    said = Statement(item)
    text = "\n".join(dict.fromkeys([f"{item.title} {item.meta.summary}", *said.sentences[:_SCORED]]))
    query = parse_query(Question(text), aliases)
    words = list(in_store_languages(catalog, query).weights)[:40]
    catalog.require_sound(words)  # Else a contradiction could be filed as new.
    wording, grounded = Wording(catalog, query), _on_the_same_ground(catalog, item)
    waiting = catalog.ranked(TextQuery.any_of(map(Term, words)), _SCORED // 2, live=False) if words else []
    best_grounded = sorted(grounded, key=lambda number: -grounded[number])[:_SCORED]
    rows = catalog.rows_numbered({*wording.candidates(_SCORED), *(number for number, _ in waiting), *best_grounded})
    scores, profiles = {}, catalog.profiles(rows)
    claim = f"{item.title} {item.meta.summary}"
    claimed = {term for term in terms_in(language_of(text), claim) if plainness(term) == 1}
    for number, signals in wording.signals(n for n in rows if rows[n].status != "draft").items():
        row = rows[number]
        is_past = row.area == REJECTED or row.status in ("superseded", "archived")
        score = sum(signal.score for signal in signals) * (_NOT_IN_FORCE if is_past else 1)
        if len(claimed & profiles[number].counts.keys()) < min(2, len(claimed)):  # One shared word is chance.
            score = min(score, NEAR * 0.9)
        scores[row.path] = score + grounded.get(number, 0)
    scores.pop(item.path, None)
    return {path: scores[path] for path in sorted(scores, key=lambda path: (-scores[path], path))[:_COMPARED]}


def _on_the_same_ground(catalog: Catalog, item: Item) -> dict[int, float]:
    """A shared anchor or piece of evidence makes a neighbour by itself, and the fewer share it, the nearer."""
    grounds = grounds_of(item.meta.related_files, item.meta.symbols, item.meta.evidence)
    found: dict[int, float] = {}
    for _, numbers, rarity in shared(catalog.keyed("ground", grounds)):
        for number in numbers:
            found[number] = min(3 * NEAR, found.get(number, NEAR) + rarity**2 * NEAR / 2)
    return found


@lru_cache(maxsize=500)
def _statement(path: str, data: bytes) -> Statement:
    """A server meets the same neighbours again and again."""
    return Statement(Item.of(Document.from_bytes(data, path)))


def neighbours(store: Snapshot, statement: Statement, scores: dict[str, float]) -> list[Neighbour]:
    """Nearest first. The index only suggests where to look: the files themselves are compared."""
    found = []
    for path in (path for path in scores if path != statement.item.path):
        try:
            other = _statement(path, store.read(path) or b"")
        except ForgeError:
            continue
        if (about := other.item.meta.candidate) and about.relation in CARD_OR_VERDICT:
            continue  # An answer to a chore repeats its item's text, and would take that item's place.
        apart = Finding(UNRELATED, 0, statement.item.title, other.item.title)
        finding = compare(statement, other) if apply_together(statement.item, other.item) else apart
        found.append(Neighbour(other, finding, scores[path]))
    return sorted(found, key=lambda n: (n.finding.kind == UNRELATED, -n.score, -n.finding.likeness))


def nearest(found: Iterable[Neighbour]) -> list[Neighbour]:
    """Those that are handed back to be judged."""
    return [neighbour for neighbour in found if neighbour.is_near][:SHOWN]


def standing_of(item: Item) -> str:
    return {INBOX: "waiting", REJECTED: "rejected"}.get(item.area, item.status)


def near_view(statement: Statement, other: Statement) -> NearView:
    item = other.item
    return {
        "id": item.id,
        "status": standing_of(item),
        "title": one_line(item.title, _LENGTHS["title"]),
        "summary": one_line(item.meta.summary, _LENGTHS["summary"]),
        "sentences": [one_line(text, _LENGTHS["sentence"]) for text in other.nearest_to(statement, _QUOTED)],
    }
