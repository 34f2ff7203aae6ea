"""The read gate: the few items that bear on a task, with reasons, or nothing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.config import Config
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, has_expired
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.scopes import are_related
from forge_tui.core.model.source_groups import RULES, source_group
from forge_tui.core.model.views.item_views import DueReason, ItemView, head_of
from forge_tui.core.model.views.recall_views import Findings, Hit, Recalled, Scored
from forge_tui.gates.recall.meaning import beyond_words
from forge_tui.gates.recall.query import Question, parse_query
from forge_tui.gates.recall.signals import Signal, exact_signals
from forge_tui.gates.recall.wording import Wording
from forge_tui.index.anchors import applies
from forge_tui.index.catalog import Row
from forge_tui.index.searchable import Searchable

THRESHOLD = 1.0
LEAD_THRESHOLD, LEADS = 0.56, 3
NEAR_BEST = (0.8, 0.8, 0.9)
"""The share of the best score that each further hit needs: every one costs the reader more attention."""
_RULE_FILE_WORDS = 0.7
"""A rule file's topics have general headings and touch on much, so shared words say less of them."""
_CANDIDATES = 25
_NEAR_MISSES = 5
_RULES_NAMED, _PROBLEMS_NAMED = 3, 3
_TIE_ORDER = ("constraint", "diagnosis", "rationale", "runbook", "model", "navigation")
_WITHHELD = {
    "unconfirmed": "it waits for a person's confirmation",
    "voided": "it was reworded, and waits for a person to confirm it again",
    "superseded": "it is superseded",
    "incomplete": "a required section is empty",
    "unindexed": "it has `index: false`",
}

Staleness = Callable[[ItemView], Sequence[DueReason]]
"""The reasons for which an item is due."""


class Surroundings(NamedTuple):
    """What only a worktree can add to its index. The hub has none of it, and neither has the store of a past commit."""

    similar: Callable[[str, list[Notice]], dict[int, Signal]] = lambda text, warnings: {}
    """The items that are close to a text in meaning."""
    reached: Callable[[Sequence[str]], dict[int, Signal]] = lambda files: {}
    """The constraints that come to some files through what they import."""
    staleness: Staleness = lambda view: []


INDEX_ALONE = Surroundings()


class Match(NamedTuple):
    row: Row
    signals: list[Signal]
    score: float

    @property
    def clears(self) -> bool:
        return any(signal.clears for signal in self.signals)


def recall(
    catalog: Searchable,
    config: Config,
    question: Question,
    today: str,
    limit: int,
    explain: bool = False,
    around: Surroundings = INDEX_ALONE,
) -> Recalled:
    fallbacks: list[Notice] = []
    matches = _matches(
        catalog, config, question, today, limit, around.similar(question.text.strip(), fallbacks), around
    )
    left_out = {m.row.number: why for m in matches if (why := _ineligible(m.row, question.scope, today))}
    left_out |= {
        m.row.number: "it applies to other files"
        for m in matches
        if not m.clears and m.score >= THRESHOLD and _is_for_other_files(catalog.view(m.row.number), question.files)
    }
    barred = set(left_out)
    best = max((m.score for m in matches if m.row.number not in left_out and not m.clears), default=0)
    passed, unconfirmed, by_words = list[Match](), list[Row](), 0
    for match in matches:
        # A rule that was confirmed once must never vanish in silence, and its new words may match less well.
        is_voided = match.row.withheld == "voided"
        if (weak := _too_weak(match, best, by_words)) and not (is_voided and match.score >= LEAD_THRESHOLD):
            left_out.setdefault(match.row.number, weak)
        elif match.row.withheld in AWAITS_CONFIRMATION:
            has_room = is_voided or len(passed) + len(unconfirmed) < limit
            is_elsewhere = not match.clears and _is_for_other_files(catalog.view(match.row.number), question.files)
            if has_room and not is_elsewhere and _in_scope(match.row, question.scope):
                unconfirmed.append(match.row)
        elif match.row.number not in left_out:
            passed.append(match)
            by_words += 0 if match.clears else 1
    left_out.update((match.row.number, f"past the limit of {limit}") for match in passed[limit:])
    hits = [_hit(catalog, m, explain, around.staleness) for m in passed[:limit]]
    warnings = [
        *unconfirmed_warnings(unconfirmed),
        *_other_warnings(catalog, hits, [match.row for match in passed[limit:]], question.scope),
        *fallbacks,
    ]
    barred.update(match.row.number for match in passed[:limit])
    near = (
        m
        for m in matches
        if m.row.number not in barred
        and m.score >= LEAD_THRESHOLD
        and not (m.row.origin == RULES.label and _is_for_other_files(catalog.view(m.row.number), question.files))
    )
    answer: Findings = {"hits": hits, "leads": [{"id": m.row.id, "title": m.row.title} for m in islice(near, LEADS)]}
    if explain:
        missed = [match for match in matches if match.row.number in left_out][:_NEAR_MISSES]
        answer["threshold"] = THRESHOLD
        answer["near_misses"] = [{**_scored(catalog, m, True), "left_out": left_out[m.row.number]} for m in missed]
    return Recalled(answer, warnings)


def unconfirmed_warnings(rules: list[Row]) -> Iterator[Notice]:
    ids = [rule.id for rule in rules]
    if len(rules) == 1:
        sentence = f"{ids[0]} is a rule that may apply here, but {_WITHHELD[rules[0].withheld]}."
        yield Notice(NoticeKind.UNCONFIRMED, sentence, ids)
    elif rules:
        reworded = [rule.id for rule in rules if rule.withheld == "voided"]
        named = list(dict.fromkeys([*reworded, *ids[:_RULES_NAMED]]))
        more = f" and {len(ids) - len(named)} more" if len(ids) > len(named) else ""
        sentence = f"Rules that may apply here wait for a person's confirmation: {', '.join(named)}{more}."
        yield Notice(NoticeKind.UNCONFIRMED, sentence, ids)


def _other_warnings(catalog: Searchable, hits: list[Hit], past_limit: list[Row], scope: str | None) -> Iterator[Notice]:
    if cut := [row.id for row in past_limit if row.role == "constraint"]:
        sentence = f"More confirmed constraints apply than the limit allows: {', '.join(cut)}."
        yield Notice(NoticeKind.RULES_CUT, sentence, cut)
    for hit in hits:
        for conflict in hit["conflicts"]:
            advice = "Go on, but ask a person before a step that cannot be undone."
            yield Notice(NoticeKind.CONFLICT, f"{hit['id']} is in open conflict {conflict}. {advice}", [hit["id"]])
    if scope and not _is_known(catalog, scope):
        sentence = f'No item has the scope "{scope}", so only project-wide items were considered.'
        yield Notice(NoticeKind.NOT_FOUND, sentence)
    for problem in catalog.problems()[:_PROBLEMS_NAMED]:
        yield Notice(NoticeKind.UNREADABLE, f"Left out, as it cannot be read: {problem.message}")


def _matches(
    catalog: Searchable,
    config: Config,
    question: Question,
    today: str,
    limit: int,
    similar: dict[int, Signal],
    around: Surroundings,
) -> list[Match]:
    """Every item with some evidence, best first."""
    query = parse_query(question, config.aliases)
    exact, wording = exact_signals(catalog, query, around.reached(query.question.files)), Wording(catalog, query)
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
        if row.origin == RULES.label and not any(signal.clears for signal in signals):
            signals = [signal._replace(score=signal.score * _RULE_FILE_WORDS) for signal in signals]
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
    catalog: Searchable, wording: Wording, scope: str | None, today: str, wanted: int
) -> dict[int, Row]:
    """Filter before limiting: look further for as long as the best are all ruled out."""
    depth = wanted
    while True:
        rows = catalog.rows_numbered(wording.candidates(depth))
        if len(rows) < depth or sum(not _ineligible(row, scope, today) for row in rows.values()) >= wanted // 2:
            return rows
        depth *= 8


def successors(catalog: Searchable, row: Row, seen: set[int]) -> Iterator[Row]:
    seen.add(row.number)
    named = [
        found for new in catalog.view(row.number)["superseded_by"] for found in catalog.rows_with_id(new, KNOWLEDGE)
    ]
    claiming = catalog.rows_numbered(number for _, number in catalog.keyed("supersedes", [row.id.casefold()]))
    for successor in (*named, *claiming.values()):
        if successor.number not in seen and len(seen) < 200:
            seen.add(successor.number)
            yield from successors(catalog, successor, seen) if successor.status == "superseded" else [successor]


def _follow_links(catalog: Searchable, matches: dict[int, Match]) -> None:
    """A link from a sure hit helps an item that has some evidence of its own."""
    sure = [m for m in matches.values() if not m.row.withheld and (m.clears or m.score >= THRESHOLD)]
    for hit in sorted(sure, key=lambda match: -match.score)[:3]:
        view = catalog.view(hit.row.number)
        linked = {name.casefold() for name in (*view["links"], *view["depends_on"])}
        for number, match in matches.items() if linked else ():
            if match.row.id.casefold() in linked and number != hit.row.number:
                link = Signal("link", f"linked from {hit.row.id}", min(0.3 * THRESHOLD, match.score / 2))
                matches[number] = Match(match.row, [*match.signals, link], match.score + link.score)


def _is_known(catalog: Searchable, scope: str) -> bool:
    name = scope.casefold().strip("/")
    outer = ["/".join(name.split("/")[: depth + 1]) for depth in range(name.count("/") + 1)]
    return name == "project" or bool(catalog.keys_among("scope", outer) or catalog.keyed_under("scope", name))


def _in_scope(row: Row, scope: str | None) -> bool:
    return not scope or any(are_related(scope, own) for own in row.scope)


def _ineligible(row: Row, scope: str | None, today: str) -> str:
    if row.withheld:
        return _WITHHELD.get(row.withheld, f"it is {row.withheld}")
    if has_expired(row.expires_at, today):
        return f"it expired on {row.expires_at}"
    return "" if _in_scope(row, scope) else f"its scope is {', '.join(row.scope)}"


def _is_for_other_files(item: ItemView, files: Sequence[str]) -> bool:
    """A rule file says where its topics apply, and outside those files their words count for nothing."""
    anchors = item["related_files"]
    is_conditional = bool(anchors) and source_group(item) == RULES
    return bool(files) and is_conditional and not any(applies(anchors, path) for path in files)


def _too_weak(match: Match, best: float, place: int) -> str:
    if match.clears:
        return ""
    # An import's scope was guessed from its links, and a link never forces a hit.
    guessed = sum(signal.score for signal in match.signals if signal.kind == "module") if match.row.origin else 0
    if match.score - guessed < THRESHOLD:
        return f"below the threshold of {THRESHOLD}"
    share = NEAR_BEST[min(place, len(NEAR_BEST) - 1)]
    return f"under {share:.0%} of the best match" if match.score < best * share else ""


def _scored(catalog: Searchable, match: Match, explain: bool) -> Scored:
    view = catalog.view(match.row.number)
    signals = sorted(match.signals, key=lambda signal: (signal.kind != "successor", -signal.score))
    hit: Scored = {
        **cast(Scored, head_of(view)),
        "symbols": view["symbols"],
        "applies_when": view["applies_when"],
        "invalid_when": view["invalid_when"],
        "updated_at": view["updated_at"],
        "from_pack": view["from_pack"],
        "unreviewed": view["unreviewed"],
        "score": round(match.score, 2),
        "why": [signal.detail for signal in signals[:3]],
        "conflicts": conflicts_of(catalog, match.row),
        "stale": match.row.status == "needs-review",
    }
    if explain:
        hit["signals"] = [{"kind": s.kind, "detail": s.detail, "score": round(s.score, 2)} for s in signals]
    return hit


def conflicts_of(catalog: Searchable, row: Row) -> list[str]:
    return sorted(conflict for conflict, _ in catalog.keyed("conflict", [row.id.casefold()]))


def _hit(catalog: Searchable, match: Match, explain: bool, staleness: Staleness) -> Hit:
    number, scored = match.row.number, _scored(catalog, match, explain)
    reasons = [reason["detail"] for reason in staleness(catalog.view(number))]
    passage = catalog.profiles([number])[number].passage
    return {**scored, "stale": scored["stale"] or bool(reasons), "stale_because": reasons, "passage": passage}
