"""Working through chores with the configured model. Each answer is filed at once, so stopping loses none."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from forge_tui.chores.board import Board
from forge_tui.chores.chore import Chore
from forge_tui.chores.kinds import KINDS
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.model.views.chore_views import AnswerOutcome, ChoreRun
from forge_tui.language_model.model_client import LanguageModel

_FAILURES_IN_A_ROW = 3
Submit = Callable[[Chore, Json], AnswerOutcome]


def run(
    model: LanguageModel,
    chores: Sequence[Chore],
    limit: int | None,
    board: Callable[[], AbstractContextManager[Board]],
    submit: Submit,
    progress: Callable[[int, int], None] | None,
) -> ChoreRun:
    outcomes, failures, stopped, chosen = list[AnswerOutcome](), 0, "", chores[:limit]
    for done, chore in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        with board() as held:
            if not held.free([chore]):
                continue
            held.lease(chore.id)
        try:
            outcomes.append(_attempt(model, chore, submit))
            failures = 0
        except KeyboardInterrupt:
            stopped = "It was interrupted."
        except ForgeError as error:
            if error.code != "model":
                raise
            outcomes.append({"id": chore.id, "outcome": "refused", "reason": error.message, "candidates": []})
            failures += 1
            stopped = f"{error.message} {error.fix}" if failures == _FAILURES_IN_A_ROW else ""
        finally:
            with board() as held:
                held.release(chore.id)
        if stopped:
            break
    answered = sum(outcome["outcome"] != "refused" for outcome in outcomes)
    return {"items": outcomes, "remaining": len(chores) - answered, "stopped": stopped}


def _attempt(model: LanguageModel, chore: Chore, submit: Submit) -> AnswerOutcome:
    """A refused answer gets one more try, with the reason."""
    kind, material = KINDS[chore.kind], chore.material()
    outcome = submit(chore, model.ask(kind.ask, material, kind.shape).model_dump())
    if outcome["outcome"] != "refused":
        return outcome
    material |= {"why_the_last_answer_was_refused": outcome["reason"]}
    return submit(chore, model.ask(kind.ask, material, kind.shape).model_dump())
