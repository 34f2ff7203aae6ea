"""From what was named to the passages that are worth offering. Nothing here needs the write lock."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, plural, printable
from forge_tui.core.layout import STORE, Location
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.batch_reader import Batch
from forge_tui.sources.compiling.conversation_lessons import transcript_passages
from forge_tui.sources.compiling.filing import Compiled
from forge_tui.sources.compiling.long_documents import document_passages, is_long
from forge_tui.sources.compiling.memory_notes import note_passages
from forge_tui.sources.compiling.passages import capped, distinct, left_out_warning
from forge_tui.sources.compiling.polishing import Polisher
from forge_tui.sources.compiling.transcripts import Scrubber, read_transcript
from forge_tui.sources.draft import DOCUMENTS
from forge_tui.sources.ledger import Ledger
from forge_tui.sources.page import DOCUMENT_SUFFIXES, UnusableSource, page_in
from forge_tui.sources.repository_tree import RepositoryTree

if TYPE_CHECKING:
    from forge_tui.language_model.model_client import LanguageModel

_SUFFIXES = (".jsonl", ".ndjson")


def transcripts_at(location: Location, given: str) -> list[Path]:
    """The transcript that a path names, or those of a folder that has no documents, the newest first."""
    place = location.root / given
    if given.lower().endswith(_SUFFIXES) and not os.path.isdir(place):
        if not os.path.lexists(place):
            raise ForgeError("not_found", f"{given} does not exist.", "Check the path.")
        return [place]
    with suppress(OSError):
        files = list(place.iterdir())
        if not any(file.name.lower().endswith(DOCUMENT_SUFFIXES) for file in files) and location.inside(given) is None:
            found = (file for file in files if file.name.lower().endswith(_SUFFIXES))
            return sorted(found, key=lambda file: (-file.lstat().st_mtime, file.name))
    return []


def add_transcript(batch: Batch, location: Location, file: Path, tree: RepositoryTree) -> None:
    path = location.relative(str(file), location.root)
    is_ours = location.inside(path) is not None and not path.startswith(f"{STORE}/")
    name = one_line(printable(mask_secrets(path if is_ours else f"transcript {file.name}")))
    try:
        if not is_ours and Path(os.path.normpath(file)).is_relative_to(location.root):
            raise UnusableSource("it is a link that leads out of the repository, or is not part of the worktree")
        transcript = read_transcript(file)
    except UnusableSource as error:
        return batch.skip(name, str(error))
    scrub = Scrubber(
        [*transcript.folders[:1], str(location.root)], [*transcript.folders[:20], file.resolve().as_posix()]
    )
    batch.passages += transcript_passages(name, transcript, scrub, tree)
    batch.quiet[name] = "it states no new cause, decision, rule or procedure"
    if broken := transcript.broken:
        why = f"{name}: passed over {plural(len(broken), 'line')} of broken JSON, from line {broken[0]}."
        batch.warnings.append(Notice(NoticeKind.UNREADABLE, why))
    return None


def add_memory_note(batch: Batch, location: Location, file: Path) -> None:
    name = one_line(printable(mask_secrets(f"memory {file.name}")))
    try:
        batch.passages += note_passages(page_in(file, name), Scrubber([str(location.root)], [file.as_posix()]))
        batch.quiet[name] = "it holds nothing new of its own"
    except UnusableSource as error:
        batch.skip(name, str(error))
    except BadFile as error:
        batch.skip(name, error.problem.why)


def cut_long_documents(store: Snapshot, batch: Batch) -> None:
    long = [draft for draft in batch.drafts if draft.kind == DOCUMENTS and is_long(draft.page)]
    ledger = Ledger(store) if long else None
    for draft in long:
        if ledger and not ledger.knows(draft):  # What came in whole stays one item.
            batch.drafts.remove(draft)
            batch.warnings += draft.warnings
            for passage in document_passages(draft):
                passage.scope, passage.origin = draft.scope, "document"
                batch.passages.append(passage)


def choose(
    store: Snapshot, batch: Batch, tree: RepositoryTree, limit: int, model: "Callable[[], LanguageModel | None]"
) -> None:
    """Keep the best passages that no import has brought yet, and have a model word them if there is one."""
    offered, rest = capped(distinct(batch.passages), limit)
    batch.warnings += left_out_warning(rest, limit)
    batch.quiet |= {passage.source: "it is past the limit" for passage in rest if passage.origin != "commit"}
    batch.passages = offered
    compiled = Compiled(store) if offered else None
    fresh = [passage for passage in offered if compiled and not compiled.holding(passage)]
    try:
        if fresh and (asked := model()):
            polisher = Polisher(asked, store.location.state_dir)
            batch.passages = [passage for passage in offered if passage not in fresh] + polisher.polish(fresh)
            batch.warnings += polisher.warnings
            for passage in (passage for passage in polisher.declined if not passage.is_hunch):
                batch.skip(passage.pointer, "the model found nothing lasting in it, and `--no-model` offers it anyway")
    except ForgeError as error:
        batch.warnings.append(Notice(NoticeKind.FALLBACK, f"{error.message} No model was used. {error.fix}"))
    batch.passages = [passage for passage in batch.passages if not (passage.is_hunch and passage in fresh)]
    for passage in batch.passages:
        passage.mentions = list(dict.fromkeys([*passage.mentions, *tree.mentions(passage.text, passage.source)]))
        if passage.scope == "project":
            passage.scope = tree.scope([*passage.anchors, *passage.mentions])
