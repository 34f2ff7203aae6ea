"""Writing items, and moving them through the lifecycle."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from forge_tui.api.foundation import Foundation, Versions
from forge_tui.core.model.views.write_views import Editable, Rebased, Written

if TYPE_CHECKING:
    from forge_tui.core.store.change import Change
    from forge_tui.core.store.snapshot import Snapshot


def _recorded(store: "Snapshot", change: "Change", asked: bool) -> "Change":
    """The importers are slow to load, and most stores write no records."""
    if not (asked or store.config.import_write_to):
        return change
    from forge_tui.sources.record_writing import with_records

    return with_records(store, change, asked)


class Curating(Foundation):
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

        return self._write("edit", lambda store: edit(store, ref, text, settings, why, version, name))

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
    ) -> Written:
        from forge_tui.operations.candidates import accept
        from forge_tui.sharing.packs.consequences import with_consequences

        def operation(store: "Snapshot") -> "Change":
            return _recorded(store, with_consequences(store, accept(store, refs, why, versions, confirm)), record)

        return self._write("accept", operation)

    def reject(self, refs: Sequence[str], why: str, versions: Versions = None) -> Written:
        from forge_tui.operations.candidates import reject

        return self._write("reject", lambda store: reject(store, refs, why, versions))

    def confirm(self, refs: Sequence[str], why: str = "", versions: Versions = None) -> Written:
        from forge_tui.operations.transitions import confirm

        return self._write("confirm", lambda store: confirm(store, refs, why, versions))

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
