"""Reading a batch of files into drafts. One bad file never stops the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.layout import Location
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.views.import_views import SkippedSource
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.draft import RULES, Draft, SourceFile
from forge_tui.sources.page import UnusableSource, page_in, read_page
from forge_tui.sources.repository_tree import RepositoryTree

Progress = Callable[[int, int], None]


@dataclass
class Batch:
    drafts: list[Draft] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    skipped: list[SkippedSource] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    quiet: dict[str, str] = field(default_factory=dict)
    """The reason to give for a compiled source, if it ends up bringing nothing."""

    def skip(self, path: str, why: str | BadFile) -> None:
        self.skipped.append({"path": path, "why": why if isinstance(why, str) else why.problem.why})


def read_batch(
    location: Location, entries: Sequence[SourceFile], tree: RepositoryTree, progress: Progress | None = None
) -> Batch:
    batch = Batch()
    first_of: dict[object, str] = {}
    # Links come last, so that of two names for one file the real one is kept.
    for done, entry in enumerate(sorted(entries, key=lambda entry: (location.root / entry.path).is_symlink()), 1):
        try:
            drafts = _read(location, entry, tree)
            file = entry.outside or location.inside(entry.path)
            # CLAUDE.md is often a copy of the AGENTS.md beside it.
            same = (drafts[0].page.hash, *drafts[0].anchors) if entry.kind == RULES else file
            if (first := first_of.setdefault(same, entry.path)) != entry.path:
                raise UnusableSource(f"it is the same as {first}")
            batch.drafts += drafts
        except (UnusableSource, BadFile) as error:
            batch.skip(entry.path, error if isinstance(error, BadFile) else str(error))
        if progress:
            progress(done, len(entries))
    return batch


def _read(location: Location, entry: SourceFile, tree: RepositoryTree) -> list[Draft]:
    if entry.skip:
        raise UnusableSource(entry.skip)
    if not entry.path.isprintable() or entry.path != one_line(entry.path):
        raise UnusableSource("its name cannot be recorded: rename it")
    page = page_in(entry.outside, entry.path) if entry.outside else read_page(location, entry.path)
    drafts = entry.read(page) if page.body.strip() or page.front else []
    if not drafts:
        raise UnusableSource("it has no text of its own")
    for draft in drafts:
        draft.title, draft.summary = one_line(draft.title, 200), one_line(draft.summary)
        draft.mentions = tree.mentions(draft.body, page.path)
        if draft.scope == "project" and draft.part is None and draft.kind != RULES:
            draft.scope = tree.scope(page.path, draft.mentions)
    if page.masked:
        why = f"{page.path}: masked {plural(page.masked, 'secret')}. The original is as it was."
        drafts[0].warnings.append(Notice(NoticeKind.CAUTION, why))
    return drafts
