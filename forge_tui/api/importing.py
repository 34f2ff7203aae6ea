"""Starting a store, and bringing documents into it."""

from collections.abc import Callable, Sequence

from forge_tui.api.foundation import Base
from forge_tui.core.model.views.import_views import Found, Imported
from forge_tui.core.model.views.write_views import Initialised


class Importing(Base):
    def init(self) -> Initialised:
        from forge_tui.sources.skeletons import start_store

        written, created = self._write_and_report("init", start_store)
        return {**written, "created": created}

    def discover(self) -> list[Found]:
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
    ) -> Imported:
        """Import the named paths, or what can be found. With `git`, mine their history instead.

        `limit` caps what is compiled from long documents, transcripts and history. `whole` cuts no document.
        """
        from forge_tui.sources.collecting import Request, collect, require_status
        from forge_tui.sources.importer import import_batch

        self._recover()
        if not dry_run:
            self.location.require_store()
        request, forced = Request(self._paths(paths), accept, git, since, limit, whole), require_status(status)
        batch = collect(self._snapshot(), request, lambda: self._model if use_model else None, progress)
        written, report = self._write_and_report(
            "import", lambda store: import_batch(store, batch, accept, forced, self._shortlist), dry_run
        )
        return {**written, **report}
