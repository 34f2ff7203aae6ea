"""What the items would be if their documents were imported again, as they are committed."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from rapidfuzz import fuzz

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.markdown import paragraphs, substance
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFIG, KNOWLEDGE, LOG, Location
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.followed import BehindKind, Followed, is_followed
from forge_tui.core.model.ids import random_id, source_key
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.records import Note
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.recall.query import plainness
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.linker import Linker
from forge_tui.index.memo import Memo
from forge_tui.index.store_files import WorktreeFiles
from forge_tui.index.terms import terms
from forge_tui.operations.candidates import as_imported
from forge_tui.sources.batch_reader import Batch, read_batch
from forge_tui.sources.discovery import Finder
from forge_tui.sources.draft import DESIGN, DOCUMENTS, RECORDS, RULES, Draft, Key, SourceFile, text_hash
from forge_tui.sources.following.suspects import Suspects
from forge_tui.sources.importer import ImportRun
from forge_tui.sources.ledger import Ledger, has_own_text, holds, new_item, says_the_same, source_of, updated
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.rule_sharing import settle
from forge_tui.sources.scoping import give_scope
from forge_tui.sources.side_files import possible_side_files
from forge_tui.sources.status_words import RETIRED

_SHELF_SETTINGS = (".adr-dir", ".log4brains.yml")
_SAME_DOCUMENT = 60
"""How alike, in percent, a text must be to a lost one to count as that one, moved and edited."""
_COMPARED = 4000


def as_committed(git: Git, memo: Memo, suspects: Suspects) -> Followed:
    store = Snapshot(git.location, Actor.agent(), datetime.now(UTC), random_id)  # Nothing here is stamped or random.
    ledger = Ledger(store)
    batch = _read(git, ledger, suspects)
    fruitful = {draft.page.path for draft in batch.drafts if draft.kind in (RECORDS, RULES)}
    if not suspects.lost:
        memo.put("barren", {f"{path} {suspects.blobs[path]}": True for path in suspects.unknown - fruitful})
    return _CatchUp(store, ledger, suspects, batch).result()


def _read(git: Git, ledger: Ledger, suspects: Suspects) -> Batch:
    """The readers take files, so the committed texts are put in a folder of their own."""
    blobs, wanted = suspects.blobs, suspects.changed | suspects.unknown
    rules = {path for item in ledger.accepted.values() for path in _files_of(item) if is_rule_file(path)} & blobs.keys()
    includers = {path for key, item in ledger.accepted.items() if key[0] in wanted for path in _files_of(item)}
    if rules & (wanted | includers) or any(map(is_rule_file, wanted | suspects.lost)):  # They share topics.
        wanted |= (
            rules | {path for (path, _), item in ledger.accepted.items() if rules & _files_of(item)} & blobs.keys()
        )
    sides = {side for path in wanted for side in possible_side_files(path)} & blobs.keys()
    samples = Finder(git.location, sorted(blobs)).samples_for(wanted)
    paths = sorted(wanted | sides | samples | {path for path in blobs if path.endswith(_SHELF_SETTINGS)})
    with tempfile.TemporaryDirectory(prefix="forge-followed-") as folder:
        location = Location(Path(folder).resolve(), git.location.git_dir)
        texts = dict(zip(paths, git.blobs(blobs[path] for path in paths), strict=True))
        for path, data in (texts | {CONFIG: git.location.read_stored(CONFIG) or b""}).items():
            if file := location.inside(path):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        entries = _entries(Finder(location, sorted(blobs)), wanted, suspects)
        included = {
            path for (path, _), item in ledger.accepted.items() if not is_rule_file(path) and rules & _files_of(item)
        }
        return read_batch(
            location, [entries[path] for path in sorted(entries.keys() - included)], RepositoryTree(blobs)
        )


def _files_of(item: Item) -> set[str]:
    return {item.meta.source.path, *item.meta.source.also} if item.meta.source else set()


def _entries(finder: Finder, wanted: set[str], suspects: Suspects) -> dict[str, SourceFile]:
    """Each as the import that brought it in would have read it: found, or in its folder, or by name."""
    entries = {entry.path: entry for entry in finder.everything() if entry.path in wanted and not entry.skip}
    for folder in suspects.folders:
        if any(path != folder and is_followed(path, [folder]) for path in suspects.unknown - entries.keys()):
            entries = {
                entry.path: entry for entry in finder.named([folder]) if entry.path in suspects.unknown
            } | entries
    for path in wanted - entries.keys():
        with suppress(ForgeError):
            entries[path] = finder.named([path])[0]._replace(is_named=False)
    return entries


class _CatchUp:
    def __init__(self, store: Snapshot, ledger: Ledger, suspects: Suspects, batch: Batch) -> None:
        self.store, self.ledger, self.suspects = store, ledger, suspects
        self.stored = {item.path: item for item in ledger.accepted.values()}
        self.texts = {draft.page.path: substance(draft.page.body) for draft in batch.drafts}
        self.behind: dict[str, BehindKind] = {}
        self.unread = {entry["path"] for entry in batch.skipped} - self.texts.keys()
        ledger.follow_shared(batch.drafts)
        self._follow_moves([draft for draft in batch.drafts if not ledger.knows(draft)], {d.key for d in batch.drafts})
        self.drafts = settle(batch.drafts, (), ledger.knows)[0]
        self.run = ImportRun(store, Batch(drafts=self.drafts), ledger)

    def result(self) -> Followed:
        for draft in self.drafts:
            with suppress(ForgeError):  # `import` says what is wrong with it.
                self._follow(draft)
        for key, item in self.ledger.accepted.items():
            if key not in self.run.drafts and self._is_gone(key, item):
                self.run.proposals[key] = _marked(item, gone=True)
                self.behind.setdefault(key[0], "gone" if key[0] in self.suspects.lost else "changed")
        self.run.link_successors()
        self._reopen_predecessors()
        files = {item.path: item.doc.to_bytes() for item in self._differing()}
        return Followed(files, sorted(self.behind.items()), "")

    def _reopen_predecessors(self) -> None:
        """What only a deleted record had replaced may hold again, and that is for a person to say."""
        now = self.ledger.accepted | self.run.proposals
        gone = {item.id for item in self.run.proposals.values() if source_of(item)["gone"]}
        for key, item in now.items() if gone else ():
            successors, source = set(item.meta.superseded_by), source_of(item)
            holds_by_itself = source["status"] in IN_FORCE and not source["gone"]
            if item.status == "superseded" and successors and successors <= gone and holds_by_itself:
                self.run.proposals[key] = item.with_fields(status="needs-review", superseded_by=None)
                self.behind.setdefault(key[0], "changed")
            elif item.id in gone and item.meta.supersedes:
                kept = [
                    other.id
                    for other in now.values()
                    if other.id in item.meta.supersedes and source_of(other)["status"] not in IN_FORCE
                ]
                self.run.proposals[key] = item.with_fields(supersedes=kept or None)

    def _differing(self) -> Iterator[Item]:
        for key, item in self.run.proposals.items():
            was = self.stored.get(item.path)
            if item.area != KNOWLEDGE or (was and was.doc.text == item.doc.text):
                continue
            if not was or was.status != item.status or (key in self.run.fresh and was.body != item.body):
                item = as_imported(item)
            with suppress(ForgeError):
                check_file(item.path, item.doc.to_bytes())
                yield item

    def _follow_moves(self, strangers: list[Draft], present: set[Key]) -> None:
        """A document that has moved, or a topic with a new heading, is the same item if its text is much the same."""
        left = self.suspects.lost | {path for path in self.suspects.changed if reading_of(path) in ("rules", "log")}
        lost = {key: item for key, item in self.ledger.accepted.items() if key[0] in left and key not in present}
        texts = {key: substance(item.body)[:_COMPARED] for key, item in lost.items()}
        pairs = []
        for draft in strangers if lost else ():
            text = substance(draft.body)[:_COMPARED]
            for key in (key for key in lost if bool(key[1]) == bool(draft.part)):
                # Short records from one template are alike in all but what they are about.
                is_namesake = Path(key[0]).name == Path(draft.page.path).name and key[1] == draft.part
                is_same_subject = is_namesake or fuzz.ratio(lost[key].title, draft.title) >= _SAME_DOCUMENT
                if not (draft.part or is_namesake) and _has_lost_its_subject(lost[key], draft):
                    continue
                if (likeness := fuzz.ratio(texts[key], text)) >= (_SAME_DOCUMENT if is_same_subject else 90):
                    pairs.append((likeness, key, draft.key))
        for _, old, new in sorted(pairs, key=lambda pair: -pair[0]):
            if old in self.ledger.accepted and new not in self.ledger.accepted:
                self.ledger.accepted[new] = self.ledger.accepted.pop(old)

    def _follow(self, draft: Draft) -> None:
        path, item = draft.page.path, self.ledger.accepted.get(draft.key)
        if not item:
            return self._add(draft) if self._is_new(draft) else None
        source = source_of(item)
        is_looked_at = path in self.suspects.changed or path != source["path"] or draft.part != source["part"]
        if (
            not is_looked_at
            or not self._is_followable(draft)
            or any(holds(old, draft) for old in self.ledger.rejected[draft.key])
        ):
            return None
        is_same = says_the_same(item, draft)
        keeps_text = has_own_text(item) or (is_same and item.meta.confirmed)
        if keeps_text or (is_same and draft.part):
            place = {"path": path, "part": draft.part, "status": draft.status, "gone": False}
            if is_same and not draft.part:
                place["hash"] = draft.page.hash
            place["side_hash"] = draft.page.side_hash
            newer = _marked(item, **place)
        else:
            draft.also = [other for other in source["also"] if other in draft.also or other not in self.suspects.blobs]
            newer = updated(item, draft)
            if is_same:
                newer = _with_summary_of(item, newer)
        if draft.status != source["status"] and (item.status == source["status"] or _retires(item, draft)):
            newer = newer.with_fields(status=draft.status)
        self.run.proposals[draft.key] = _marked(newer, unreviewed=not is_same and path in self.suspects.unreviewed)
        if not is_same:
            self.run.fresh.add(draft.key)
        if path != source["path"]:
            self.behind[path] = "moved"
        elif newer.status != item.status or source["gone"] or not (is_same or self._was_seen(item, draft)):
            self.behind.setdefault(path, "changed")
        return None

    def _was_seen(self, item: Item, draft: Draft) -> bool:
        """A person has reviewed their own text against this one, or has its update in the inbox."""
        pending = self.ledger.pending.get(draft.key)
        is_reviewed = item.meta.verified and draft.page.hash in item.meta.verified.anchors.values()
        return has_own_text(item) and bool(is_reviewed or (pending and holds(pending, draft)))

    def _is_followable(self, draft: Draft) -> bool:
        """A long document that was cut into passages is compiled again only by an import."""
        is_whole = not any(
            path == draft.page.path and part for path, part in (*self.ledger.accepted, *self.ledger.pending)
        )
        return (
            draft.kind in (RECORDS, RULES)
            or (draft.kind == DESIGN and bool(draft.part))
            or (draft.kind == DOCUMENTS and is_whole)
        )

    def _is_new(self, draft: Draft) -> bool:
        path = draft.page.path
        is_decided = draft.key in self.ledger.pending or self.ledger.rejected[draft.key]
        is_looked_at = path in self.suspects.changed | self.suspects.unknown
        if is_decided or not is_looked_at or draft.kind not in (RECORDS, RULES):
            return False
        is_whole = bool(draft.part) and draft.kind == RECORDS and (path, None) in self.ledger.accepted
        return is_followed(path, self.suspects.folders) and not is_whole and not self._was_turned_down(draft)

    def _was_turned_down(self, draft: Draft) -> bool:
        """Forgotten, or rejected or waiting under another name."""
        return source_key(*draft.key) in self._forgotten or substance(draft.body) in self._undecided

    @cached_property
    def _forgotten(self) -> set[str]:
        return {key for note in self.store.all(Note, LOG) for key in note.meta.sources}

    @cached_property
    def _undecided(self) -> set[str]:
        others = (*self.ledger.pending.values(), *(item for items in self.ledger.rejected.values() for item in items))
        return {substance(item.body) for item in others}

    @cached_property
    def _code(self) -> CodeBase:
        return Linker(self.store.location, WorktreeFiles(self.store.location)).code()

    def _add(self, draft: Draft) -> None:
        give_scope(self._code, draft)
        item = new_item(draft, self.ledger.id_for(draft))
        item = _marked(item.moved_to(item.home), unreviewed=draft.page.path in self.suspects.unreviewed)
        self.run.proposals[draft.key] = item
        self.run.fresh.add(draft.key)
        self.behind.setdefault(draft.page.path, "new" if draft.page.path in self.suspects.unknown else "changed")

    def _is_gone(self, key: Key, item: Item) -> bool:
        path, part = key
        if source_of(item)["gone"] or path in self.suspects.lost:
            return not source_of(item)["gone"]
        if path not in self.suspects.changed or not (part or is_rule_file(path) or path in self.unread):
            return False
        # A topic that the readers now cut otherwise is still there, as long as it says all that it did.
        said = [substance(paragraph) for paragraph in paragraphs(item.body)]
        is_still_there = bool(said) and all(paragraph in self.texts.get(path, "") for paragraph in said)
        return not is_still_there and (is_rule_file(path) or path in self.texts)


def _retires(item: Item, draft: Draft) -> bool:
    """That the team has given a decision up outweighs whatever status its item was given here."""
    return draft.status in RETIRED and item.status in IN_FORCE


def _marked(item: Item, **keys: object) -> Item:
    """With keys of its `source` set, or removed if they are empty."""
    source = item.doc.data["source"]
    source = (source if isinstance(source, dict) else {"path": source}) | keys
    return item.with_fields(source={key: value for key, value in source.items() if value})


def _with_summary_of(old: Item, new: Item) -> Item:
    """New markup is no reason for new words."""
    if new.meta.summary == old.meta.summary:
        return new
    stamps = {"imported": text_hash(old.meta.summary, new.body), "summary": old.doc.data["source"].get("summary")}
    return _marked(new.with_fields(summary=old.meta.summary), **stamps)


def _has_lost_its_subject(old: Item, draft: Draft) -> bool:
    """The old text dwelt on the words of its title, and the new one has none of them."""
    prose = set(terms(" ".join(paragraphs(old.body))))
    subject = {term for term in terms(old.title) if term in prose and plainness(term) == 1}
    return bool(subject) and subject.isdisjoint(terms(f"{draft.title} {draft.body}"))
