"""Chores: handing them out, taking answers, and deciding on the batch."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from copy import copy
from typing import TYPE_CHECKING

from forge_tui.api.deposit_gate import Gating
from forge_tui.api.foundation import Versions
from forge_tui.api.linking import CodeLinks
from forge_tui.api.upkeep import Upkeep
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError, Json, did_you_mean
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.chore_marks import CHORE_KINDS
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.views.chore_views import Answered, AnswerOutcome, ChoreBatch, ChoreList, ChoreRun
from forge_tui.core.model.views.write_views import Written

if TYPE_CHECKING:
    from forge_tui.chores.board import Board
    from forge_tui.chores.chore import Chore
    from forge_tui.core.store.change import Change
    from forge_tui.core.store.snapshot import Snapshot


def _kinds(kind: str | None) -> Collection[str]:
    if kind and kind not in CHORE_KINDS:
        raise ForgeError("usage", f'"{kind}" is not a kind of chore.', did_you_mean(kind, CHORE_KINDS))
    return [kind] if kind else CHORE_KINDS


class Chores(CodeLinks, Gating, Upkeep):
    def chores(self, kind: str | None = None, limit: int | None = None, lease: bool = True) -> ChoreList:
        """The most useful free chores, as many as fit a context. With `lease`, nobody else gets them for a while."""
        from forge_tui.chores.board import batch_of
        from forge_tui.chores.kinds import KINDS

        found = self._open_chores(_kinds(kind))
        with self._board() as board:
            free = board.free(found)
            batch = batch_of(free[: max(limit or 10, 1)])
            for chore in batch if lease else ():
                board.lease(chore["id"])
        asks = {chore["kind"]: KINDS[chore["kind"]].ask for chore in batch}
        return {"asks": asks, "items": batch, "remaining": len(free) - len(batch)}

    def answer_chores(self, answers: str | Json | Sequence[Json], name: str = "The answers") -> Answered:
        """Check each answer. What passes waits in the inbox, and a refused one may be sent again."""
        from forge_tui.chores.kinds import read_answers

        given = read_answers(answers, name)
        return self._answer(self._open_chores({answer["id"].partition("-")[0] for answer in given}), given)

    def run_chores(
        self, kind: str | None = None, limit: int | None = None, progress: Callable[[int, int], None] | None = None
    ) -> ChoreRun:
        """Have the configured model answer them. A later run goes on where this one stops."""
        from forge_tui.chores.running import run

        if not (model := self._model):
            fix = "Add [model] to your own config, or tell your coding agent to do the forge-memory chores."
            raise ForgeError("model", "No model is configured.", fix)
        found, as_model = self._open_chores(_kinds(kind)), copy(self)
        as_model.actor, as_model._sitting = Actor.agent(model.name), None
        with self._board() as board:
            free = board.free(found)

        def submit(chore: "Chore", answer: Json) -> AnswerOutcome:
            return as_model._answer([chore], [answer | {"id": chore.id}])["items"][0]

        return run(model, free, limit, self._board, submit, progress)

    def chore_batch(self) -> ChoreBatch:
        """The answers that wait, each with what it would change."""
        from forge_tui.chores.batch import waiting_batch

        return self._inspect(waiting_batch)

    def accept_batch(self, kept: Sequence[str], dropped: Sequence[str] = (), versions: Versions = None) -> Written:
        """Accept some candidates and reject others, as one change."""
        from forge_tui.chores.batch import DROPPED, accept_with_answers, still_current
        from forge_tui.operations.candidates import reject

        def operation(store: "Snapshot") -> "Change":
            turned_down = reject(store, dropped, DROPPED, versions)
            if not kept:
                return turned_down
            current, reasons = still_current(store, kept, versions)
            change = accept_with_answers(store, current or kept, "", None, confirm=False)
            for reason in reasons:
                change.warn(NoticeKind.CONFLICT, reason)
            change.writes |= turned_down.writes
            change.subject += f", and reject {len(dropped)}" if dropped else ""
            return change

        return self._write("accept", operation)

    def tie_question(self, question: str, ref: str) -> Written:
        """Make a question that found nothing a cue of an item, and a golden question that expects it."""
        from forge_tui.upkeep.tying import tie_question

        return self._write("golden", lambda store: tie_question(store, question, ref))

    def _board(self) -> "AbstractContextManager[Board]":
        from forge_tui.chores.board import board_of

        return board_of(self.location, self.clock())

    def _open_chores(self, kinds: Collection[str]) -> "list[Chore]":
        from forge_tui.chores.chore import Survey
        from forge_tui.chores.kinds import open_chores
        from forge_tui.core.model.item import Item
        from forge_tui.gates.conflicts.recording import is_standing
        from forge_tui.upkeep.verification import verification

        def find(store: "Snapshot") -> "list[Chore]":
            store.verifier = lambda item: verification(store, item, prints)
            items = [item for item in store.all(Item, KNOWLEDGE) if is_standing(store, item)]
            return open_chores(Survey(store, items, lambda: self.due()["items"], self.linked), kinds)

        with self._fingerprints() as prints:
            return self._inspect(find)

    def _answer(self, chores: "Sequence[Chore]", answers: list[Json]) -> Answered:
        from forge_tui.chores.chore import Desk
        from forge_tui.chores.kinds import file_answers
        from forge_tui.gates.browse.file_tree import project_files
        from forge_tui.gates.deposit.together import Arrivals

        with self._board() as board:
            unanswered = {chore.id: chore for chore in chores if not board.is_answered(chore.id)}
        files = project_files(self.location)
        written, outcomes = self._write_and_report(
            "chore",
            lambda store: file_answers(
                Desk(store, files, Arrivals(self._shortlist), self._proposal), unanswered, answers
            ),
        )
        with self._board() as board:
            for outcome in outcomes:
                if outcome["outcome"] != "refused":
                    board.close(outcome["id"])
        return {**written, "items": outcomes}
