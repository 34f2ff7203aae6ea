"""An item of knowledge: a document, its checked fields, and what follows from them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, cast

from pydantic import BaseModel

from forge_tui.core.errors import Json
from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.document import Document
from forge_tui.core.format.markdown import filled_sections, has_text, mark_code
from forge_tui.core.format.text import CJK, digest, slug, texts_in
from forge_tui.core.layout import KNOWLEDGE, REJECTED, STORE, area_of, pack_of
from forge_tui.core.model.lifecycle import GONE, IN_FORCE, SOURCE, Confirmation, Status, Withheld
from forge_tui.core.model.roles import ROLES, RoleName
from forge_tui.core.model.schema import ItemFields, Model, validate
from forge_tui.core.model.views.item_views import ItemView

_DAY = re.compile(r"(?<!\d)(?:20\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d)(?!\d)")
_QUOTE_MARKS = re.compile(r"^[ \t]*(?:>+(?:[ \t]+|$))+")


@dataclass(frozen=True)
class Record(Generic[Model]):
    """A file of the store. It never changes: each `with_` method gives a new one, checked again."""

    model: ClassVar[type[BaseModel]]
    doc: Document
    meta: Model

    @classmethod
    def of(cls, doc: Document) -> Self:
        meta: Any = validate(cls.model, doc)
        return cls(doc, meta)

    @classmethod
    def build(cls, path: str, fields: Json, body: str) -> Self:
        return cls.of(Document.build(fields, body, path))

    @property
    def path(self) -> str:
        return self.doc.name

    @property
    def area(self) -> str:
        return area_of(self.path)

    @property
    def body(self) -> str:
        return self.doc.body

    @property
    def version(self) -> str:
        """Names this text, so that a caller can say which one it saw."""
        return digest(self.doc.text)

    def with_fields(self, /, **fields: Any) -> Self:
        return self.of(self.doc.with_fields(fields))

    def with_body(self, body: str) -> Self:
        return replace(self, doc=self.doc.with_body(body))

    def moved_to(self, path: str) -> Self:
        return replace(self, doc=replace(self.doc, name=path))

    def _dumped(self, **derived: object) -> Json:
        """What a view is made of. A test holds each view's type to what comes out here."""
        stored = {"path": self.path, "version": self.version, "body": self.body}
        return self.meta.model_dump(mode="json") | stored | derived


class Item(Record[ItemFields]):
    model = ItemFields

    @property
    def id(self) -> str:
        return self.meta.id

    @property
    def role(self) -> RoleName:
        return self.meta.knowledge_role

    @property
    def status(self) -> Status:
        return self.meta.status

    @property
    def title(self) -> str:
        return self.meta.title or self.meta.summary

    @property
    def scope(self) -> list[str]:
        return self.meta.scope or ["project"]

    @property
    def pack(self) -> str:
        """The pack that it belongs to, if any."""
        return pack_of(self.path)

    @property
    def is_source_gone(self) -> bool:
        """And no person has vouched for it since."""
        is_reviewed = self.meta.verified and self.meta.verified.anchors.get(SOURCE) == GONE
        return bool(self.meta.source and self.meta.source.gone and not is_reviewed)

    @property
    def home(self) -> str:
        """Where a new item is filed."""
        return f"{STORE}/{KNOWLEDGE}/{self.role}/{'-'.join(filter(None, [self.id, slug(self.title)]))}.md"

    @cached_property
    def missing_sections(self) -> list[str]:
        # An imported document keeps its authors' structure, and so does a pack.
        if self.meta.source or self.pack or (self.meta.candidate and self.meta.candidate.pack):
            return [] if has_text(self.body) else ["any text"]
        filled = filled_sections(self.body)
        return [name for name in ROLES[self.role].required if name not in filled]

    @property
    def steps_taken(self) -> int:
        """How often its content has been looked at."""
        return sum(step.op not in ("snooze", "reanchor", "anchor", "flag", "replace") for step in self.meta.revisions)

    @property
    def began_at(self) -> str | None:
        """The day that its authors gave it. The day of an import says nothing of when it was decided."""
        source = self.meta.source
        others = sorted(_DAY.findall(f"{source.path} {self.body[:1000]}")) if source else []
        first_step = [] if source else [step.at for step in self.meta.revisions[:1]]
        for text in filter(None, [self.meta.date, *others, *first_step]):
            with suppress(ValueError):
                return parse_date(text).isoformat()
        return None

    @property
    def cautions(self) -> list[str]:
        from forge_tui.core.format.cautions import cautions_in

        fields = {key: value for key, value in self.doc.data.items() if key not in ("candidate", "revisions")}
        return cautions_in("\n".join([*texts_in(fields), self.body]))

    @property
    def meaning_hash(self) -> str:
        return self._hash_with(_unwrapped(self.body))

    @property
    def rendered_hash(self) -> str:
        from forge_tui.core.format.rendering import as_rendered

        return self._hash_with(as_rendered(self.body))

    def _hash_with(self, body: str) -> str:
        meta = self.meta
        lists = (self.scope, meta.related_files, meta.symbols, [f"{k}={v}" for k, v in meta.applies_when.items()])
        parts = [_unwrapped(meta.summary), meta.title or "", *("\n".join(sorted(entries)) for entries in lists)]
        return digest("\0".join([*parts, body]))

    @cached_property
    def confirmation(self) -> Confirmation | None:
        """For a constraint: confirmed, unconfirmed, or voided by a change of wording."""
        if self.role != "constraint":
            return None
        if not self.meta.confirmed:
            return "unconfirmed"
        stamp = self.meta.confirmed
        holds = stamp.hash == self.meaning_hash or (stamp.rendered and stamp.rendered == self.rendered_hash)
        return "confirmed" if holds else "voided"

    @property
    def withheld(self) -> Withheld | None:
        """Why recall does not give this item, if it does not. Expiry depends on the day, and is not judged here."""
        if self.area != KNOWLEDGE:
            return "rejected" if self.area == REJECTED else "inbox"
        if self.status not in IN_FORCE:
            return self.status
        if self.missing_sections:
            return "incomplete"
        if not self.meta.index:
            return "unindexed"
        confirmation = self.confirmation
        return None if confirmation == "confirmed" else confirmation

    def view(self) -> ItemView:
        """The item as JSON, without its body and history."""
        meta = self.meta
        view = meta.model_dump(mode="json", exclude={"knowledge_role": True, "revisions": True, "candidate": {"base"}})
        derived = {
            "title": self.title,
            "scope": self.scope,
            "path": self.path,
            "source": meta.source.path if meta.source else None,
            "source_part": meta.source.part if meta.source else None,
            "source_also": meta.source.also if meta.source else [],
            "source_gone": self.is_source_gone,
            "unreviewed": bool(meta.source and meta.source.unreviewed),
            "source_hash": meta.source.hash if meta.source else None,
            "from_pack": view["from_pack"] if self.pack else None,
            "confirmation": self.confirmation,
            "missing": self.missing_sections,
            "withheld": self.withheld,
            "began_at": self.began_at,
            "updated_at": next((step.at for step in reversed(meta.revisions) if step.at), None),
            "steps_taken": self.steps_taken,
            "statuses": [[step.at[:10], step.status] for step in meta.revisions if step.status],
            "version": self.version,
        }
        return cast(ItemView, {"id": self.id, "role": self.role, **view, **derived})


def _unwrapped(text: str) -> str:
    """Text without its line breaks. In code they carry meaning, and stay."""
    pieces = [
        line.rstrip().replace(" ", "\1") + "\2" if is_code else _QUOTE_MARKS.sub("", line)
        for line, is_code in mark_code(text.split("\n"))
    ]
    wide = f"[{CJK}\u3000-\u303f\uff00-\uffef]"
    joined = " ".join(" ".join(pieces).split())
    return joined if joined.isascii() else re.sub(f"(?<={wide}) | (?={wide})", "", joined)
