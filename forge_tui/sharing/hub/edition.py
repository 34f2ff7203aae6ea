"""What one commit of a project gives the hub: its eligible items, and what finds them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import digest
from forge_tui.core.layout import CONFLICTS, KNOWLEDGE, area_of
from forge_tui.core.model.lifecycle import ID_LISTS, has_expired
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.indexing import Indexed, entry_of, item_entry_of
from forge_tui.index.store_files import CommittedFiles
from forge_tui.sharing.hub.hub_ids import hub_id
from forge_tui.sharing.outgoing import unreadable

_LONGEST_KEY = 600
"""In characters. A B-tree holds 2,700 bytes."""


class Mirrored(NamedTuple):
    path: str
    document: str
    entry: Indexed[ItemView]


class Edition(NamedTuple):
    items: list[Mirrored]
    conflicts: dict[str, list[str]]
    """The open ones, by the folded id of each side."""
    private: int
    warnings: list[Notice]

    @property
    def digest(self) -> str:
        return digest("\0".join([str(self.conflicts), *(f"{item.path}\0{item.document}" for item in self.items)]))

    def item_rows(self) -> Iterator[tuple[Any, ...]]:
        for number, (path, document, entry) in enumerate(self.items):
            yield number, entry.view["id"].casefold(), path, f" {entry.head} | {entry.body} ", document

    def key_rows(self, project: str) -> Iterator[tuple[Any, ...]]:
        for number, item in enumerate(self.items):
            for conflict in self.conflicts.get(item.entry.view["id"].casefold(), ()):
                yield "conflict", hub_id(project, item.entry.view["id"]).casefold(), conflict, number
            for kind, key, written in dict.fromkeys(item.entry.keys):
                if len(key) <= _LONGEST_KEY:
                    yield kind, key, written, number

    def term_rows(self) -> Iterator[tuple[Any, ...]]:
        postings: dict[str, list[tuple[bool, int, int]]] = defaultdict(list)
        for number, item in enumerate(self.items):
            head = set(item.entry.head.split())
            for term, count in item.entry.profile.counts.items() if item.entry.profile else ():
                weight = round(1000 * count / (count + 4))  # Each further use of a term adds less.
                postings[term].append((term not in head, number, weight))
        for term, found in postings.items():
            if len(term) <= _LONGEST_KEY:
                in_body, numbers, weights = zip(*sorted(found), strict=True)
                yield term, len(found), in_body.count(False), numbers, weights


def edition_of(files: CommittedFiles, today: str) -> Edition:
    if not files.files:
        raise ForgeError(
            "no_store", f"Commit {files.commit[:7]} has no store.", "Commit .forge/, or name another --ref."
        )
    items, private, warnings = list[Mirrored](), list[str](), list[Notice]()
    for path in sorted(path for path in files.listing() if area_of(path) == KNOWLEDGE):
        data = files.read(path) or b""
        try:
            entry, document = item_entry_of(path, data), plain_text(data, path)
        except BadFile as error:
            warnings.append(unreadable(error))
            continue
        if entry.view["private"]:
            private.append(entry.view["id"].casefold())
        elif entry.view["withheld"] or has_expired(entry.view["expires_at"], today):
            continue
        elif mask_secrets(document) != document:
            why = f"Left out, as it holds a secret: {path}. `forge-memory check` names the line."
            warnings.append(Notice(NoticeKind.LEFT_OUT, why))
        else:
            items.append(Mirrored(path, document, entry))
    return Edition([_unlinked(item, set(private)) for item in items], _open_conflicts(files), len(private), warnings)


def _unlinked(item: Mirrored, private: set[str]) -> Mirrored:
    links = {key: item.entry.view[key] for key in ID_LISTS}
    kept = {key: [name for name in names if name.casefold() not in private] for key, names in links.items()}
    if kept == links:
        return item
    doc = Document.parse(item.document, item.path).with_fields({key: names or None for key, names in kept.items()})
    return Mirrored(item.path, doc.text, item_entry_of(item.path, doc.to_bytes()))


def _open_conflicts(files: CommittedFiles) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted(path for path in files.listing() if area_of(path) == CONFLICTS):
        with suppress(BadFile):
            for _, side, conflict in entry_of(path, files.read(path) or b"").keys:
                found[side].append(conflict)
    return dict(found)
