"""From the code to its knowledge, and back."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from forge_tui.api.foundation import Foundation
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.browse_views import CodeModule, WhyAnswer
from forge_tui.core.model.views.item_views import CodeLink
from forge_tui.core.model.views.write_views import Written

if TYPE_CHECKING:
    from forge_tui.index.code_links.grounds import Link

Progress = Callable[[int, int], None]


class CodeLinks(Foundation):
    def why(self, path: str, line: int | None = None) -> WhyAnswer:
        """The knowledge behind a file, a folder or a line: `items`, each with its reasons in `why`."""
        from forge_tui.gates.browse.behind_code import why

        index, _, today = self._reader()
        relative, links = self._paths([path])[0], self._all_links()
        with self._fingerprints() as prints:
            return index.read(lambda c: why(c, self.location, relative, line, links, self._staleness(c, prints, today)))

    def file_tree(self) -> dict[str, int]:
        """How many items stand behind each file, and each `folder/`."""
        from forge_tui.gates.browse.file_tree import knowledge_by_path, project_files

        files, links = project_files(self.location), self._all_links()
        return self._read(lambda catalog: knowledge_by_path(catalog, files, links))

    def linked(self, ref: str) -> list[CodeLink]:
        """The code that an item is probably about, strongest first, without what it is anchored to already."""
        from forge_tui.gates.browse.code_places import linked_code

        return linked_code(self._reader()[0], self._linker, ref)

    def link_code(self, progress: Progress | None = None) -> None:
        """Bring the links up to date now. Reads do it by themselves, but cannot show progress."""
        self._all_links(progress)

    def code_modules(self) -> list[CodeModule]:
        from forge_tui.gates.browse.code_map import code_modules

        return code_modules(self._linker.code())

    def anchor_paths(self, ref: str, paths: Sequence[str], version: str | None = None) -> Written:
        """Make anchors of some paths, such as an item's links."""
        from forge_tui.upkeep.tending import anchor_paths

        return self._write("anchor", lambda store: anchor_paths(store, ref, self._paths(paths), version))

    def _all_links(self, progress: Progress | None = None) -> "dict[str, list[Link]]":
        from forge_tui.index.code_links.linker import finished, linkable

        return self._linker.links(
            self._read(lambda catalog: linkable(catalog.views(finished(catalog.rows(KNOWLEDGE))))), progress
        )
