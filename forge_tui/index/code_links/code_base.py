"""The repository's code as one commit has it: its paths, what they define and cite, and their past."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE
from forge_tui.index.code_links.citations import number_of, stem_of
from forge_tui.index.code_links.file_facts import FileFacts, Progress, facts_of
from forge_tui.index.code_links.file_history import FileHistory, history_at
from forge_tui.index.code_links.file_kinds import is_code, is_document, is_product_code, is_test
from forge_tui.index.code_links.modules import Modules
from forge_tui.index.code_links.paths import Paths
from forge_tui.index.memo import Memo


class CodeBase:
    """Each part is worked out when it is first asked for."""

    def __init__(self, git: Git, memo: Memo, head: str | None, progress: Progress | None = None) -> None:
        self.git, self.memo, self.head, self.progress = git, memo, head, progress

    @cached_property
    def blobs(self) -> dict[str, str]:
        listed = self.git.blobs_at(self.head) if self.head else {}
        return {path: blob for path, blob in listed.items() if not path.startswith(f"{STORE}/")}

    def with_files(self, files: Iterable[str]) -> "CodeBase":
        """Also knowing of paths that are not committed yet."""
        code = CodeBase(self.git, self.memo, self.head, self.progress)
        code.paths = Paths({*self.blobs, *(path for path in files if not path.startswith(f"{STORE}/"))})
        return code

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.blobs)

    @cached_property
    def modules(self) -> Modules:
        return Modules([path for path in self.paths.files if is_product_code(path)])

    @cached_property
    def history(self) -> FileHistory:
        return history_at(self.git, self.memo, self.head) if self.head else FileHistory([])

    @cached_property
    def former_paths(self) -> Paths:
        return Paths({*self.history.moved_to, *self.history.removed_in} - self.blobs.keys())

    @cached_property
    def facts(self) -> dict[str, FileFacts]:
        # What a sparse checkout leaves out may not have been fetched either.
        root = self.git.location.root
        here = {path: blob for path, blob in self.blobs.items() if is_code(path) and os.path.lexists(root / path)}
        return facts_of(self.git, self.memo, here, self.progress)

    @cached_property
    def definers(self) -> dict[str, list[str]]:
        """The files that define each name, other than tests."""
        found = defaultdict(list)
        for path, facts in self.facts.items():
            for name in () if is_test(path) else facts.defines:
                found[name].append(path)
        return dict(found)

    @cached_property
    def citers(self) -> dict[str, set[str]]:
        """The files that cite each document or id."""
        documents = defaultdict(list)
        for path in filter(is_document, self.blobs):
            documents[stem_of(path)].append((path, ""))
            if number := number_of(path):
                documents[number.key].append((path, number.slug))
        found = defaultdict(set)
        for path, facts in self.facts.items():
            for key, slug in facts.cites:
                meant = [doc for doc, own in documents.get(key, ()) if own.startswith(slug) or slug.startswith(own)]
                found[_nearest(meant, path) if meant else key].add(path)
        return dict(found)


def _nearest(documents: list[str], path: str) -> str:
    """Where several packages number their records from 1, code means its own. Nothing, if that does not tell."""
    shared = {document: len(posixpath.commonpath([document, path])) for document in documents}
    best = [document for document in documents if shared[document] == max(shared.values())]
    return best[0] if len(best) == 1 else ""
