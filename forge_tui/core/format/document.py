"""A Markdown file with front matter. A rewrite splices in the changed lines, and every other byte stays."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from forge_tui.core.errors import BadFile, Json, TooLarge
from forge_tui.core.format.encoding import decode
from forge_tui.core.format.fences import CLOSING, OPENING
from forge_tui.core.format.text import unix_lines
from forge_tui.core.format.yaml_repair import as_meant, with_plain_marks
from forge_tui.core.format.yaml_text import Span, TypedTextHandler

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)")
_FOLLOWS = {"owner": "id", "private": "id", "review_at": "knowledge_role", "expires_at": "knowledge_role"}
"""Where a new key goes, if not last. Git cannot merge two branches that each add a line at one place."""


@dataclass(frozen=True)
class Document:
    name: str
    opening: str
    front: str
    closing: str
    raw_body: str
    newline: str
    encoding: str
    data: Json
    spans: dict[str, Span]

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Document":
        text, encoding = decode(data, name)
        return cls.parse(text, name, encoding)

    @classmethod
    def parse(cls, text: str, name: str, encoding: str = "utf-8") -> "Document":
        opening = OPENING.match(text)
        if not opening:
            return cls(name, "", "", "", text.lstrip("\ufeff"), "\n", encoding, {}, {})
        first_line = unix_lines(opening[0]).count("\n") + 1
        closing = CLOSING.search(text, opening.end())
        if not closing:
            raise BadFile(name, first_line - 1, "The front matter never ends.", "Close it with a line of `---`.")
        front = text[opening.end() : closing.start()]
        handler = TypedTextHandler(name, first_line)
        data = handler.load(unix_lines(front))
        return cls(
            name, opening[0], front, closing[0], text[closing.end() :], opening[1], encoding, data, handler.spans
        )

    @classmethod
    def build(cls, fields: Json, body: str, name: str) -> "Document":
        """A new document. Empty fields are left out."""
        given = {key: value for key, value in fields.items() if value not in (None, "", [], {})}
        front = TypedTextHandler().export(given) if given else ""
        return cls.parse(f"---\n{front}---\n{body}", name)

    @property
    def body(self) -> str:
        return unix_lines(self.raw_body)

    @property
    def raw(self) -> str:
        return self.opening + self.front + self.closing + self.raw_body

    @property
    def text(self) -> str:
        return unix_lines(self.raw).lstrip("\ufeff")

    def to_bytes(self) -> bytes:
        return self.raw.encode(self.encoding, "replace")

    def line_of(self, key: str) -> int:
        span = self.spans.get(key)
        return unix_lines(self.opening).count("\n") + 1 + span.first if span else 1

    def with_body(self, body: str) -> "Document":
        if body == self.body:
            return self
        closing = (
            self.closing if self.closing.endswith(("\n", "\r")) or not self.opening else self.closing + self.newline
        )
        return replace(self, closing=closing, raw_body=unix_lines(body).replace("\n", self.newline))

    def with_text(self, text: str) -> "Document":
        """Other content, saved the way this file is."""
        mark = "\ufeff" if self.opening.startswith("\ufeff") else ""
        return self.parse(
            mark + unix_lines(text).lstrip("\ufeff").replace("\n", self.newline), self.name, self.encoding
        )

    def as_valid_yaml(self) -> "Document":
        """With the quotes that its author left out, so that other tools can read it too."""
        front = unix_lines(self.front)
        meant = as_meant(with_plain_marks(front))
        if meant == front:
            return self
        text = self.opening + meant.replace("\n", self.newline) + self.closing + self.raw_body
        with suppress(BadFile):
            if (quoted := self.parse(text, self.name, self.encoding)).data == self.data:
                return quoted
        return self

    def with_fields(self, fields: Json) -> "Document":
        """Set top-level keys. None removes a key."""
        if not self.opening:
            return self.build(fields, self.body, self.name)
        changed = {key: value for key, value in fields.items() if _as_read(value) != self.data.get(key)}
        if not changed:
            return self
        lines = _LINE.findall(self.front)
        for key in sorted(changed.keys() & self.spans.keys(), key=lambda key: -self.spans[key].first):
            span = self.spans[key]
            lines[span.first : span.last + 1] = self._rewritten(key, changed[key], lines[span.first : span.last + 1])
        new = {key: value for key, value in changed.items() if key not in self.spans}
        for key in [key for key in new if key in _FOLLOWS]:
            if at := _line_after(_FOLLOWS[key], lines):
                lines.insert(at, self._emit({key: new.pop(key)}))
        added = "".join(self._emit({key: value}) for key, value in new.items())
        # `revisions` only grows, so it reads best at the end.
        last_key = next(reversed(self.spans), None)
        keep_last = last_key == "revisions" and changed.get("revisions", True) is not None
        front = "".join(lines)
        if keep_last and (found := re.search(r"(?im)(?:^|(?<=\r))revisions:", front)):
            front = front[: found.start()] + added + front[found.start() :]
        else:
            front += added
        return self._verified(front, changed)

    def _emit(self, fields: Json) -> str:
        return TypedTextHandler().export(fields).replace("\n", self.newline)

    def _rewritten(self, key: str, value: Any, old: list[str]) -> list[str]:
        span, before = self.spans[key], self.data[key]
        if value is None:
            return []
        if span.dash_indent is not None and isinstance(value, list) and value:
            if _as_read(value[: len(before)]) == before:
                return old + self._entries(value[len(before) :], span.dash_indent)
            if relisted := self._relisted(before, value, old, span.dash_indent):
                return relisted
        new = _LINE.findall(self._emit({key: value}))
        new[0] = re.split("[:：]", old[0])[0] + ":" + new[0].partition(":")[2]
        comments = [line for line in old[1:] if line.lstrip().startswith("#") and not isinstance(before, str)]
        if span.tail.lstrip().startswith("#"):
            new[0] = new[0].rstrip("\r\n") + span.tail + self.newline
        return comments + new

    def _entries(self, values: list[Any], indent: int) -> list[str]:
        lines = _LINE.findall(self._emit({"key": [*values, {}]}))[1:-1]  # The mapping forces one entry a line.
        return [" " * indent + line[2:] if line.strip() else line for line in lines]

    def _relisted(self, before: list[Any], values: list[Any], old: list[str], indent: int) -> list[str] | None:
        """A block list with other entries. Those that stay keep their lines, and the comments above them."""
        ends = [at + 1 for at, line in enumerate(old) if at and line.strip()[:1] not in ("", "#")]
        if len(ends) != len(before):  # Some entry takes several lines.
            return None
        typed = [(entry, old[start:end]) for entry, start, end in zip(before, [1, *ends], ends, strict=False)]
        lines = old[:1]
        for value in values:
            at = next((at for at, (entry, _) in enumerate(typed) if entry == _as_read(value)), None)
            lines += self._entries([value], indent) if at is None else typed.pop(at)[1]
        return lines

    def _verified(self, front: str, changed: Json) -> "Document":
        """Read the result back: with YAML anchors or a one-line mapping, a splice could change other keys."""
        wanted = {key: value for key, value in (self.data | _as_read(changed)).items() if value is not None}
        try:
            result = self.parse(self.opening + front + self.closing + self.raw_body, self.name, self.encoding)
            if {key: value for key, value in result.data.items() if value is not None} == wanted:
                return result
        except TooLarge:
            raise
        except BadFile:
            pass
        key = next(iter(changed))
        why = "This key cannot be changed without disturbing others."
        raise BadFile(self.name, self.line_of(key), why, "Write one plain `key: value` a line, with no anchors.", key)


def _as_read(value: Any) -> Any:
    """What a value will be once it has been written and read again."""
    if isinstance(value, dict):
        return {key: _as_read(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_as_read(entry) for entry in value]
    return str(value).lower() if isinstance(value, bool | int | float | date) else value


def _line_after(key: str, lines: list[str]) -> int:
    """0 unless the key takes one plain line, and another key follows it."""
    pairs = enumerate(pairwise(lines), 1)
    return next((at for at, (line, after) in pairs if re.fullmatch(rf"{key}: +\S+\s*", line) and after[0].isalpha()), 0)
