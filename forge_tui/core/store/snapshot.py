"""The store as one operation sees it, with who is acting and when. It reads the files themselves, on demand."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from forge_tui.core.actor import Actor
from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.dates import timestamp
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE, STORE, Location, area_of, pack_of
from forge_tui.core.model.config import Config, Pin, load_config
from forge_tui.core.model.followed import Followed
from forge_tui.core.model.ids import resolve_id
from forge_tui.core.model.item import Item, Record
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.overlay import Overlay
from forge_tui.core.model.waiting import Waiting
from forge_tui.core.store.pack_overlay import Packs

if TYPE_CHECKING:
    from forge_tui.core.git.repository import Git
    from forge_tui.core.store.change import Change

R = TypeVar("R", bound=Record[Any])
_ID_LINE = re.compile(rb"""(?im)^id:[ \t]*(["']?)([\w.-]+)\1[ \t]*(?: #.*)?\r?$""")
_GLANCE = 1024
_GENERATED_NAME = re.compile(r"([A-Z]-[0-9a-z]{5})[-.]")


def _id_at_a_glance(data: bytes) -> str | None:
    found = _ID_LINE.search(data[:_GLANCE].partition(b"\n---")[0].rpartition(b"\n")[0])
    return found[2].decode() if found else None


def _id_in(path: str, data: bytes) -> str | None:
    try:
        typed = _id_at_a_glance(data) or Document.from_bytes(data, path).data.get("id")
    except BadFile:
        return None
    return one_line(typed) if isinstance(typed, str) else None


class Snapshot:
    def __init__(self, location: Location, actor: Actor, now: datetime, random_id: Callable[[], str]) -> None:
        self.location, self.now, self.random_id = location, now, random_id
        self.config: Config = load_config(location)
        self.packs = Packs(location, self.config.packs)
        self.verifier: Callable[[Item], Json | None] = lambda item: None
        """Fingerprints an item's anchors. That takes the index, which the core knows nothing of."""
        self.overlay = Overlay()
        """It is read in place of the files. Working it out takes the index, too."""
        self.is_human = actor.is_human
        self._actor = actor
        self._ids: dict[str, dict[str, str]] = {}
        self._folded_ids: dict[str, set[str]] = {}
        self._named: dict[str, set[str]] = {}
        self._issued: set[str] = set()
        self._assumed: dict[str, bytes | None] = {}
        self.seen: dict[str, bytes | None] = {}
        """Each file as it was first read, so that an editor's save in the meantime is noticed."""

    @property
    def followed(self) -> Followed:
        return self.overlay.followed

    @property
    def waiting(self) -> Waiting:
        return self.overlay.waiting

    @cached_property
    def git(self) -> "Git":
        from forge_tui.core.git.repository import Git

        return Git(self.location)

    @cached_property
    def actor(self) -> str:
        nameless = self.is_human and not self._actor.name
        return one_line(str(Actor.human(self.git.user_name()) if nameless else self._actor))

    @cached_property
    def head(self) -> str | None:
        return self.git.commit_of("HEAD")

    def verified(self, item: Item) -> Item:
        """The item, as vouched for against the code as it is now."""
        is_ours = item.status in (*IN_FORCE, "graduated") and not item.pack
        return item.with_fields(verified=self.verifier(item)) if is_ours else item

    @property
    def stamp(self) -> Json:
        return {"by": self.actor, "at": timestamp(self.now)}

    def assume(self, change: "Change") -> None:
        """From here on, read the store as it will be after a change, so that an operation can build on it."""
        for path, data in change.writes.items():
            if self._assumed.get(path, b"") != data:
                self.read_on_disk(path)
                self._assumed[path] = data
                ids = self.ids(area_of(path))
                ids.pop(path, None)
                if data is not None:
                    ids[path] = one_line(Document.from_bytes(data, path).data["id"])
                self._folded_ids.pop(area_of(path), None)

    def use_packs(self, pins: dict[str, Pin]) -> None:
        self.packs = Packs(self.location, pins)
        self.seen = {path: data for path, data in self.seen.items() if not pack_of(path)}
        self._ids.pop(KNOWLEDGE, None)
        self._folded_ids.pop(KNOWLEDGE, None)

    def read(self, path: str) -> bytes | None:
        return self._assumed[path] if path in self._assumed else self.read_before(path)

    def read_before(self, path: str) -> bytes | None:
        """As it read before this operation."""
        on_disk = self.read_on_disk(path)
        return self.overlay.files.get(path, on_disk)

    def read_on_disk(self, path: str) -> bytes | None:
        if path not in self.seen:
            self.seen[path] = self.packs.read(path)
        return self.seen[path]

    def load(self, kind: type[R], path: str) -> R:
        data = self.read(path)
        if data is None:
            raise ForgeError("not_found", f"{path} is not there any more.", "Look at the store again.")
        return kind.of(Document.from_bytes(data, path))

    def all(self, kind: type[R], *areas: str) -> Iterator[R]:
        """Every record of some areas that can be read. `check` reports the others."""
        paths = {path for area in areas for path, _ in self.location.walk(area)}
        paths.update(self.packs.stamps() if KNOWLEDGE in areas else ())
        for path in sorted(
            paths.union(path for path in (*self._assumed, *self.overlay.files) if area_of(path) in areas)
        ):
            try:
                yield self.load(kind, path)
            except ForgeError:
                continue

    def find(self, kind: type[R], ref: str, *areas: str) -> R:
        """A record by its id, an unambiguous prefix of that in any case, or its path."""
        if ref.startswith(f"{STORE}/") and area_of(ref) in areas:
            return self.load(kind, ref)
        paths: dict[str, list[str]] = defaultdict(list)
        for area in areas:
            for path, found in self.ids(area).items():
                paths[found].append(path)
        return self.load(kind, resolve_id(ref, paths, areas))

    def item(self, ref: str, areas: Collection[str] = (KNOWLEDGE, INBOX), version: str | None = None) -> Item:
        item = self.find(Item, ref, *areas)
        if version and item.version != version:
            raise ForgeError("changed", f"{item.id} has changed since you saw it.", "Look at it again, then retry.")
        return item

    def items(self, refs: Iterable[str], versions: dict[str, str] | None = None) -> list[Item]:
        found = (self.item(ref, version=(versions or {}).get(ref)) for ref in refs)
        return list({item.path: item for item in found}.values())

    def ids(self, area: str) -> dict[str, str]:
        """The id in each file of an area, broken files too. A glance is enough for most, so few are parsed."""
        if area not in self._ids:
            found = (
                (path, self._id_on_disk(path, entry.is_file(follow_symlinks=False)))
                for path, entry in self.location.walk(area)
            )
            self._ids[area] = {path: record_id for path, record_id in found if record_id}
            for path in self.packs.stamps() if area == KNOWLEDGE else ():
                self._ids[area][path] = f"{pack_of(path)}:{path.rpartition('/')[2].removesuffix('.md')}"
            for path, data in self.overlay.files.items():
                if data is None:
                    self._ids[area].pop(path, None)
                elif area_of(path) == area and (record_id := _id_in(path, data)):
                    self._ids[area][path] = record_id
        return self._ids[area]

    def _id_on_disk(self, path: str, is_regular: bool) -> str | None:
        if not is_regular:
            return None
        try:
            with open(f"{self.location.root}/{path}", "rb", buffering=0) as stream:
                head = stream.read(_GLANCE)
            return _id_at_a_glance(head) or _id_in(path, self.location.read_stored(path) or b"")
        except (OSError, BadFile):
            return None

    def is_taken(self, item_id: str, areas: Collection[str] = ITEM_AREAS) -> bool:
        return any(item_id.casefold() in self._folded(area) for area in areas)

    def _folded(self, area: str) -> set[str]:
        if area not in self._folded_ids:
            self._folded_ids[area] = {taken.casefold() for taken in self.ids(area).values()}
        return self._folded_ids[area]

    def new_id(self, letter: str, areas: Collection[str] = ITEM_AREAS) -> str:
        while True:
            new = f"{letter}-{self.random_id()}"
            if new not in self._issued and not any(self._may_be_taken(new, area) for area in areas):
                self._issued.add(new)
                return new

    def _may_be_taken(self, new: str, area: str) -> bool:
        """A file that is named after a generated id has that id, so only the others are opened."""
        if area in self._ids:
            return self.is_taken(new, (area,))
        if area not in self._named:
            files = [path for path, _ in self.location.walk(area)]
            names = {path: _GENERATED_NAME.match(path.rpartition("/")[2]) for path in (*files, *self.overlay.files)}
            ids = [name[1] if name else self._id_of(path) for path, name in names.items() if area_of(path) == area]
            self._named[area] = {found.casefold() for found in ids if found}
        return new.casefold() in self._named[area]

    def _id_of(self, path: str) -> str | None:
        if path in self.overlay.files:
            return _id_in(path, self.overlay.files[path] or b"")
        file = self.location.root / path
        return self._id_on_disk(path, file.is_file() and not file.is_symlink())

    def revised(self, item: Item, op: str, why: str = "", /, **fields: Any) -> Item:
        """The item with some fields set, and that step added to its history."""
        step = {"at": timestamp(self.now), "by": self.actor, "op": op, "status": fields.get("status", item.status)}
        history = [*(item.doc.data.get("revisions") or []), step | ({"why": one_line(why)} if why.strip() else {})]
        return item.with_fields(**fields, revisions=history)
