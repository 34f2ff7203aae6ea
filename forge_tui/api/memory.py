"""The daily log, tasks, and what is assembled for a conversation."""

from collections.abc import Sequence

from forge_tui.api.deposit_gate import Gating
from forge_tui.api.read_gate import ReadGate
from forge_tui.api.upkeep import Upkeep
from forge_tui.core.errors import Json
from forge_tui.core.model.views.memory_views import (
    Consultation,
    ContextAnswer,
    Digest,
    LogEntry,
    ResumedTask,
    SavedTask,
    SecondOpinion,
)
from forge_tui.core.model.views.upkeep_views import DueItem
from forge_tui.core.model.views.write_views import Written
from forge_tui.core.user import SETTINGS
from forge_tui.memory import notes_and_tasks


class Memory(Gating, Upkeep, ReadGate):
    def note(self, text: str, task: str = "", failure: bool = False) -> Written:
        from forge_tui.operations.notes import note

        return self._write("note", lambda store: note(store, text, task, failure))

    def log_entry(self, ref: str) -> LogEntry:
        """A note, with the ids of what it `became`."""
        return self._read(lambda catalog: notes_and_tasks.log_entry(catalog, ref))

    def promote(self, ref: str, role: str | None = None) -> Written:
        """Make a candidate of a note."""
        from forge_tui.memory.promotion import promote

        return self._write("promote", lambda store: self._index.read(lambda c: promote(store, c, ref, role)))

    def digest(self, days: int = 7, due: list[DueItem] | None = None) -> Digest:
        """`due` is the queue, for a caller that has it already."""
        from forge_tui.memory.digest import digest

        queue = self.due()["items"] if due is None else due
        return self._read(lambda catalog: digest(self._snapshot(), catalog, queue, days))

    def start_task(
        self, goal: str, done: Sequence[str] = (), following: Sequence[str] = (), blockers: Sequence[str] = ()
    ) -> SavedTask:
        from forge_tui.memory.tasks import Progress, start

        progress = Progress(done, following, blockers)
        written, report = self._write_and_report("task", lambda store: start(store, goal, progress))
        return {**written, **report}

    def checkpoint_task(
        self,
        ref: str | None = None,
        done: Sequence[str] = (),
        following: Sequence[str] | None = None,
        blockers: Sequence[str] | None = None,
        finish: bool = False,
    ) -> SavedTask:
        """`done` is added to. `following` and `blockers` are replaced, if given."""
        from forge_tui.memory import tasks

        step = tasks.finish if finish else tasks.checkpoint
        progress = tasks.Progress(done, following, blockers)
        written, report = self._write_and_report("task", lambda store: step(store, ref, progress))
        return {**written, **report}

    def resume_task(self, ref: str | None = None) -> ResumedTask:
        """A `task`, and what has happened to the code `since` its last checkpoint."""
        from forge_tui.memory.tasks import resume

        return self._inspect(lambda store: resume(store, ref))

    def context(
        self,
        text: str = "",
        files: Sequence[str] = (),
        task: str | None = None,
        instructions: Sequence[str] = (),
        tokens: int = 2000,
    ) -> ContextAnswer:
        """Lines from four layers, each with its source, and the clashes between them. Nothing is stored."""
        from forge_tui.memory.context import Knowledge, context

        knowledge = Knowledge(
            for_task=lambda asked: self._recall(self._question(asked, files, (), None)),
            for_remark=lambda asked: self._recall(self._question(asked, (), (), None), count_use=False),
            overview=self.map(),
        )
        return self._inspect(lambda store: context(store, self.user, text, task, instructions, knowledge, tokens))

    def consult(
        self,
        text: str,
        files: Sequence[str] = (),
        deposit: str | Json | None = None,
        use_model: bool = True,
        tokens: int = 2000,
    ) -> Consultation:
        """The `effect` of the store on a task, the result of a `deposit` if one is given, and open `questions`."""
        from forge_tui.memory.consulting import consult

        answer = self.recall(text, files)
        offered = None if deposit is None else self.deposit(deposit)
        return self._inspect(
            lambda store: consult(store, text, answer, offered, lambda: self._model if use_model else None, tokens)
        )

    def second_opinion(self, ref: str) -> SecondOpinion:
        """What the configured model would rule on a conflict. It is advice, and changes nothing."""
        from forge_tui.memory.consulting import second_opinion

        return second_opinion(self.conflict(ref), self._model, self.user.path(SETTINGS))
