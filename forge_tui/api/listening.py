"""What an agent's hook asks."""

from collections.abc import Callable, Sequence

from forge_tui.api.linking import CodeLinks
from forge_tui.api.read_gate import ReadGate
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.notices import NoticeKind, sentences_of
from forge_tui.core.model.views.hook_views import Breach, Briefing, FileKnowledge, Told, ToTell
from forge_tui.core.model.views.record_views import TaskList
from forge_tui.gates.recall import governing
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.linked_files import linked_to


class Listening(CodeLinks, ReadGate):
    """The part of `Forge` that agents ask at every step. By itself it loads in much less time than the whole."""

    def briefing(self) -> Briefing:
        """Every rule that holds everywhere, where to start, and the scopes."""
        index, _, today = self._reader()
        with self._fingerprints() as prints:
            return index.read(lambda c: governing.briefing(c, today, self._staleness(c, prints, today)))

    def knowledge_on(self, files: Sequence[str], in_full: bool = False) -> FileKnowledge:
        """Every confirmed rule on some files, which need not exist yet. Paths start at the root.

        `in_full` adds the decisions, and the rules on what the files import.
        """
        index, _, today = self._reader()

        def ask(catalog: Catalog) -> FileKnowledge:
            linked = linked_to(self.location, catalog.revision(), files, self._all_links) if in_full else None
            staleness = self._staleness(catalog, prints, today)
            reached = self._reach(catalog, files) if in_full else {}
            return governing.on_files(catalog, files, today, staleness, reached, linked)

        with self._fingerprints() as prints:
            return index.read(ask)

    def recall_to_tell(self, text: str, files: Sequence[str] = (), count_use: bool = True) -> ToTell:
        """A recall whose hits carry their own conflicts, so that no warning repeats those."""
        found, warnings = self._recall(self._question(text, files, (), None), count_use=count_use)
        others = [warning for warning in warnings if warning.kind is not NoticeKind.CONFLICT]
        items = self._told(lambda catalog: [catalog.find(hit["path"], [KNOWLEDGE]) for hit in found["hits"]])
        return {"items": items, "leads": found["leads"], "warnings": sentences_of(others)}

    def diagnoses_for(self, output: str) -> list[Told]:
        """The items that have a trigger in some output."""
        today = self.clock().date().isoformat()
        return self._told(lambda catalog: governing.triggered(catalog, output, today))

    def _told(self, choose: Callable[[Catalog], list[Row]]) -> list[Told]:
        index, _, today = self._reader()
        with self._fingerprints() as prints:
            return index.read(
                lambda c: [governing.told(c, row, self._staleness(c, prints, today)) for row in choose(c)]
            )

    def tasks(self, everything: bool = False) -> TaskList:
        """The open tasks, latest first."""
        from forge_tui.memory.notes_and_tasks import task_list

        return self._read(lambda catalog: task_list(catalog, everything))

    def worktree_mark(self) -> str:
        from forge_tui.core.git.repository import Git
        from forge_tui.core.git.worktree import worktree_mark

        return worktree_mark(Git(self.location))

    def new_breaches(self, rule: Told, before: str | None, after: str) -> list[Breach]:
        """Where a file's next text breaks a rule's check, and its present text does not. None is a new file."""
        from forge_tui.upkeep.graduation import new_breaches

        return new_breaches(rule["enforce"], before, after) if rule["enforce"] else []
