"""What the index keeps of one file. This is the only part of a read that parses, and only changed files reach it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.markdown import paragraphs, refuse_merge_markers, sections
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import composed
from forge_tui.core.layout import KNOWLEDGE, REJECTED, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, ID_LISTS
from forge_tui.core.model.record_numbers import number_of_item
from forge_tui.core.model.records import Conflict, GoldenCase, Note, Rule, Task
from forge_tui.core.model.roles import SKELETON_SUMMARIES, skeleton
from forge_tui.core.model.source_groups import source_group
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.record_views import RecordView
from forge_tui.core.store.guard import RECORDS
from forge_tui.index.anchors import anchor_key, evident_anchors, excluded, grounds_of, is_from_rule_file
from forge_tui.index.catalog import EMPTY_SKELETON, KeyKind, Profile, density_of
from forge_tui.index.languages import language_of, terms_in
from forge_tui.index.passages import passage_of
from forge_tui.index.terms import symbol_key, terms

_Field = Literal["title", "summary", "concepts", "symbols", "triggers", "scope"]
_FIELD_WEIGHTS: dict[_Field, float] = {
    "title": 4.0,
    "summary": 2.0,
    "concepts": 4.0,
    "symbols": 3.0,
    "triggers": 2.0,
    "scope": 1.0,
}
"""How many words of the body one word of each field is worth."""
_SECTION_WEIGHTS = {"Decision": 0.5, "Rule": 0.5, "Symptoms": 0.5}
_OURS = ("path", "version", "source_hash", "verified")
"""These look enough like secrets to set off the slow rules, and must stay as they are."""
_ID = re.compile(r"\b[A-Z]-[0-9a-z]{5}\b")
_LINKED_DOCUMENT = re.compile(r"\](?:\(|: )([^\s()#:\[\]]{1,300}\.(?:md|rst|adoc))\b")
_REFERENCES = 100
_CUES = 20
_GIST = 600
_OPENING_CHARACTERS = 3_000
_OPENING = 100
"""A text says what it is about in its first terms, so these count once more."""


Key = tuple[KeyKind, str, str]
"""An exact thing to look a record up by: its kind, the key, and how it was written."""
View = TypeVar("View", bound=Mapping[str, object], covariant=True)
Plain = TypeVar("Plain", bound=Mapping[str, object])


class Indexed(NamedTuple, Generic[View]):
    view: View
    columns: dict[str, str]
    """Of its `Row`."""
    keys: Sequence[Key] = ()
    head: str = ""
    body: str = ""
    profile: Profile | None = None
    gist: str = ""
    """What an embedding model reads."""
    is_live: bool = False


IndexedRecord = Indexed[ItemView | RecordView]


def entry_of(path: str, data: bytes) -> IndexedRecord:
    record = _record_of(path, data)
    if isinstance(record, Item):
        return _item_entry(record, _masked(record.view()))
    view = _masked(record.view())
    columns = {name: str(view.get(name, "")) for name in ("id", "status", "title", "summary", "kind", "version")}
    columns["date"] = str(view.get("at", ""))
    columns |= dict.fromkeys(("role", "scope", "withheld", "expires_at", "origin"), "")
    keys: list[Key] = []
    if isinstance(record, Note) and record.meta.kind == "refuted" and record.meta.item:
        keys = [("refuted", record.meta.item.casefold(), record.meta.id)]
    if isinstance(record, Note) and record.meta.kind == "support" and record.meta.item:
        keys = [("support", record.meta.item.casefold(), record.meta.id)]
    elif isinstance(record, Conflict) and record.meta.status != "resolved":
        keys = [("conflict", side.id.casefold(), record.meta.id) for side in record.meta.sides.values()]
    return Indexed(view, columns, keys)


def item_entry_of(path: str, data: bytes) -> Indexed[ItemView]:
    """For a file that is known to be an item."""
    return cast(Indexed[ItemView], entry_of(path, data))


def _record_of(path: str, data: bytes) -> Item | GoldenCase | Conflict | Rule | Note | Task:
    if b"<<<<<<< " in data:
        refuse_merge_markers(plain_text(data, path), path)
    return RECORDS[area_of(path)].of(Document.from_bytes(data, path))


def _masked(view: Plain) -> Plain:
    return cast(
        Plain, {key: mask_values(value) if value and key not in _OURS else value for key, value in view.items()}
    )


def columns_of(view: ItemView) -> dict[str, str]:
    group = source_group(view)
    return {
        "id": view["id"],
        "role": view["role"],
        "status": view["status"],
        "title": view["title"],
        "summary": view["summary"],
        "scope": "\n".join(view["scope"]),
        "withheld": view["withheld"] or "",
        "kind": view["candidate"]["kind"] if view["candidate"] else "",
        "expires_at": view["expires_at"] or "",
        "version": view["version"],
        "date": view["began_at"] or "",
        "origin": group.label if group else "",
    }


def _is_empty_skeleton(view: ItemView, body: str) -> bool:
    has_first_summary = view["status"] == "draft" and view["summary"] == SKELETON_SUMMARIES[view["role"]]
    return has_first_summary and body.split() == skeleton(view["role"]).split()


class ItemText(NamedTuple):
    """An item's terms, in its own language."""

    language: str | None
    fields: dict[_Field, list[str]]
    body: list[str]
    counts: dict[str, float]
    """How much it dwells on each term."""
    cues: list[list[str]]


def text_of(view: ItemView, body: str) -> ItemText:
    language = language_of(" ".join(paragraphs(body[:_OPENING_CHARACTERS]))) or language_of(view["summary"])
    fields = {name: terms_in(language, _joined(view[name])) for name in _FIELD_WEIGHTS}
    if view["title"] == view["summary"]:
        fields["summary"] = []
    fields["scope"] = terms(" ".join(scope for scope in view["scope"] if scope != "project"))
    body_terms = terms_in(language, body) + terms(" ".join([*evident_anchors(view), *view["applies_when"].values()]))
    density = density_of(len(body_terms))
    counts = {term: count * density for term, count in Counter(body_terms).items()}
    weighted = [(found, _FIELD_WEIGHTS[name]) for name, found in fields.items()]
    weighted.append((body_terms[:_OPENING], 1.0))
    lines = body.split("\n")
    for section in sections(body):
        if extra := _SECTION_WEIGHTS.get(section.name):
            weighted.append((terms_in(language, "\n".join(lines[section.content : section.end][:12])), extra))
    for found, weight in weighted:
        for term in found:
            counts[term] = counts.get(term, 0) + weight
    return ItemText(language, fields, body_terms, counts, [terms_in(language, cue) for cue in view["cues"][:_CUES]])


def _item_entry(record: Item, view: ItemView) -> Indexed[ItemView]:
    body = mask_values(record.body)
    language, fields, body_terms, counts, cues = text_of(view, body)
    head, text = " ".join(term for found in fields.values() for term in found), " ".join(body_terms)
    named = fields["title"], fields["summary"], fields["concepts"]
    profile = Profile(counts, len(body_terms), *named, f" {head} | {text} ", passage_of(view["role"], body), cues)
    head = " ".join([head, *(term for cue in cues for term in cue)])
    keys = [*_keys(view), *_references(view, body)] if record.area == KNOWLEDGE else []
    if language:
        keys.append(("language", language, ""))
    if record.area != REJECTED:
        grounds = grounds_of(evident_anchors(view), view["symbols"], view["evidence"])
        keys += [("ground", ground, ground) for ground in grounds]
    elif view["candidate"]:
        keys += [
            ("support", ref.casefold(), view["id"])
            for ref, said in view["candidate"]["judged"].items()
            if said == "same"
        ]
    if view["from_note"] and record.area != REJECTED:
        keys.append(("from_note", view["from_note"].casefold(), view["id"]))
    # A superseded item is found for its successor's sake, and an unconfirmed rule so that recall can warn of it.
    is_live = view["withheld"] in (None, "superseded", *AWAITS_CONFIRMATION) and view["index"]
    columns = columns_of(view)
    if record.area == KNOWLEDGE and _is_empty_skeleton(view, body):
        columns["origin"] = EMPTY_SKELETON
    return Indexed(view, columns, keys, head, text, profile, _gist(view, body.split("\n")), is_live)


def _gist(view: ItemView, lines: list[str]) -> str:
    prose = (line.strip() for line in lines[:60] if line.count(" ") > 4 and not line.startswith("#"))
    return " ".join(dict.fromkeys([view["title"], view["summary"], *view["concepts"], *view["cues"], *prose]))[:_GIST]


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)


def _keys(view: ItemView) -> Iterator[Key]:
    for glob in map(composed, excluded(view["related_files"])):
        yield "except", anchor_key(glob), glob
    for anchor in map(composed, evident_anchors(view)):
        yield "anchor", anchor_key(anchor), anchor
        if is_from_rule_file(view):
            yield "topic", anchor_key(anchor), anchor
        yield "root", anchor_key(anchor).partition("/")[0], ""
    for symbol in view["symbols"]:
        yield "symbol", symbol_key(symbol).rpartition(".")[2], symbol
    for mention in view["mentions"]:
        yield "mention", mention.strip("/"), mention
    for trigger in view["triggers"]:
        yield "trigger", max(terms(trigger), key=len, default=""), trigger
    for scope in view["scope"]:
        yield "scope", scope.casefold(), scope
        if scope != "project":
            yield "module", scope.casefold().rpartition("/")[2], scope
    for field in ID_LISTS:
        for other in view[field]:
            yield field, other.casefold(), other


def _references(view: ItemView, body: str) -> Iterator[Key]:
    """What its text refers to: other items by id, or by a link to the document that they were imported from."""
    if view["source"] and not view["source_part"]:
        yield "source", view["source"], ""
    if number := number_of_item(view):
        yield "number", str(number.number), number.series
    folder = posixpath.dirname(view["source"] or "")
    linked = [posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for path in _LINKED_DOCUMENT.findall(body)]
    yield from (("refers", key, "") for key in [*map(str.casefold, _ID.findall(body)), *linked][:_REFERENCES])
