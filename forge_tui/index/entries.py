"""What the index keeps of one file. This is the only part of a read that parses, and only changed files reach it."""

from collections import Counter
from typing import NamedTuple

from forge_tui.core.document import Document
from forge_tui.core.errors import Json
from forge_tui.core.guard import RECORDS
from forge_tui.core.item import Item
from forge_tui.core.layout import KNOWLEDGE, area_of
from forge_tui.core.markdown import sections
from forge_tui.core.secrets import mask_values
from forge_tui.index.anchors import anchor_key
from forge_tui.index.catalog import Profile
from forge_tui.index.terms import symbol_key, terms

# How many words of the body one word of each field is worth.
_FIELD_WEIGHTS = {"title": 4.0, "summary": 2.0, "concepts": 4.0, "symbols": 3.0, "triggers": 2.0, "scope": 1.0}
_SECTION_WEIGHTS = {"Decision": 0.5, "Rule": 0.5, "Symptoms": 0.5}


class Entry(NamedTuple):
    view: Json
    head: str = ""
    body: str = ""
    profile: Profile | None = None
    keys: tuple[tuple[str, str, str], ...] = ()
    """Exact things to look an item up by: (kind, key, as it was written)."""


def entry_of(path: str, data: bytes) -> Entry:
    record = RECORDS[area_of(path)].of(Document.from_bytes(data, path))
    view = mask_values(record.view())
    if not isinstance(record, Item):
        return Entry(view)
    body = mask_values(record.body)
    fields = {name: terms(_joined(view[name])) for name in _FIELD_WEIGHTS}
    if view["title"] == view["summary"]:
        fields["summary"] = []
    fields["scope"] = terms(" ".join(scope for scope in view["scope"] if scope != "project"))
    body_terms = terms(body) + terms(" ".join(view["related_files"]))
    counts: dict[str, float] = dict(Counter(body_terms))
    weighted = [(found, _FIELD_WEIGHTS[name]) for name, found in fields.items()]
    lines = body.split("\n")
    for section in sections(body):
        if extra := _SECTION_WEIGHTS.get(section.name):
            weighted.append((terms("\n".join(lines[section.content : section.end][:12])), extra))
    for found, weight in weighted:
        for term in found:
            counts[term] = counts.get(term, 0) + weight
    profile = Profile(counts, len(body_terms), fields["title"], fields["summary"], fields["concepts"])
    head = " ".join(term for found in fields.values() for term in found)
    return Entry(view, head, " ".join(body_terms), profile, _keys(view) if record.area == KNOWLEDGE else ())


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)


def _keys(view: Json) -> tuple[tuple[str, str, str], ...]:
    return (
        *(("anchor", anchor_key(anchor), anchor) for anchor in view["related_files"]),
        *(("symbol", symbol_key(symbol).rpartition(".")[2], symbol) for symbol in view["symbols"]),
        *(("mention", mention.strip("/"), mention) for mention in view["mentions"]),
        *(("trigger", max(terms(trigger), key=len, default=""), trigger) for trigger in view["triggers"]),
        *(("scope", scope.casefold(), scope) for scope in view["scope"]),
        *(("supersedes", old.casefold(), old) for old in view["supersedes"]),
    )
