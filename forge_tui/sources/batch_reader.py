"""Reading a batch of files into drafts. One bad file never stops the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.layout import Location
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.core.model.views.import_views import SkippedSource
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.decision_records import looks_like_record
from forge_tui.sources.draft import RULES, Draft, SourceFile
from forge_tui.sources.page import Page, UnusableSource, page_in, read_page
from forge_tui.sources.record_status import warn_of_missing_statuses
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.rule_activation import activation_of
from forge_tui.sources.rule_bulk import mark_bulk
from forge_tui.sources.rule_files import read_rules
from forge_tui.sources.rule_includes import MAX_HOPS, includes_of

Progress = Callable[[int, int], None]


@dataclass
class Batch:
    drafts: list[Draft] = field(default_factory=list)
    other_rules: list[Draft] = field(default_factory=list)
    """The topics of rule files that came in earlier and are not asked for now, which a new one may share."""
    passages: list[Passage] = field(default_factory=list)
    skipped: list[SkippedSource] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    quiet: dict[str, str] = field(default_factory=dict)
    """The reason to give for a compiled source, if it ends up bringing nothing."""
    whole: list[str] = field(default_factory=list)
    """The folders of records and the rule files that are taken as a whole, and so are followed from now on."""
    is_everything: bool = False
    """Whether nothing in particular was asked for."""

    def skip(self, path: str, why: str | BadFile) -> None:
        self.skipped.append({"path": path, "why": why if isinstance(why, str) else why.problem.why})


def read_batch(
    location: Location, entries: Sequence[SourceFile], tree: RepositoryTree, progress: Progress | None = None
) -> Batch:
    batch = Batch()
    first_of: dict[Path | None, str] = {}
    paths = {entry.path for entry in entries if not entry.skip}
    # Links come last, so that of two names for one file the real one is kept.
    for done, entry in enumerate(sorted(entries, key=lambda entry: (location.root / entry.path).is_symlink()), 1):
        try:
            page = _page(location, entry)
            if entry.kind == RULES:
                _add_included(batch, location, page, tree, paths)
            drafts = _read(entry, page, tree)
            # Rule files are compared topic by topic, later.
            file = entry.outside or location.inside(entry.path)
            if entry.kind != RULES and (first := first_of.setdefault(file, entry.path)) != entry.path:
                raise UnusableSource(f"it is the same as {first}")
            batch.drafts += drafts
        except (UnusableSource, BadFile) as error:
            batch.skip(entry.path, error if isinstance(error, BadFile) else str(error))
        if progress:
            progress(done, len(entries))
    warn_of_missing_statuses(location, batch.drafts, tree)
    return batch


def _add_included(batch: Batch, location: Location, rules: Page, tree: RepositoryTree, taken: set[str]) -> None:
    """Read what a rule file includes, and what that includes, unless the batch has it in its own right."""
    read, seen, pages = partial(read_rules, activation=activation_of(rules)), {rules.path, *taken}, [rules]
    for _ in range(MAX_HOPS):
        paths = dict.fromkeys(path for page in pages for path in includes_of(page, tree.files) if path not in seen)
        seen, pages = seen | set(paths), []
        for path in paths:
            is_own = is_rule_file(path)
            entry = SourceFile(path, RULES, path, read_rules if is_own else read)
            try:
                pages.append(page := _page(location, entry))
                if not is_own and looks_like_record(page):
                    raise UnusableSource(f"{rules.path} includes it, but it is a decision record: name it")
                for draft in _read(entry, page, tree):
                    draft.also = [] if is_own else [rules.path]
                    batch.drafts.append(draft)
            except (UnusableSource, BadFile) as error:
                batch.skip(path, error if isinstance(error, BadFile) else str(error))


def _page(location: Location, entry: SourceFile) -> Page:
    if entry.skip:
        raise UnusableSource(entry.skip)
    if not entry.path.isprintable() or entry.path != one_line(entry.path):
        raise UnusableSource("its name cannot be recorded: rename it")
    return page_in(entry.outside, entry.path) if entry.outside else read_page(location, entry.path)


def _read(entry: SourceFile, page: Page, tree: RepositoryTree) -> list[Draft]:
    drafts = entry.read(page) if page.body.strip() or page.front else []
    if not drafts:
        raise UnusableSource("it has no text of its own")
    for draft in drafts:
        draft.title, draft.summary = one_line(draft.title, 200), one_line(draft.summary)
        draft.mentions = tree.mentions(draft.body, page.path)
        if entry.is_named:
            draft.left_out = ""
    if entry.kind == RULES and not entry.is_named:
        mark_bulk(drafts, tree)
    if page.masked:
        why = f"{page.path}: masked {plural(page.masked, 'secret')}. The original is as it was."
        next((draft for draft in drafts if not draft.left_out), drafts[0]).warnings.append(
            Notice(NoticeKind.CAUTION, why)
        )
    return drafts
