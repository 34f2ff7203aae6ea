"""What earlier imports left in the store, and what a document as it reads now would change there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from forge_tui.core.errors import Json
from forge_tui.core.format.markdown import substance
from forge_tui.core.format.text import digest
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE, REJECTED, STORE
from forge_tui.core.model.chore_marks import CARD
from forge_tui.core.model.ids import ids_from_source
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.draft import CONCEPTS, RECORDS, RULES, Draft, Key, text_hash
from forge_tui.sources.okf.concepts import fields_of
from forge_tui.sources.page import Page
from forge_tui.sources.rule_activation import activation_of, anchors_of
from forge_tui.sources.rule_sharing import wording


class Ledger:
    def __init__(self, store: Snapshot) -> None:
        self._store, self._issued = store, set[str]()
        self.accepted: dict[Key, Item] = {}
        self.pending: dict[Key, Item] = {}
        self.rejected: dict[Key, list[Item]] = defaultdict(list)
        for item in store.all(Item, *ITEM_AREAS):
            if not (source := item.meta.source):
                continue
            key = (source.path, source.part)
            # An agent's update of an imported item carries that item's source, and is no import.
            is_import = item.meta.candidate is not None and item.meta.candidate.is_import
            if item.area == KNOWLEDGE:
                self.accepted.setdefault(key, item)
            elif is_import and item.area == INBOX:
                self.pending.setdefault(key, item)
            elif is_import and item.area == REJECTED:
                self.rejected[key].append(item)

    def id_for(self, draft: Draft) -> str:
        ids = ids_from_source(ROLES[draft.role].letter, *draft.key)
        new = next(new for new in ids if new not in self._issued and not self._store.is_taken(new))
        self._issued.add(new)
        return new

    def knows(self, draft: Draft) -> bool:
        is_rejected = any(holds(item, draft) for item in self.rejected[draft.key])
        return is_rejected or draft.key in self.accepted or draft.key in self.pending

    def follow_moves(self, drafts: Iterable[Draft], files: set[str]) -> None:
        """A document that only moved is still the same item."""
        gone = {
            (source_of(item)["hash"], part): (path, part)
            for (path, part), item in self.accepted.items()
            if path not in files
        }
        for draft in drafts:
            if draft.key not in self.accepted and (key := gone.pop((draft.page.hash, draft.part), None)):
                self.accepted[draft.key] = self.accepted.pop(key)

    def follow_shared(self, drafts: Sequence[Draft]) -> None:
        """A shared topic that its first file has dropped is still the same item, from one of the others."""
        present = {draft.key for draft in drafts}
        for items in (self.accepted, self.pending):
            for key, item in list(items.items()):
                also = source_of(item)["also"] if key not in present else ()
                heirs = (d for d in drafts if d.page.path in also and d.key not in items and d.part == key[1])
                if heir := next((d for d in heirs if wording(d.own_text) in wording(item.body)), None):
                    items[heir.key] = items.pop(key)


def source_of(item: Item) -> Json:
    return item.meta.source.model_dump() if item.meta.source else {}


def page_of(item: Item) -> Page:
    """An item's source as it was when it was imported."""
    front = item.doc.data.get("imported")
    source = source_of(item)
    return Page(source["path"], item.body, front if isinstance(front, dict) else {}, part=source["part"])


def is_edited(item: Item) -> bool:
    return bool(source_of(item)["imported"] != text_hash(item.meta.summary, item.body))


def has_own_text(item: Item) -> bool:
    """Whether a person has changed its body here."""
    meaning = source_of(item)["meaning"]
    return bool(meaning != _meaning(item.body)) if meaning else is_edited(item)


def says_the_same(item: Item, draft: Draft) -> bool:
    """Whether the document differs from what was imported in its markup at most."""
    source = source_of(item)
    was = source["meaning"] or _meaning(item.body)
    return bool(
        was == _meaning(draft.body) and source["status"] == draft.status and page_of(item).front == draft.page.front
    )


def _meaning(body: str) -> str:
    return _short_hash(substance(body))


def holds(item: Item, draft: Draft) -> bool:
    """Whether an item was imported from what the document says now."""
    source = source_of(item)
    # Another release may have summed the same text up in other words.
    as_imported = source["imported"] in (
        text_hash(summary, draft.body) for summary in (draft.summary, item.meta.summary)
    )
    same_text = (as_imported or item.body.strip() == draft.body.strip()) and page_of(item).front == draft.page.front
    same_text = same_text or says_the_same(item, draft)
    # A topic is unchanged while only its neighbours change. A whole file must have the new hash, or it would stay due.
    is_topic = draft.kind == RULES or draft.part is not None
    same_files = source["hash"] == draft.page.hash and source["side_hash"] in (None, draft.page.side_hash)
    return bool(source["path"] == draft.page.path and (same_files or (is_topic and same_text)))


def is_current(item: Item, draft: Draft) -> bool:
    """Whether it also has the topic's other files, and applies where they do. An older release kept neither."""
    stamp = _stamp(item, "applies")
    is_alike = not stamp or (stamp == _applies(_activation(draft)) and source_of(item)["also"] == draft.also)
    # The same words give another status once the config, or a later release, knows them.
    has_its_status = draft.kind != RECORDS or source_of(item)["status"] in (None, draft.status)
    return holds(item, draft) and is_alike and has_its_status


def new_item(draft: Draft, item_id: str) -> Item:
    fields = {
        "id": item_id,
        "knowledge_role": draft.role,
        "type": ROLES[draft.role].type,
        "title": draft.title,
        "summary": draft.summary,
        "scope": draft.scope,
        "status": draft.status,
        "related_files": draft.anchors,
        "triggers": draft.triggers,
    }
    return Item.build(f"{STORE}/{INBOX}/{item_id}.md", fields | from_source(draft) | draft.fields, draft.body)


def updated(item: Item, draft: Draft) -> Item:
    """The item with the document's new text. Whatever a person has set otherwise stays."""
    before, fields = page_of(item), from_source(draft)
    if item.status == source_of(item)["status"]:
        fields["status"] = draft.status
    if draft.kind == RULES and not _was_redirected(item):
        fields |= _activation(draft) | (
            {"scope": draft.fields.get("scope", draft.scope)} if _moves(item, draft) else {}
        )
        if "concepts" in draft.fields:
            fields["concepts"] = list(dict.fromkeys([*item.meta.concepts, *draft.fields["concepts"]]))
    if (before.heading, before.field("title")) != (draft.page.heading, draft.page.field("title")) and not draft.part:
        fields["title"] = draft.title
    if draft.kind == RECORDS and draft.part and before.lines[0] != draft.own_page.lines[0]:
        fields["title"] = draft.title
    fields["triggers"] = list(dict.fromkeys([*item.meta.triggers, *draft.triggers])) or None
    if draft.kind == CONCEPTS:
        was, now = fields_of(before), fields_of(draft.page)
        fields |= {key: draft.fields.get(key) for key in (*was, *now) if was.get(key) != now.get(key)}
        if "title" in was and "title" not in now:
            fields["title"] = draft.title
    if not is_edited(item) or _stamp(item, "summary") == _short_hash(item.meta.summary) or _outgrew_card(item, draft):
        fields = {"summary": draft.summary} | fields
    return item.of(item.doc.with_fields(fields)).with_body(draft.body)


def _outgrew_card(item: Item, draft: Draft) -> bool:
    """A rule's summary is what agents are told, so a card's gives way once the rule's own deciding words change."""
    wordings = [step.op for step in item.meta.revisions if step.op in (CARD, "edit")]
    return (
        item.role == "constraint" and wordings[-1:] == [CARD] and _stamp(item, "summary") != _short_hash(draft.summary)
    )


def _activation(draft: Draft) -> Json:
    return {"related_files": draft.anchors or None} | {key: draft.fields.get(key) for key in ("applies_when", "index")}


def _applies(fields: Json) -> str:
    return _short_hash(
        repr([fields["related_files"] or [], fields["applies_when"] or {}, fields["index"] is not False])
    )


def _was_redirected(item: Item) -> bool:
    """Whether a person has changed where or when a rule applies."""
    meta = item.meta
    if stamp := _stamp(item, "applies"):
        return stamp != _applies(
            {"related_files": meta.related_files, "applies_when": meta.applies_when, "index": meta.index}
        )
    return meta.related_files != anchors_of(page_of(item)) or bool(meta.applies_when) or not meta.index


def _moves(item: Item, draft: Draft) -> bool:
    """Whether the rule now applies elsewhere, and its scope is still the one that came from its files."""
    derived = {"project", activation_of(page_of(item)).scope}
    return item.meta.related_files != draft.anchors and derived.issuperset(item.scope)


def _stamp(item: Item, key: str) -> str:
    source = item.doc.data.get("source")
    return str(source.get(key) or "") if isinstance(source, dict) else ""


def _short_hash(text: str) -> str:
    return digest(text)[:8]


def from_source(draft: Draft) -> Json:
    source = {
        "path": draft.page.path,
        "part": draft.part,
        "also": draft.also,
        "hash": draft.page.hash,
        "side_file": draft.page.side_file,
        "side_hash": draft.page.side_hash,
        "status": draft.status,
        "imported": text_hash(draft.summary, draft.body),
        # These tell later what a person has changed.
        "meaning": _meaning(draft.body),
        "summary": _short_hash(draft.summary),
        "applies": _applies(_activation(draft)) if draft.kind == RULES else "",
    }
    return {
        "date": draft.date or None,
        "mentions": draft.mentions or None,
        "source": {key: value for key, value in source.items() if value},
        "imported": draft.page.front or None,
    }
