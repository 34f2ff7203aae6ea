"""Telling a bundle from any other folder, and giving its concepts their ids here."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.text import slug
from forge_tui.core.layout import ITEM_AREAS, Location
from forge_tui.core.model.lifecycle import ID_LISTS
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.draft import CONCEPTS, Draft, SourceFile
from forge_tui.sources.ledger import Ledger
from forge_tui.sources.okf.concepts import read_concept
from forge_tui.sources.okf.vocabulary import OURS, RESERVED, listed, table
from forge_tui.sources.page import UnusableSource, page_in

_SAMPLE = 20
_MAX_OUTSIDE = 20_000


def concept_entry(path: str, bundle: str, outside: Path | None = None) -> SourceFile:
    skip = "it is a bundle's index or log" if path.rpartition("/")[2].lower() in RESERVED else ""
    return SourceFile(path, CONCEPTS, bundle, read_concept, skip, outside)


def bundle_outside(location: Location, given: str) -> list[SourceFile]:
    """The concepts of a bundle that is not in the repository. They are known by its folder's name, not its path."""
    folder = (location.root / given).resolve()
    if folder.is_relative_to(location.root) or not folder.is_dir():
        return []
    declared = declares_bundle(folder / "index.md")
    found = list(islice(_pages_under(folder), _MAX_OUTSIDE + 1))
    if not declared and not reads_as_bundle(found):
        return []
    if len(found) > _MAX_OUTSIDE:
        raise ForgeError("too_large", f"{given} has over {_MAX_OUTSIDE} pages.", "Name one of its folders.")
    return [concept_entry(f"okf:{file.relative_to(folder.parent).as_posix()}", folder.name, file) for file in found]


def _pages_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in islice(os.walk(folder), _MAX_OUTSIDE):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if name.lower().endswith(".md"))
        yield from (file for file in files if not file.is_symlink())


def declares_bundle(index: Path | None) -> bool:
    return _has_key(index, "okfversion")


def reads_as_bundle(files: Sequence[Path | None]) -> bool:
    """The version is optional, so a folder is also a bundle if most of its pages have a `type`."""
    pages = [file for file in files if file and file.name.lower() not in (*RESERVED, "readme.md")]
    sample = pages[:: max(1, len(pages) // _SAMPLE)]
    return sum(_has_key(file, "type") for file in sample) * 2 > len(sample)


def _has_key(file: Path | None, key: str) -> bool:
    try:
        return bool(file and file.suffix.lower() == ".md" and page_in(file, file.name).field(key))
    except (UnusableSource, BadFile):
        return False


def assign_ids(store: Snapshot, ledger: Ledger, drafts: Sequence[Draft]) -> dict[str, str]:
    """Keep each exported id that is free, and point links at the ids here. Gives the files that are our own items."""
    concepts = [draft for draft in drafts if draft.kind == CONCEPTS]
    here, own, used = dict[str, str](), dict[str, str](), set[str]()
    for draft in concepts:
        theirs = draft.id
        earlier = ledger.accepted.get(draft.key) or ledger.pending.get(draft.key)
        if earlier or ledger.rejected[draft.key]:
            draft.id = earlier.id if earlier else ""
        elif theirs and store.is_taken(theirs) and _is_same(store, draft):
            own[draft.page.path] = theirs
        elif store.is_taken(theirs) or theirs.casefold() in used or slug(theirs) != theirs.lower().replace("_", "-"):
            draft.id = ""
        draft.id = draft.id or store.new_id(ROLES[draft.role].letter)
        here.setdefault(theirs.casefold(), draft.id)
        used.add(draft.id.casefold())
    for draft, key in ((draft, key) for draft in concepts for key in ID_LISTS if draft.fields.get(key)):
        named = (str(name).casefold() for name in listed(draft.fields[key]))
        draft.fields[key] = [here[name] for name in named if name in here] or None
    return own


def _is_same(store: Snapshot, draft: Draft) -> bool:
    try:
        item = store.item(draft.id, ITEM_AREAS)
    except ForgeError:
        return False
    is_ours = table(draft.page.front.get(OURS)).get("project") == store.config.project
    return item.role == draft.role and (is_ours or item.meta.summary == draft.summary)
