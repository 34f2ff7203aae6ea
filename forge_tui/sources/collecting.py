"""The first half of an import: reading the sources. It may ask a model, so it runs before the write lock is taken."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.layout import ITEM_AREAS
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import STATUSES, Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.store.guard import for_people_only
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.code_links.linker import Linker
from forge_tui.index.store_files import WorktreeFiles
from forge_tui.sources.batch_reader import Batch, Progress
from forge_tui.sources.compiling.commit_lessons import history_passages, uncited
from forge_tui.sources.compiling.gathering import (
    add_memory_note,
    add_transcript,
    choose,
    cut_long_documents,
    transcripts_at,
)
from forge_tui.sources.compiling.memory_notes import notes_at
from forge_tui.sources.compiling.passages import LIMIT
from forge_tui.sources.offer import Offer
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.scoping import give_scope

if TYPE_CHECKING:
    from forge_tui.language_model.model_client import LanguageModel


class Request(NamedTuple):
    paths: Sequence[str]
    accept: bool
    git: bool
    since: str | None
    limit: int | None
    whole: bool
    sources: Sequence[str] | None = None
    """Keys of the offer. None stands for those that are ticked by default."""


def require_status(typed: str | None) -> Status | None:
    status = next((status for status in STATUSES if status == typed), None)
    if typed and not status:
        raise ForgeError("invalid", f'"{typed}" is not a status.', did_you_mean(typed, STATUSES))
    return status


def collect(
    store: Snapshot,
    request: Request,
    model: "Callable[[], LanguageModel | None]",
    progress: Progress | None,
) -> Batch:
    if request.accept and not store.is_human:
        raise for_people_only("accept an import")
    if request.since and not request.git:
        raise ForgeError("usage", "--since is about history.", "Add --git.")
    if request.git and request.sources:
        raise ForgeError("usage", "--git reads only history.", "Leave it out, and name source:lessons too.")
    files = store.git.files()
    tree = RepositoryTree(files)
    batch = _history(store, request, tree) if request.git else _files(store, request, files, tree, progress)
    code = Linker(store.location, WorktreeFiles(store.location)).code(progress).with_files(files)
    for draft in batch.drafts:
        give_scope(code, draft)
    choose(store, batch, tree, request.limit or LIMIT, model)
    return batch


def _history(store: Snapshot, request: Request, tree: RepositoryTree) -> Batch:
    if outside := next((path for path in request.paths if store.location.inside(path) is None), None):
        raise ForgeError("outside", f"{outside} is outside the repository.", "With --git, a path narrows the history.")
    passages, warnings = history_passages(store.git, tree, request.paths, request.since)
    if all(passage.is_hunch for passage in passages):
        why = "No commit here is a revert, or a fix whose message states what went wrong and why."
        warnings.append(Notice(NoticeKind.NOT_FOUND, why))
    return Batch(passages=uncited(passages, store.all(Item, *ITEM_AREAS)), warnings=warnings)


def _files(
    store: Snapshot, request: Request, files: list[str], tree: RepositoryTree, progress: Progress | None
) -> Batch:
    transcripts = {path: transcripts_at(store.location, path) for path in request.paths}
    notes = {path: notes_at(store.location, path) for path, found in transcripts.items() if not found}
    named = [path for path, found in notes.items() if not found]
    batch = Offer(store.location, store.git, files, tree, store).read(named, request.sources, progress)
    if not request.whole:
        cut_long_documents(store, batch)
    for file in dict.fromkeys(file for found in transcripts.values() for file in found):
        add_transcript(batch, store.location, file, tree)
    for file in dict.fromkeys(file for found in notes.values() for file in found):
        add_memory_note(batch, store.location, file)
    return batch
