"""What the index keeps of one file. This is the only part of a read that parses, and only changed files reach it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.markdown import refuse_merge_markers, sections
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import KNOWLEDGE, REJECTED, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.store.guard import RECORDS
from forge_tui.index.anchors import anchor_key
from forge_tui.index.catalog import Profile, density_of
from forge_tui.index.terms import symbol_key, terms

# How many words of the body one word of each field is worth.
_FIELD_WEIGHTS = {"title": 4.0, "summary": 2.0, "concepts": 4.0, "symbols": 3.0, "triggers": 2.0, "scope": 1.0}
_SECTION_WEIGHTS = {"Decision": 0.5, "Rule": 0.5, "Symptoms": 0.5}
_OURS = ("path", "version", "source_hash", "verified")
"""These look enough like secrets to set off the slow rules, and must stay as they are."""
_ID = re.compile(r"\b[A-Z]-[0-9a-z]{5}\b")
_LINKED_DOCUMENT = re.compile(r"\](?:\(|: )([^\s()#:\[\]]{1,300}\.(?:md|rst))\b")
_REFERENCES = 100
_GIST = 600
_OPENING = 100
"""A text says what it is about in its first terms, so these count once more."""


class Entry(NamedTuple):
    view: Json
    head: str = ""
    body: str = ""
    profile: Profile | None = None
    keys: tuple[tuple[str, str, str], ...] = ()
    """Exact things to look an item up by: (kind, key, as it was written)."""
    gist: str = ""
    """What an embedding model reads."""


def entry_of(path: str, data: bytes) -> Entry:
    if b"<<<<<<< " in data:
        refuse_merge_markers(plain_text(data, path), path)
    record = RECORDS[area_of(path)].of(Document.from_bytes(data, path))
    view = {key: mask_values(value) if value and key not in _OURS else value for key, value in record.view().items()}
    if view.get("kind") == "refuted" and view.get("item"):
        return Entry(view, keys=(("refuted", view["item"].casefold(), view["id"]),))
    if not isinstance(record, Item):
        disputed = view.get("sides", {}).values() if view.get("status") in ("open", "deferred") else ()
        return Entry(view, keys=tuple(("conflict", side["id"].casefold(), view["id"]) for side in disputed))
    body = mask_values(record.body)
    fields = {name: terms(_joined(view[name])) for name in _FIELD_WEIGHTS}
    if view["title"] == view["summary"]:
        fields["summary"] = []
    fields["scope"] = terms(" ".join(scope for scope in view["scope"] if scope != "project"))
    body_terms = terms(body) + terms(" ".join(view["related_files"]))
    density = density_of(len(body_terms))
    counts = {term: count * density for term, count in Counter(body_terms).items()}
    weighted = [(found, _FIELD_WEIGHTS[name]) for name, found in fields.items()]
    weighted.append((body_terms[:_OPENING], 1.0))
    lines = body.split("\n")
    for section in sections(body):
        if extra := _SECTION_WEIGHTS.get(section.name):
            weighted.append((terms("\n".join(lines[section.content : section.end][:12])), extra))
    for found, weight in weighted:
        for term in found:
            counts[term] = counts.get(term, 0) + weight
    head, text = " ".join(term for found in fields.values() for term in found), " ".join(body_terms)
    named = fields["title"], fields["summary"], fields["concepts"]
    profile = Profile(counts, len(body_terms), *named, f" {head} | {text} ")
    keys = (*_keys(view), *_references(view, body)) if record.area == KNOWLEDGE else ()
    if view["from_note"] and record.area != REJECTED:
        keys += (("from_note", view["from_note"].casefold(), view["id"]),)
    return Entry(view, head, text, profile, keys, _gist(view, lines))


def _gist(view: Json, lines: list[str]) -> str:
    prose = (line.strip() for line in lines[:60] if line.count(" ") > 4 and not line.startswith("#"))
    return " ".join(dict.fromkeys([view["title"], view["summary"], *view["concepts"], *prose]))[:_GIST]


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)


def _keys(view: Json) -> tuple[tuple[str, str, str], ...]:
    return (
        *(("anchor", anchor_key(anchor), anchor) for anchor in view["related_files"]),
        *(("root", anchor_key(anchor).partition("/")[0], "") for anchor in view["related_files"]),
        *(("symbol", symbol_key(symbol).rpartition(".")[2], symbol) for symbol in view["symbols"]),
        *(("mention", mention.strip("/"), mention) for mention in view["mentions"]),
        *(("trigger", max(terms(trigger), key=len, default=""), trigger) for trigger in view["triggers"]),
        *(("scope", scope.casefold(), scope) for scope in view["scope"]),
        *(("module", scope.casefold().rpartition("/")[2], scope) for scope in view["scope"] if scope != "project"),
        *(("supersedes", old.casefold(), old) for old in view["supersedes"]),
        *(
            (field, other.casefold(), other)
            for field in ("superseded_by", "depends_on", "links")
            for other in view[field]
        ),
    )


def _references(view: Json, body: str) -> Iterator[tuple[str, str, str]]:
    """What its text refers to: other items by id, or by a link to the document that they were imported from."""
    if view["source"] and not view["source_part"]:
        yield "source", view["source"], ""
    folder = posixpath.dirname(view["source"] or "")
    linked = [posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for path in _LINKED_DOCUMENT.findall(body)]
    yield from (("refers", key, "") for key in [*map(str.casefold, _ID.findall(body)), *linked][:_REFERENCES])
