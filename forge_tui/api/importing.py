"""Starting a store, and bringing documents into it."""

from collections.abc import Callable, Sequence

from forge_tui.api.foundation import Foundation
from forge_tui.core.model.views.import_views import ARGUMENT_PREFIX, Behind, Found, Imported
from forge_tui.core.model.views.write_views import Initialised, Written


class Importing(Foundation):
    def init(self) -> Initialised:
        from forge_tui.sources.skeletons import start_store

        written, created = self._write_and_report("init", start_store)
        return {**written, "created": created}

    def keep_agents_aside(self) -> Written:
        from forge_tui.operations.housekeeping import keep_agents_aside

        return self._write("edit", keep_agents_aside)

    def behind(self) -> Behind:
        """The documents that reads follow already, and that the store's files have yet to catch up with."""
        from forge_tui.sources.following.writing_down import behind

        return self._inspect(behind)

    def catch_up(self) -> Written:
        """Write that down."""
        from forge_tui.sources.following.writing_down import catch_up

        self.require_person("catch up")
        return self._write("import", catch_up)

    def discover(self) -> list[Found]:
        """The sources that `import_documents` can take, the most valuable first. It needs no store."""
        from forge_tui.sources.offer import discover

        return discover(self.location, self._snapshot() if self.location.has_store else None)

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
        sources: Sequence[str] | None = None,
    ) -> Imported:
        """Import the named paths and `sources`, which are keys from `discover`. With neither, those that it ticks.

        A path spelled `source:KEY` is a source too. With `git`, mine the paths' history instead.
        `limit` caps what is compiled from long documents, transcripts and history. `whole` cuts no document.
        """
        from forge_tui.sources.collecting import Request, collect, require_status
        from forge_tui.sources.importer import import_batch

        self._recover()
        if not dry_run:
            self.location.require_store()
        keys = [path.removeprefix(ARGUMENT_PREFIX) for path in paths if path.startswith(ARGUMENT_PREFIX)]
        named = self._paths([path for path in paths if not path.startswith(ARGUMENT_PREFIX)])
        chosen = [*keys, *(sources or ())] if paths or sources is not None else None
        request, forced = Request(named, accept, git, since, limit, whole, chosen), require_status(status)
        batch = collect(self._snapshot(), request, lambda: self._model if use_model else None, progress)
        written, report = self._write_and_report(
            "import", lambda store: import_batch(store, batch, accept, forced, self._shortlist), dry_run
        )
        if accept and not dry_run:
            self._judge_named_code()
        return {**written, **report}
