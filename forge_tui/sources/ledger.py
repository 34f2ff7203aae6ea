"""What earlier imports left in the store, and what a document as it reads now would change there."""

from collections import defaultdict
from collections.abc import Iterable

from forge_tui.core.errors import Json
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE, REJECTED, STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.draft import CONCEPTS, RULES, Draft, Key, text_hash
from forge_tui.sources.okf.concepts import fields_of
from forge_tui.sources.page import Page
from forge_tui.sources.rule_files import anchors_of


class Ledger:
    def __init__(self, store: Snapshot) -> None:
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


def source_of(item: Item) -> Json:
    return item.meta.source.model_dump() if item.meta.source else {}


def page_of(item: Item) -> Page:
    """An item's source as it was when it was imported."""
    front = item.doc.data.get("imported")
    return Page(source_of(item)["path"], item.body, front if isinstance(front, dict) else {})


def is_edited(item: Item) -> bool:
    return bool(source_of(item)["imported"] != text_hash(item.meta.summary, item.body))


def holds(item: Item, draft: Draft) -> bool:
    """Whether an item was imported from what the document says now."""
    source = source_of(item)
    same_text = source["imported"] == text_hash(draft.summary, draft.body) and page_of(item).front == draft.page.front
    # A topic is unchanged while only its neighbours change. A whole file must have the new hash, or it would stay due.
    is_topic = draft.kind == RULES or draft.part is not None
    return bool(source["path"] == draft.page.path and (source["hash"] == draft.page.hash or (is_topic and same_text)))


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
    return Item.build(f"{STORE}/{INBOX}/{item_id}.md", fields | _from_source(draft) | draft.fields, draft.body)


def updated(item: Item, draft: Draft) -> Item:
    """The item with the document's new text. Whatever a person has set otherwise stays."""
    before, fields = page_of(item), _from_source(draft)
    if item.status == source_of(item)["status"]:
        fields["status"] = draft.status
    if draft.kind == RULES and item.meta.related_files == anchors_of(before):
        fields["related_files"] = draft.anchors or None
    if (before.heading, before.field("title")) != (draft.page.heading, draft.page.field("title")) and not draft.part:
        fields["title"] = draft.title
    fields["triggers"] = list(dict.fromkeys([*item.meta.triggers, *draft.triggers])) or None
    if draft.kind == CONCEPTS:
        was, now = fields_of(before), fields_of(draft.page)
        fields |= {key: draft.fields.get(key) for key in (*was, *now) if was.get(key) != now.get(key)}
        if "title" in was and "title" not in now:
            fields["title"] = draft.title
    return item.of(item.doc.with_fields({"summary": draft.summary} | fields)).with_body(draft.body)


def _from_source(draft: Draft) -> Json:
    source = {
        "path": draft.page.path,
        "part": draft.part,
        "hash": draft.page.hash,
        "status": draft.status,
        "imported": text_hash(draft.summary, draft.body),
    }
    return {
        "date": draft.date or None,
        "mentions": draft.mentions or None,
        "source": {key: value for key, value in source.items() if value},
        "imported": draft.page.front or None,
    }
