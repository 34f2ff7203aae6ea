"""The read gate: the few items that bear on a task, with reasons, or nothing."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.config import Config
from forge_tui.core.model.scopes import are_related
from forge_tui.gates.recall.meaning import Meaning, beyond_words
from forge_tui.gates.recall.query import Question, parse_query
from forge_tui.gates.recall.signals import Signal, exact_signals
from forge_tui.gates.recall.wording import Wording
from forge_tui.index.catalog import Catalog, Row

THRESHOLD = 1.0
NEAR_BEST = (0.6, 0.6, 0.75, 0.9)
"""The share of the best score that each further hit needs: every one costs the reader more attention."""
_CANDIDATES = 25
_NEAR_MISSES = 5
_TIE_ORDER = ("constraint", "diagnosis", "rationale", "runbook", "model", "navigation")
_HIT_KEYS = (
    "id role title summary status scope path source related_files symbols supersedes superseded_by applies_when "
    "invalid_when updated_at from_pack"
)
_WITHHELD = {
    "unconfirmed": "it waits for a person's confirmation",
    "voided": "it was reworded, and waits for a person to confirm it again",
    "superseded": "it is superseded",
    "incomplete": "a required section is empty",
    "unindexed": "it has `index: false`",
}

Staleness = Callable[[Catalog, Json], list[Json]]
"""The reasons for which an item is due."""
Reach = Callable[[Catalog, Sequence[str]], dict[int, Signal]]
"""The constraints that come to some files through what they import."""


class Match(NamedTuple):
    row: Row
    signals: list[Signal]
    score: float

    @property
    def clears(self) -> bool:
        return any(signal.clears for signal in self.signals)


def recall(
    catalog: Catalog,
    config: Config,
    question: Question,
    today: str,
    limit: int,
    explain: bool = False,
    meaning: Meaning | None = None,
    staleness: Staleness = lambda catalog, view: [],
    reach: Reach = lambda catalog, files: {},
) -> Json:
    notices: list[str] = []
    similar = meaning.signals(catalog, question.text.strip(), notices) if meaning else {}
    matches = _matches(catalog, config, question, today, limit, similar, reach)
    left_out = {m.row.number: why for m in matches if (why := _ineligible(m.row, question.scope, today))}
    best = max((m.score for m in matches if m.row.number not in left_out and not m.clears), default=0)
    passed, warnings = list[Match](), list[str]()
    for match in matches:
        weak = _too_weak(match, best, sum(not earlier.clears for earlier in passed[:50]))
        if match.row.withheld in ("unconfirmed", "voided") and not weak and _in_scope(match.row, question.scope):
            warnings.append(f"{match.row.id} is a rule that may apply here, but {_WITHHELD[match.row.withheld]}.")
        if weak:
            left_out.setdefault(match.row.number, weak)
        elif match.row.number not in left_out:
            passed.append(match)
    if len(warnings) > 3:
        others = ", ".join(warning.partition(" is a rule")[0] for warning in warnings[2:22])
        warnings[2:] = [f"{len(warnings) - 2} more rules here wait for confirmation: {others}."]
    left_out.update((match.row.number, f"past the limit of {limit}") for match in passed[limit:])
    if cut := [match.row.id for match in passed[limit:] if match.row.role == "constraint"]:
        warnings.append(f"More confirmed constraints apply than the limit allows: {', '.join(cut)}.")
    hits = [_hit(catalog, match, explain) for match in passed[:limit]]
    for hit, match in zip(hits, passed, strict=False):
        hit["stale_because"] = [entry["detail"] for entry in staleness(catalog, catalog.view(match.row.number))]
        hit["stale"] |= bool(hit["stale_because"])
    warnings += [
        f"{hit['id']} is in open conflict {conflict}. Go on, but ask a person before a step that cannot be undone."
        for hit in hits
        for conflict in hit["conflicts"]
    ]
    if question.scope and not _is_known(catalog, question.scope):
        warnings.append(f'No item has the scope "{question.scope}", so only project-wide items were considered.')
    warnings += [f"Left out, as it cannot be read: {problem.message}" for problem in catalog.problems()[:3]]
    answer: Json = {"hits": hits, "warnings": warnings + notices}
    if explain:
        missed = [match for match in matches if match.row.number in left_out][:_NEAR_MISSES]
        answer["threshold"] = THRESHOLD
        answer["near_misses"] = [_hit(catalog, m, True) | {"left_out": left_out[m.row.number]} for m in missed]
    return answer


def _matches(
    catalog: Catalog,
    config: Config,
    question: Question,
    today: str,
    limit: int,
    similar: dict[int, Signal],
    reach: Reach,
) -> list[Match]:
    """Every item with some evidence, best first."""
    query = parse_query(question, config.aliases)
    exact, wording = exact_signals(catalog, query, reach(catalog, query.question.files)), Wording(catalog, query)
    rows = catalog.rows_numbered(number for number, found in exact.items() if any(s.clears for s in found))
    wanted = _CANDIDATES + limit
    worded = _eligible_candidates(catalog, wording, question.scope, today, wanted)
    worded |= catalog.rows_numbered(similar)
    strongest = sorted(rows, key=lambda number: (bool(rows[number].withheld), -sum(s.score for s in exact[number])))
    words = wording.signals({*worded, *strongest[: wanted * 3]})
    matches = {}
    for number, row in (rows | worded).items():
        signals = [*exact.get(number, ()), *words.get(number, ())]
        if number in similar:
            signals.append(beyond_words(similar[number], words.get(number, [])))
        matches[number] = Match(row, signals, sum(signal.score for signal in signals))
    for old in [match for match in matches.values() if match.row.status == "superseded"]:
        for row in successors(catalog, old.row, set()):
            if (
                row.number not in matches
                or matches[row.number].score < old.score
                or (old.clears and not matches[row.number].clears)
            ):
                replaces = Signal("successor", f"replaces {old.row.id} ({old.row.title})", 0, old.clears)
                matches[row.number] = Match(row, [replaces, *old.signals], old.score)
    _follow_links(catalog, matches)
    return sorted(matches.values(), key=lambda m: (-round(m.score, 3), _TIE_ORDER.index(m.row.role), m.row.id))


def _eligible_candidates(
    catalog: Catalog, wording: Wording, scope: str | None, today: str, wanted: int
) -> dict[int, Row]:
    """Filter before limiting: look further for as long as the best are all ruled out."""
    depth = wanted
    while True:
        rows = catalog.rows_numbered(wording.candidates(depth))
        if len(rows) < depth or sum(not _ineligible(row, scope, today) for row in rows.values()) >= wanted // 2:
            return rows
        depth *= 8


def successors(catalog: Catalog, row: Row, seen: set[int]) -> Iterator[Row]:
    seen.add(row.number)
    named = [
        found for new in catalog.view(row.number)["superseded_by"] for found in catalog.rows_with_id(new, KNOWLEDGE)
    ]
    claiming = catalog.rows_numbered(number for _, number in catalog.keyed("supersedes", [row.id.casefold()]))
    for successor in (*named, *claiming.values()):
        if successor.number not in seen and len(seen) < 200:
            seen.add(successor.number)
            yield from successors(catalog, successor, seen) if successor.status == "superseded" else [successor]


def _follow_links(catalog: Catalog, matches: dict[int, Match]) -> None:
    """A link from a sure hit helps an item that has some evidence of its own."""
    sure = [m for m in matches.values() if not m.row.withheld and (m.clears or m.score >= THRESHOLD)]
    for hit in sorted(sure, key=lambda match: -match.score)[:3]:
        view = catalog.view(hit.row.number)
        linked = {name.casefold() for name in (*view["links"], *view["depends_on"])}
        for number, match in matches.items() if linked else ():
            if match.row.id.casefold() in linked and number != hit.row.number:
                link = Signal("link", f"linked from {hit.row.id}", min(0.3 * THRESHOLD, match.score / 2))
                matches[number] = Match(match.row, [*match.signals, link], match.score + link.score)


def _is_known(catalog: Catalog, scope: str) -> bool:
    name = scope.casefold().strip("/")
    outer = ["/".join(name.split("/")[: depth + 1]) for depth in range(name.count("/") + 1)]
    return name == "project" or bool(catalog.keys_among("scope", outer) or catalog.keyed_under("scope", name))


def _in_scope(row: Row, scope: str | None) -> bool:
    return not scope or any(are_related(scope, own) for own in row.scope)


def _ineligible(row: Row, scope: str | None, today: str) -> str:
    if row.withheld:
        return _WITHHELD.get(row.withheld, f"it is {row.withheld}")
    if row.expires_at and row.expires_at < today:
        return f"it expired on {row.expires_at}"
    return "" if _in_scope(row, scope) else f"its scope is {', '.join(row.scope)}"


def _too_weak(match: Match, best: float, place: int) -> str:
    if match.clears:
        return ""
    if match.score < THRESHOLD:
        return f"below the threshold of {THRESHOLD}"
    share = NEAR_BEST[min(place, len(NEAR_BEST) - 1)]
    return f"under {share:.0%} of the best match" if match.score < best * share else ""


def _hit(catalog: Catalog, match: Match, explain: bool) -> Json:
    view = catalog.view(match.row.number)
    signals = sorted(match.signals, key=lambda signal: (signal.kind != "successor", -signal.score))
    hit = {key: view[key] for key in _HIT_KEYS.split()}
    hit |= {"score": round(match.score, 2), "why": [signal.detail for signal in signals[:3]]}
    hit["conflicts"] = sorted(conflict for conflict, _ in catalog.keyed("conflict", [match.row.id.casefold()]))
    hit["stale"] = match.row.status == "needs-review"
    if explain:
        hit["signals"] = [{"kind": s.kind, "detail": s.detail, "score": round(s.score, 2)} for s in signals]
    return hit
