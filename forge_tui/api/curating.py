"""Writing items, and moving them through the lifecycle."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from forge_tui.api.foundation import Foundation, Versions
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION
from forge_tui.core.model.views.item_views import ShownItem
from forge_tui.core.model.views.write_views import Confirmed, ConfirmedRule, Editable, Rebased, Written

if TYPE_CHECKING:
    from forge_tui.core.store.change import Change
    from forge_tui.core.store.snapshot import Snapshot
    from forge_tui.index.readings import Readings


def _recorded(store: "Snapshot", change: "Change", asked: bool) -> "Change":
    """The importers are slow to load, and most stores write no records."""
    if not (asked or store.config.import_write_to):
        return change
    from forge_tui.sources.record_writing import with_records

    return with_records(store, change, asked)


def _confirmed_by(change: "Change") -> list[ConfirmedRule]:
    rules = (item for item in change.items() if item.id in change.ids and item.confirmation == "confirmed")
    return [{"id": item.id, "summary": item.meta.summary, "body": item.body} for item in rules]


class Curating(Foundation):
    def remember_reading(self, item: ShownItem) -> None:
        """Remember the text that a person was shown. Confirming any other is then refused."""
        marks = [item["version"]]
        if item["role"] == "constraint" or item["candidate"]:
            from forge_tui.index.readings import mark_of

            with suppress(ForgeError):  # It has changed already.
                marks.append(self._inspect(lambda store: mark_of(store.item(item["path"], version=marks[0]))))
        self._readings.remember(item["id"], marks)

    @property
    def _readings(self) -> "Readings":
        from forge_tui.index.readings import Readings

        return Readings(self.location.state_dir)

    def _require_as_read(self, store: "Snapshot", refs: Sequence[str], versions: Versions) -> None:
        """A caller that names a version has said what it saw."""
        items = store.items(ref for ref in refs if ref not in (versions or {}))
        self._readings.require_as_read(item for item in items if item.confirmation in AWAITS_CONFIRMATION)

    def editable(self, ref: str) -> Editable:
        """`text` to give to an editor, its `version` to pass back to `edit`, and what an update is compared with."""
        from forge_tui.operations.editing import editable

        return self._inspect(lambda store: editable(store, ref))

    def rebased(self, ref: str, started_from: str, typed: str) -> Rebased:
        """As `editable`, for an edit that another change overtook: `merged` has both."""
        from forge_tui.operations.editing import rebased

        return self._inspect(lambda store: rebased(store, ref, started_from, typed))

    def template(self, role: str, scope: str = "project", files: Sequence[str] = ()) -> str:
        from forge_tui.operations.editing import template

        return template(role, scope, files)

    def new(
        self,
        role: str,
        text: str,
        accept: bool | None = False,
        why: str = "",
        name: str = "The text",
        *,
        record: bool = False,
    ) -> Written:
        """With `record`, a rationale is also written as the team's next numbered record."""
        from forge_tui.operations.editing import new

        return self._write("new", lambda store: _recorded(store, new(store, role, text, name, accept, why), record))

    def edit(
        self,
        ref: str,
        text: str | None = None,
        settings: dict[str, str] | None = None,
        why: str = "",
        version: str | None = None,
        name: str = "The text",
    ) -> Written:
        from forge_tui.operations.editing import edit

        def operation(store: "Snapshot") -> "Change":
            knows_the_text = text is not None or self._readings.is_as_read(store.item(ref))
            change = edit(store, ref, text, settings, why, version, name)
            if knows_the_text:
                self._readings.add_own(change.items())
            if text is not None and any(item.meta.source for item in change.items()):
                from forge_tui.sources.following.home import warn_if_it_stops_following

                warn_if_it_stops_following(store, ref, change)
            return change

        return self._write("edit", operation)

    def set_keys(self, refs: Sequence[str], settings: dict[str, str], versions: Versions = None) -> Written:
        from forge_tui.operations.editing import set_keys

        return self._write("edit", lambda store: set_keys(store, refs, settings, versions))

    def accept(
        self,
        refs: Sequence[str],
        why: str = "",
        versions: Versions = None,
        confirm: bool = False,
        *,
        record: bool = False,
    ) -> Confirmed:
        from forge_tui.chores.batch import accept_with_answers
        from forge_tui.gates.conflicts.aftermath import with_aftermath
        from forge_tui.sharing.packs.consequences import with_consequences

        def operation(store: "Snapshot") -> tuple["Change", list[ConfirmedRule]]:
            if confirm:
                self._require_as_read(store, refs, versions)
            unnamed = store.items(ref for ref in refs if ref not in (versions or {}))
            self._readings.require_as_read(item for item in unnamed if item.meta.candidate and item.meta.supersedes)
            knows_the_text = all(map(self._readings.is_as_read, store.items(refs, versions)))
            accepted = with_aftermath(store, accept_with_answers(store, refs, why, versions, confirm))
            change = _recorded(store, with_consequences(store, accepted), record)
            if knows_the_text:  # An update that was read becomes its target's text.
                self._readings.add_own(change.items())
            return change, _confirmed_by(change) if confirm else []

        written, rules = self._write_and_report("accept", operation)
        return {**written, "confirmed": rules}

    def reject(self, refs: Sequence[str], why: str, versions: Versions = None) -> Written:
        from forge_tui.gates.conflicts.aftermath import with_aftermath
        from forge_tui.operations.candidates import reject

        return self._write("reject", lambda store: with_aftermath(store, reject(store, refs, why, versions)))

    def confirm(self, refs: Sequence[str], why: str = "", versions: Versions = None) -> Confirmed:
        from forge_tui.operations.transitions import confirm

        def operation(store: "Snapshot") -> tuple["Change", list[ConfirmedRule]]:
            self._require_as_read(store, refs, versions)
            change = confirm(store, refs, why, versions)
            return change, _confirmed_by(change)

        written, rules = self._write_and_report("confirm", operation)
        return {**written, "confirmed": rules}

    def review(self, refs: Sequence[str], why: str = "", versions: Versions = None) -> Written:
        from forge_tui.operations.transitions import review

        return self._write("review", lambda store: review(store, refs, why, versions))

    def move(self, name: str, refs: Sequence[str], why: str = "", versions: Versions = None) -> Written:
        """`propose`, `flag`, `expire`, `archive` or `restore`."""
        from forge_tui.operations.transitions import move

        return self._write(name, lambda store: move(store, name, refs, why, versions))

    def supersede(self, old: str, new: str, why: str = "") -> Written:
        from forge_tui.operations.transitions import supersede

        return self._write("supersede", lambda store: supersede(store, old, new, why))

    def undo(self, skip: bool = False) -> Written:
        from forge_tui.operations.housekeeping import undo

        return self._write("undo", lambda store: undo(store, skip))

    def commit(self, why: str = "") -> Written:
        from forge_tui.operations.housekeeping import commit_waiting

        return self._write("commit", lambda store: commit_waiting(store, why))
