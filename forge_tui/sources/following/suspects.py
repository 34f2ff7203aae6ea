"""Which committed documents differ from what the store has of them, by their hashes alone."""

import os
import posixpath
from typing import NamedTuple

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.text import digest
from forge_tui.core.git.ancestry import default_branch, fork_point
from forge_tui.core.git.history import literal, log, renames
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import KNOWLEDGE, Location, area_of
from forge_tui.core.model.config import load_config
from forge_tui.core.model.followed import NOTHING_BEHIND, Followed, is_followed
from forge_tui.index.code_links.file_kinds import is_document
from forge_tui.index.memo import Memo
from forge_tui.sources.following.follower import Origin
from forge_tui.sources.side_files import possible_side_files
from forge_tui.upkeep.reasons import source_hash

_RENAMING_COMMITS = 200
_PATHS_A_CALL = 400


class Suspects(NamedTuple):
    blobs: dict[str, str]
    """Every file at HEAD."""
    changed: set[str]
    """Sources of accepted items."""
    unknown: set[str]
    """What lies in a followed folder, or where a lost source may have gone, and is no item's source."""
    lost: set[str]
    """Sources that were committed once, and are not there now."""
    unreviewed: set[str]
    """Of the changed and the unknown ones, those that the default branch does not have so."""
    folders: list[str]
    """The followed ones, also where they have moved to."""


def followed_now(
    location: Location, memo: Memo, origins: dict[str, tuple[Origin, str]], folders: list[str]
) -> Followed:
    git = Git(location)
    if not (head := git.commit_of("HEAD")):
        return NOTHING_BEHIND
    suspects = _suspects(git, memo, head, origins, folders)
    looked_at = {path: _version(path, suspects.blobs) for path in sorted(suspects.changed | suspects.unknown)}
    if not looked_at and not suspects.lost:
        return NOTHING_BEHIND
    state = (looked_at, sorted(suspects.lost), sorted(suspects.unreviewed), folders, sorted(origins.items()))
    config = load_config(location)
    key = digest(repr((state, config.import_statuses, config.import_headings)))
    if known := memo.get("documents", key):
        return Followed(*known)
    from forge_tui.sources.following.catching_up import as_committed

    followed = as_committed(git, memo, suspects)
    memo.put("documents", {key: tuple(followed)}, alone=True)
    return followed


def _suspects(git: Git, memo: Memo, head: str, origins: dict[str, tuple[Origin, str]], folders: list[str]) -> Suspects:
    blobs, root = git.blobs_at(head), git.location.root
    accepted = [origin for path, (origin, _) in origins.items() if area_of(path) == KNOWLEDGE]
    files = (path for origin in accepted for path in (origin.path, origin.side_file))
    hashes = _hashes(git, memo, {path: blobs[path] for path in files if path in blobs})

    def differs(path: str, seen: str) -> bool:
        # An import may have been made from an edit that is not committed yet, and is then ahead.
        return path in hashes and hashes[path] != seen and source_hash(git.location, path) != seen

    changed = {
        origin.path
        for origin in accepted
        if origin.path in hashes
        if origin.is_gone or origin.is_unreviewed
        or differs(origin.path, origin.hash) or differs(origin.side_file, origin.side_hash)
    }  # fmt: skip
    absent = {o.path for o in accepted if o.path not in blobs and not o.is_gone and not os.path.lexists(root / o.path)}
    lost = _once_committed(git, absent)
    arrivals = _arrivals(git, lost, blobs)
    is_emptied = {folder: not any(is_followed(path, [folder]) for path in blobs) for folder in folders if arrivals}
    moved = {posixpath.dirname(new) for old, new in arrivals if is_emptied.get(posixpath.dirname(old))}
    folders = [*folders, *sorted(moved - {""})]
    sources = {origin.path for origin, _ in origins.values()}
    unknown = {path for path in blobs if is_document(path) and is_followed(path, folders)} | {
        new for _, new in arrivals
    }
    barren = memo.many("barren", (f"{path} {blobs[path]}" for path in unknown - sources))
    unknown = {path for path in unknown - sources if f"{path} {blobs[path]}" not in barren}
    return Suspects(blobs, changed, unknown, lost, _unreviewed(git, blobs, changed | unknown), folders)


def _hashes(git: Git, memo: Memo, blobs: dict[str, str]) -> dict[str, str]:
    """As an import would record them."""
    known = memo.many("hashes", blobs.values())
    new = [blob for blob in set(blobs.values()) if blob not in known]
    read = dict(zip(new, map(_hash_of, git.blobs(new)), strict=True)) if new else {}
    memo.put("hashes", read)
    known |= read
    return {path: known[blob] for path, blob in blobs.items()}


def _hash_of(data: bytes) -> str:
    try:
        return digest(foreign_text(data, ""))
    except BadFile:
        return ""


def _once_committed(git: Git, paths: set[str]) -> set[str]:
    """The others are transcripts, commits and files from elsewhere, which were never here to follow."""
    inside = sorted(path for path in paths if git.location.inside(path) and not path.startswith("commit "))
    batches = (inside[start : start + _PATHS_A_CALL] for start in range(0, len(inside), _PATHS_A_CALL))
    commits = (commit for batch in batches for commit in log(git, paths=[*map(literal, batch)], changes="files"))
    return {path for commit in commits for path in commit.files} & paths


def _arrivals(git: Git, lost: set[str], blobs: dict[str, str]) -> set[tuple[str, str]]:
    """Where each lost document may be now. Their texts decide later."""
    if not lost:
        return set()
    places = {path: path for path in lost}
    for old, new in renames(git, _RENAMING_COMMITS):
        places = (
            {path: new if now == old else now for path, now in places.items()} if old in places.values() else places
        )
    by_name = {posixpath.basename(path): path for path in lost}
    folders = {posixpath.dirname(path): path for path in lost}
    found = {(old, new) for old, new in places.items() if new in blobs}
    for path in filter(is_document, blobs):
        if origin := by_name.get(posixpath.basename(path)) or folders.get(posixpath.dirname(path)):
            found.add((origin, path))
    return found


def _unreviewed(git: Git, blobs: dict[str, str], paths: set[str]) -> set[str]:
    main = default_branch(git) if paths else None
    if not main:
        return set()
    reviewed = git.blobs_at(main), git.blobs_at(fork_point(git, main))
    return {path for path in paths if all(_version(path, blobs) != _version(path, theirs) for theirs in reviewed)}


def _version(path: str, blobs: dict[str, str]) -> list[str]:
    """The blobs of a document and of its side file."""
    return [blobs[file] for file in (path, *possible_side_files(path)) if file in blobs]
