"""The read gate, and the reads that need no judgement."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import overload

from forge_tui.api.foundation import Foundation
from forge_tui.core.errors import Problem
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.browse_views import History, Overview
from forge_tui.core.model.views.item_views import CutItem, Inbox, ItemList, ShownItem
from forge_tui.core.model.views.recall_views import Evaluation, RecallAnswer, Recalled, SemanticStatus
from forge_tui.core.model.views.write_views import Written
from forge_tui.gates import budget
from forge_tui.gates.browse import listing as browse
from forge_tui.gates.recall.query import Question
from forge_tui.gates.recall.ranking import INDEX_ALONE, Surroundings, recall
from forge_tui.gates.recall.signals import Signal
from forge_tui.index.catalog import Catalog
from forge_tui.upkeep import usage


class ReadGate(Foundation):
    def recall(
        self,
        text: str = "",
        files: Sequence[str] = (),
        symbols: Sequence[str] = (),
        scope: str | None = None,
        limit: int | None = None,
        *,
        explain: bool = False,
        diff: str | None = None,
        tokens: int | None = None,
        as_of: str | None = None,
    ) -> RecallAnswer:
        """The few items that bear on a task, or none."""
        question = self._question(text, files, symbols, scope, diff)
        is_a_trial = explain or as_of
        return budget.fit_recall(self._recall(question, limit, explain, as_of, count_use=not is_a_trial), tokens)

    def map(self, scope: str | None = None, *, tokens: int | None = None, as_of: str | None = None) -> Overview:
        index, config, today = self._reader(as_of)
        return budget.fit_map(index.read(lambda c: browse.overview(c, config, today, scope)), tokens)

    @overload
    def show(
        self, ref: str, section: str | None = None, *, as_of: str | None = None, with_links: bool = True
    ) -> ShownItem: ...

    @overload
    def show(
        self,
        ref: str,
        section: str | None = None,
        *,
        tokens: int | None,
        as_of: str | None = None,
        with_links: bool = True,
    ) -> ShownItem | CutItem: ...

    def show(
        self,
        ref: str,
        section: str | None = None,
        *,
        tokens: int | None = None,
        as_of: str | None = None,
        with_links: bool = True,
    ) -> ShownItem | CutItem:
        """Without links, `linked` is empty, and the answer never waits for them to be built."""
        from forge_tui.gates.browse.code_places import linked_code

        index = self._reader(as_of)[0]
        item = index.read(lambda c: browse.show(c, index.files, ref, section))
        if with_links and not as_of:
            item["linked"] = linked_code(index, self._linker, item["path"])
        return budget.fit_item(item, tokens)

    def items(self, role: str | None = None, scope: str | None = None, status: str | None = None) -> ItemList:
        return self._read(lambda c: browse.as_items(c, browse.listing(c, KNOWLEDGE, role, scope, status)))

    def inbox(self) -> Inbox:
        return self._read(lambda catalog: browse.inbox(catalog, self._files.overlay.waiting.places))

    def search(self, text: str, limit: int = 20) -> ItemList:
        from forge_tui.index.search import search

        return self._read(lambda c: browse.as_items(c, search(c, text, limit)))

    def problems(self) -> list[Problem]:
        """The files that cannot be read."""
        return self._read(Catalog.problems)

    def revision(self) -> int:
        """A number that changes whenever the store does."""
        return self._read(Catalog.revision)

    def history(self, ref: str | None = None, limit: int = 50) -> History:
        from forge_tui.gates.browse.item_history import history

        return self._inspect(lambda store: history(store, ref, limit))

    def evaluate(self) -> Evaluation:
        """Run the golden questions."""
        from forge_tui.gates.recall.golden import evaluate

        index, config, today = self._reader()
        return index.read(lambda catalog: evaluate(catalog, config, today, self._surroundings(catalog)))

    def save_golden(
        self,
        text: str,
        files: Sequence[str],
        expect: Sequence[str],
        symbols: Sequence[str] = (),
        scope: str | None = None,
    ) -> Written:
        from forge_tui.gates.recall.golden import save_case

        question = self._question(text, files, symbols, scope)
        return self._write("golden", lambda store: save_case(store, question, expect))

    def semantic(
        self, on: bool | None = None, model: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> SemanticStatus:
        """Turn recall by meaning on or off, or say how it stands. Turning it on fetches a model, unless given one."""
        self.location.require_store()
        if on is not None:
            self.require_person("semantic")
            self._meaning.switch(on, (self.cwd / model).resolve() if model else None)
        return self._read(lambda catalog: self._meaning.status(catalog, progress))

    def _recall(
        self,
        question: Question,
        limit: int | None = None,
        explain: bool = False,
        as_of: str | None = None,
        *,
        count_use: bool = True,
    ) -> Recalled:
        index, config, today = self._reader(as_of)

        def ask(catalog: Catalog) -> Recalled:
            # Today's code says nothing about the store as it was.
            around = (
                INDEX_ALONE
                if as_of
                else self._surroundings(catalog)._replace(staleness=self._staleness(catalog, prints, today))
            )
            return recall(catalog, config, question, today, limit or config.recall_limit, explain, around)

        with self._fingerprints() as prints:
            answer = index.read(ask)
        if count_use:
            usage.record_recall(self.location, question.text, answer.found)
        return answer

    def _surroundings(self, catalog: Catalog) -> Surroundings:
        return Surroundings(partial(self._meaning.signals, catalog), partial(self._reach, catalog))

    def _reach(self, catalog: Catalog, files: Sequence[str]) -> dict[int, Signal]:
        if not files:
            return {}
        from forge_tui.gates.recall.import_reach import reached_constraints

        return reached_constraints(catalog, self.location, files)

    def _question(
        self, text: str, files: Sequence[str], symbols: Sequence[str], scope: str | None, diff: str | None = None
    ) -> Question:
        question = Question(encodable(text), self._paths(files), symbols, scope)
        if diff:
            from forge_tui.gates.recall.diff_question import with_changes

            return with_changes(question, self.location, diff)
        return question
