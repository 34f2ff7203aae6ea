"""Knowing that no followed document has changed. Every read passes here, so it runs Git only if one may have."""

import marshal
import threading
import time
from typing import NamedTuple

from forge_tui import __version__
from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.layout import ITEM_AREAS, LOG, Location, area_of, pack_of
from forge_tui.core.model.config import Config
from forge_tui.core.model.followed import NOTHING_BEHIND, Followed
from forge_tui.core.store.steps_beside import read_with_steps
from forge_tui.index.memo import Memo
from forge_tui.index.store_files import Stamp, checksum_of, is_settled

FILE_NAME = f"followed-{__version__}-6.sqlite"
_Reading = tuple[tuple[object, ...], str]
"""An `Origin`, and a checksum of its file."""


class Origin(NamedTuple):
    """What a file of the store says of its source. A tombstone has an empty one."""

    path: str = ""
    hash: str = ""
    is_gone: bool = False
    is_unreviewed: bool = False
    side_file: str = ""
    side_hash: str = ""


class Follower:
    def __init__(self, location: Location) -> None:
        self.location, self.memo = location, Memo(location.state_dir / FILE_NAME)
        self._last: tuple[str, Followed] = ("", NOTHING_BEHIND)

    def __call__(self, listing: dict[str, Stamp], config: Config) -> Followed:
        """`listing` has the store's files as they are on disk."""
        if config.import_follow is None:
            return NOTHING_BEHIND
        settings = config.import_follow, config.import_statuses, config.import_headings
        key = checksum_of(marshal.dumps((listing, self.location.refs_mark(), settings), 2))
        with _ONE_AT_A_TIME:
            if key != self._last[0]:
                known = self.memo.get("reads", key)
                followed = Followed(*known) if known else self._looked_again(key, listing, config.import_follow)
                self._last = key if known else "", followed
            return self._last[1]

    def _looked_again(self, key: str, listing: dict[str, Stamp], folders: list[str]) -> Followed:
        now = time.time_ns()
        origins = self._origins(listing, now)
        followed = NOTHING_BEHIND
        if folders or any(origin.path for origin, _ in origins.values()):
            from forge_tui.sources.following.suspects import followed_now

            try:
                followed = followed_now(self.location, self.memo, origins, folders)
            except (ForgeError, OSError) as error:  # Git may be broken or missing, and a read still answers.
                return Followed({}, [], f"Followed documents were not looked at. {error}")
        if all(is_settled(stamp, now) for stamp in listing.values()):
            self.memo.put("reads", {key: tuple(followed)}, alone=True)
        return followed

    def _origins(self, listing: dict[str, Stamp], now: int) -> dict[str, tuple[Origin, str]]:
        """With a checksum of each file that has one. Only the files that have changed are read."""
        known, found = self.memo.get("origins", "") or {}, {}
        for path, stamp in listing.items():
            if area_of(path) in (*ITEM_AREAS, LOG) and not pack_of(path):
                seen_at, read = known.get(path, (None, None))
                if seen_at != stamp:
                    seen_at, read = stamp if is_settled(stamp, now) else None, self._read(path, read)
                found[path] = seen_at, read
        if found != known:
            self.memo.put("origins", {"": found})
        return {path: (Origin(*read[0]), read[1]) for path, (_, read) in found.items() if read}

    def _read(self, path: str, before: _Reading | None) -> _Reading | None:
        try:
            data = read_with_steps(self.location, path) or b""
            if area_of(path) == LOG:
                return (tuple(Origin()), checksum_of(data)) if b"tombstone" in data else None
            if b"source" not in data.lower():
                return None
            if before and before[1] == checksum_of(data):  # Parsing is slow to start, and a recall passes here.
                return before
            from forge_tui.core.format.document import Document
            from forge_tui.core.model.item import Item

            source = Item.of(Document.from_bytes(data, path)).meta.source
        except BadFile:
            return None
        if not source:
            return None
        side = source.side_file or "", source.side_hash or ""
        return tuple(Origin(source.path, source.hash or "", source.gone, source.unreviewed, *side)), checksum_of(data)


_ONE_AT_A_TIME = threading.RLock()
