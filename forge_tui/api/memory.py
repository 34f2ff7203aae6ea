"""The daily log, tasks, and what is assembled for a conversation."""

from collections.abc import Sequence

from forge_tui.api.deposit_gate import Gating
from forge_tui.api.read_gate import Reading
from forge_tui.api.upkeep import Upkeep
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.layout import LOG, TASKS
from forge_tui.core.user import SETTINGS


class Memory(Gating, Upkeep, Reading):
    def note(self, text: str, task: str = "", failure: bool = False) -> Json:
        from forge_tui.operations.notes import note

        return self._write("note", lambda store: note(store, text, task, failure))

    def log_entry(self, ref: str) -> Json:
        """A note, with the ids of what it `became`."""
        from forge_tui.memory.promotion import outcomes

        note = self._read(lambda catalog: catalog.view(catalog.find(ref, (LOG,)).number))
        return note | {"became": self._read(lambda catalog: outcomes(catalog, note["id"]))}

    def promote(self, ref: str, role: str | None = None) -> Json:
        """Make a candidate of a note."""
        from forge_tui.memory.promotion import promote

        return self._write("promote", lambda store: self._index.read(lambda c: promote(store, c, ref, role)))

    def digest(self, days: int = 7, due: list[Json] | None = None) -> Json:
        """`due` is the queue, for a caller that has it already."""
        from forge_tui.memory.digest import digest

        queue = self.due()["items"] if due is None else due
        return self._read(lambda catalog: digest(self._snapshot(), catalog, queue, days))

    def tasks(self, everything: bool = False) -> Json:
        """The open tasks, latest first."""
        found = self._read(lambda c: c.views(row for row in c.rows(TASKS) if everything or row.status == "open"))
        return {"items": sorted(found, key=lambda task: (task["at"], task["id"]), reverse=True)}

    def start_task(
        self, goal: str, done: Sequence[str] = (), following: Sequence[str] = (), blockers: Sequence[str] = ()
    ) -> Json:
        from forge_tui.memory.tasks import Progress, start

        return self._write("task", lambda store: start(store, goal, Progress(done, following, blockers)))

    def checkpoint_task(
        self,
        ref: str | None = None,
        done: Sequence[str] = (),
        following: Sequence[str] | None = None,
        blockers: Sequence[str] | None = None,
        finish: bool = False,
    ) -> Json:
        """`done` is added to. `following` and `blockers` are replaced, if given."""
        from forge_tui.memory import tasks

        step = tasks.finish if finish else tasks.checkpoint
        return self._write("task", lambda store: step(store, ref, tasks.Progress(done, following, blockers)))

    def resume_task(self, ref: str | None = None) -> Json:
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
    ) -> Json:
        """Lines from four layers, each with its source, and the clashes between them. Nothing is stored."""
        from forge_tui.memory.context import context

        def recall(asked: str, is_task: bool) -> Json:
            # `explain` keeps what was only said in a conversation out of the usage counts.
            return self.recall(asked, files if is_task else (), explain=not is_task)

        rules = [rule["id"] for rule in self.map()["constraints"]]
        return self._inspect(lambda store: context(store, self.user, text, task, instructions, recall, rules, tokens))

    def consult(
        self,
        text: str,
        files: Sequence[str] = (),
        deposit: str | Json | None = None,
        use_model: bool = True,
        tokens: int = 2000,
    ) -> Json:
        """The `effect` of the store on a task, the result of a `deposit` if one is given, and open `questions`."""
        from forge_tui.memory.consulting import consult

        answer = self.recall(text, files)
        try:
            model, faults = self._model if use_model else None, []
        except ForgeError as error:
            model, faults = None, [f"No model was asked. {error.message} {error.fix}"]
        offered = None if deposit is None else self.deposit(deposit)
        outcome = offered and {key: offered[key] for key in ("outcome", "reason", "id", "target")}
        result = self._inspect(lambda store: consult(store, text, answer, outcome, model, tokens))
        return result | {"warnings": faults + result["warnings"]}

    def second_opinion(self, ref: str) -> Json:
        """What the configured model would rule on a conflict. It is advice, and changes nothing."""
        from forge_tui.memory.consulting import second_opinion

        return second_opinion(self.conflict(ref), self._model, self.user.path(SETTINGS))
