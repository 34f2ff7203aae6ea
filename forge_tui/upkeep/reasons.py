"""Why one item is due. This much is quick enough for every hit of a recall: only an edited document takes Git."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.text import digest, one_line
from forge_tui.core.layout import KNOWLEDGE, Location, read_limited
from forge_tui.core.model.config import load_config
from forge_tui.core.model.lifecycle import GONE, IN_FORCE, SOURCE, URGENCY, has_expired
from forge_tui.core.model.source_groups import follows_its_source
from forge_tui.core.model.views.item_views import ItemView, StaleReason
from forge_tui.core.model.views.record_views import NoteView
from forge_tui.index.anchors import covers, included
from forge_tui.index.fingerprints import ALGORITHM, Fingerprints
from forge_tui.upkeep.gone_code import SEEN_GONE, by_gone_code

if TYPE_CHECKING:
    from forge_tui.core.model.views.upkeep_views import DueItem
    from forge_tui.index.catalog import Catalog

FILE_SET = "files"
"""What the fingerprint of a folder or a glob starts with."""
_LATEST_REFUTATIONS = 3
_LOCK_FILE = re.compile(r"(?:[.-]lock(?:b|file|\.json|\.yaml)?|(?:^|/)(?:go(?:\.work)?\.sum|npm-shrinkwrap\.json))$")
_MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|Cargo\.toml|go\.mod|pom\.xml|Gemfile|mix\.exs"
    r"|composer\.json|build\.gradle(?:\.kts)?|[^/]+\.csproj|requirements[^/]*(?:/[^/]+)?\.(?:txt|in)|CHANGE(?:LOG|S)(?:\.\w+)?)$"
)


def moves_of(item: DueItem) -> dict[str, str]:
    """Where each anchor that has moved is now."""
    return {entry["anchor"]: entry["to"] for entry in item["reasons"] if entry["kind"] == "moved"}


def urgency(entry: StaleReason) -> int:
    return URGENCY.index(entry["kind"])


def recorded_anchors(view: ItemView) -> dict[str, str]:
    """The fingerprints that still count: of this algorithm, and of anchors that the item still has."""
    verified, anchors = view["verified"], view["related_files"]
    if not verified or verified["algorithm"] != ALGORITHM:
        return {}
    kept = {}
    for key, value in verified["anchors"].items():
        path, _, symbol = key.partition("::")
        is_anchored = key in (SOURCE, *anchors) or any(covers(anchor, path) for anchor in anchors)
        if symbol:
            is_anchored = symbol in view["symbols"] and (is_anchored or not anchors)
        if is_anchored and key != SEEN_GONE:
            kept[key] = value
    return kept


def reasons_for(
    catalog: Catalog, prints: Fingerprints, view: ItemView, today: str, quotes: bool = True
) -> list[StaleReason]:
    """Without `quotes`, no words that nobody has reviewed are repeated."""
    refuted = _by_refutation(catalog, view, quotes)
    if view["status"] == "graduated" and view["role"] != "runbook":  # A test watches its code now.
        return [*refuted, *_by_artefact(prints.location, view)]
    if view["from_pack"]:  # Its anchors say where it applies, and need not exist here.
        return [*refuted, *_by_state(view, today)]
    found = [
        *_by_state(view, today),
        *_by_code(prints, view),
        *by_gone_code(prints.verdicts, view),
        *_by_dependency(catalog, view),
        *refuted,
        *_by_artefact(prints.location, view),
        *_by_source(prints, view),
    ]
    return sorted(found, key=urgency)


def _by_state(view: ItemView, today: str) -> Iterator[StaleReason]:
    if view["confirmation"] == "voided":
        yield StaleReason(kind="unconfirmed", detail="its wording or anchors changed after it was confirmed")
    elif view["confirmation"] == "unconfirmed":
        yield StaleReason(kind="unconfirmed", detail="nobody has confirmed it yet")
    if view["status"] == "needs-review":
        # A record that is partly replaced links to what replaces it.
        see = f": see {', '.join(view['links'][:3])}" if view["source"] and view["links"] else ""
        yield StaleReason(kind="flagged", detail=f"it is marked as needing review{see}")
    if has_expired(view["expires_at"], today):
        yield StaleReason(kind="expired", detail=f"it expired on {view['expires_at']}")
    if view["review_at"] and view["review_at"] <= today:
        yield StaleReason(kind="date", detail=f"its review was set for {view['review_at']}")


def _by_code(prints: Fingerprints, view: ItemView) -> Iterator[StaleReason]:
    gone = [
        anchor
        for anchor in included(view["related_files"])
        if not prints.is_many(anchor) and not prints.named_by(anchor) and not prints.is_left_out(anchor)
    ]
    yield from (StaleReason(kind="missing", detail=f"{anchor} is gone", anchor=anchor) for anchor in gone)
    anchors = recorded_anchors(view)
    for key, recorded in anchors.items():
        path, _, symbol = key.partition("::")
        if key == SOURCE or recorded.startswith(FILE_SET) or {path, path.rpartition(".")[0]}.intersection(gone):
            continue
        now, name = prints.of(path, symbol), f"{symbol} in {path}" if symbol else path
        if not now and prints.is_left_out(path):
            continue
        if not now:
            yield StaleReason(kind="missing", detail=f"{name} is gone", anchor=key)
        elif now != recorded and not _is_noise(prints, key, anchors):
            yield StaleReason(kind="changed", detail=f"{name} has changed", anchor=key)


def _is_noise(prints: Fingerprints, changed: str, anchors: dict[str, str]) -> bool:
    """A file that changes all the time counts only if the item is about nothing else, and a lock file never."""

    def is_busy(key: str) -> bool:
        return bool(_LOCK_FILE.search(key) or _MANIFEST.search(key)) or key in prints.verdicts.busy_files

    if _LOCK_FILE.search(changed):
        return True
    return is_busy(changed) and not all(is_busy(key) for key in anchors if key != SOURCE)


def refutations(catalog: Catalog, item_id: str) -> list[NoteView]:
    return [catalog.record(number, NoteView) for _, number in catalog.keyed("refuted", [item_id.casefold()])]


def _by_refutation(catalog: Catalog, view: ItemView, quotes: bool) -> Iterator[StaleReason]:
    standing = [note for note in refutations(catalog, view["id"]) if note["steps"] >= view["steps_taken"]]
    if standing and not quotes:
        yield StaleReason(kind="refuted", detail="it was reported as refuted, which nobody has reviewed yet")
    for note in standing[-_LATEST_REFUTATIONS:] if quotes else ():
        yield StaleReason(kind="refuted", detail=f"{note['by']} refuted it: {one_line(note['body'], 200)}")


def _by_artefact(location: Location, view: ItemView) -> Iterator[StaleReason]:
    if artefact := view["graduated_to"]:
        path, _, name = artefact.partition("::")
        file = location.inside(path.partition(":")[0])
        try:
            word = name.rpartition("::")[2].encode()
            is_there = file and (word in read_limited(file, path) if word else file.exists())
        except BadFile:
            is_there = False
        if not is_there:
            yield StaleReason(
                kind="missing",
                detail=f"{artefact}, which it graduated to, is gone",
                anchor=artefact,
                field="graduated_to",
            )


def _by_dependency(catalog: Catalog, view: ItemView) -> Iterator[StaleReason]:
    for other in view["depends_on"]:
        rows = catalog.rows_with_id(other, KNOWLEDGE)
        if not any(row.status in (*IN_FORCE, "graduated") for row in rows):
            yield StaleReason(
                kind="dependency",
                detail=f"it depends on {other}, which is {rows[0].status if rows else 'not in the store'}",
            )


def source_hash(location: Location, path: str) -> str:
    file = location.inside(path)
    try:
        return digest(foreign_text(read_limited(file, path), path)) if file else GONE
    except BadFile:
        return GONE


def _by_source(prints: Fingerprints, view: ItemView) -> Iterator[StaleReason]:
    if view["source_gone"]:
        what = f"{view['source']} no longer has this topic" if view["source_part"] else f"{view['source']} is gone"
        yield StaleReason(kind="source", detail=what)
    # One topic of a rule file is left alone: the hash is the whole file's.
    elif view["source"] and view["source_hash"] and not view["source_part"]:
        seen = view["source_hash"], recorded_anchors(view).get(SOURCE)
        is_edited = source_hash(prints.location, view["source"]) not in (GONE, *seen)
        if is_edited and _hash_as_followed(prints.location, view, view["source"]) not in seen:
            yield StaleReason(kind="source", detail=f"{view['source']} has changed since it was imported")


def _hash_as_followed(location: Location, view: ItemView, path: str) -> str:
    """A followed document counts as it is committed. Empty for any other."""
    if not follows_its_source(view, load_config(location)):
        return ""
    from forge_tui.core.git.repository import Git

    with suppress(ForgeError, KeyError):
        return digest(foreign_text(Git(location).files_at("HEAD", path)[path], path))
    return ""
