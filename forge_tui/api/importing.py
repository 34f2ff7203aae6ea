"""Starting a store, and bringing documents into it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from forge_tui.api.foundation import Base
from forge_tui.core.errors import Json

if TYPE_CHECKING:
    from forge_tui.sources.discovery import Found


class Importing(Base):
    def init(self) -> Json:
        from forge_tui.operations.housekeeping import init
        from forge_tui.sources.skeletons import prefilled

        return self._write("init", lambda store: init(store, prefilled))

    def discover(self) -> "list[Found]":
        """What `import_documents` would read if it were given no path."""
        from forge_tui.sources.discovery import discover

        return discover(self.location)

    def import_documents(
        self,
        paths: Sequence[str] = (),
        accept: bool = False,
        status: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
        *,
        git: bool = False,
        since: str | None = None,
        limit: int | None = None,
        whole: bool = False,
        use_model: bool = True,
    ) -> Json:
        """Import the named paths, or what can be found. With `git`, mine their history instead.

        `limit` caps what is compiled from long documents, transcripts and history. `whole` cuts no document.
        """
        from forge_tui.sources.collecting import Request, collect
        from forge_tui.sources.importer import import_batch

        self._recover()
        if not dry_run:
            self.location.require_store()
        request = Request(self._paths(paths), accept, status, git, since, limit, whole)
        batch = collect(self._snapshot(), request, lambda: self._model if use_model else None, progress)
        return self._write("import", lambda s: import_batch(s, batch, accept, status, self._shortlist), dry_run)

    def export_okf(self, folder: Path) -> Json:
        """Write all but private items and drafts as an Open Knowledge Format bundle: `path`, `items`, `warnings`."""
        from forge_tui.sharing.okf_export import export_okf

        self.require_person("export")
        return self._inspect(lambda store: export_okf(store, (self.cwd / folder).resolve()))
