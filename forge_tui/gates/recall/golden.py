"""Questions with known answers, by which a team gates its own changes to the store."""

from collections.abc import Sequence

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line, slug
from forge_tui.core.layout import GOLDEN, KNOWLEDGE, STORE
from forge_tui.core.model.config import Config
from forge_tui.core.model.records import GoldenCase
from forge_tui.core.model.views.recall_views import Evaluation, GoldenResult
from forge_tui.core.model.views.record_views import GoldenView
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.recall.query import Question
from forge_tui.gates.recall.ranking import Surroundings, recall
from forge_tui.index.catalog import Catalog


def save_case(store: Snapshot, question: Question, expect: Sequence[str]) -> Change:
    asked = one_line(question.text or " ".join([*question.files, *question.symbols]))
    if not asked:
        raise ForgeError("empty", "A golden case needs a question.", "Give a task, a file or a symbol.")
    case_id = store.new_id("G", (GOLDEN,))
    fields = {"id": case_id, "type": "golden", "files": [*question.files], "symbols": [*question.symbols]}
    case = GoldenCase.build(f"{STORE}/{GOLDEN}/{case_id}-{slug(asked)}.md", fields, question.text.strip() + "\n")
    expected = [store.item(ref, (KNOWLEDGE,)) for ref in expect]
    if withheld := next((item for item in expected if item.withheld), None):
        fix = f"Expect {' or '.join(withheld.meta.superseded_by) or 'an item that is in force'} instead."
        raise ForgeError("withheld", f"Recall never gives {withheld.id}: it is {withheld.withheld}.", fix)
    case = case.with_fields(in_scope=question.scope, expect=[item.id for item in expected])
    return Change("golden", f"add golden case {case_id} {asked}", [case_id]).put(case)


def evaluate(catalog: Catalog, config: Config, today: str, around: Surroundings) -> Evaluation:
    rows = sorted(catalog.rows(GOLDEN), key=lambda row: row.path)
    cases = [_run(catalog, config, today, catalog.record(row.number, GoldenView), around) for row in rows]
    ranks = [rank for case in cases for rank in case["ranks"].values()]
    broken = [problem.view() for problem in catalog.problems() if problem.file.startswith(f"{STORE}/{GOLDEN}/")]
    return {
        "passed": not broken and all(case["passed"] for case in cases),
        "expected": len(ranks),
        "hits": sum(rank is not None for rank in ranks),
        "first": ranks.count(1),
        "mean_reciprocal_rank": round(sum(1 / rank for rank in ranks if rank) / len(ranks), 3) if ranks else None,
        "false_alarms": sum(len(case["false_alarms"]) for case in cases),
        "cases": cases,
        "problems": broken,
    }


def _run(catalog: Catalog, config: Config, today: str, case: GoldenView, around: Surroundings) -> GoldenResult:
    question = Question(case["body"], case["files"], case["symbols"], case["in_scope"])
    hits = recall(catalog, config, question, today, config.recall_limit, around=around).found["hits"]
    found = {hit["id"].casefold(): rank for rank, hit in enumerate(hits, 1)}
    # A successor answers for the item that it replaced.
    found = {old.casefold(): rank for rank, hit in enumerate(hits, 1) for old in hit["supersedes"]} | found
    ranks = {wanted: found.get(wanted.casefold()) for wanted in case["expect"]}
    alarms = [hit["id"] for rank, hit in enumerate(hits, 1) if rank not in ranks.values()]
    return {
        "id": case["id"],
        "path": case["path"],
        "task": one_line(case["body"] or " ".join(case["files"] + case["symbols"]), 80),
        "ranks": ranks,
        "false_alarms": alarms,
        # Beside the right answers, a further hit is reported and forgiven: the store grows.
        "passed": all(ranks.values()) if ranks else not alarms,
    }
