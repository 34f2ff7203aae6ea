"""YAML in which every scalar is the text that was typed, within limits, and as forgiving as is safe."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from forge_tui.core.errors import BadFile, Json, TooLarge
from forge_tui.core.format.text import encodable
from forge_tui.core.format.yaml_repair import as_meant, may_be_cut_short, with_plain_marks

MAX_SIZE = 256 * 1024
MAX_DEPTH = 32
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDENT_OR_QUOTE = "Indent with spaces, put a space after the colon, or put the whole value in quotes."


class Span(NamedTuple):
    """Where a top-level key and its value are, in lines counted from 0."""

    first: int
    last: int
    tail: str
    """What follows the value on its last line: a comment, or nothing."""
    dash_indent: int | None
    """The column of the dashes, if the value is a block list."""


def normal_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


class TypedTextHandler(YAMLHandler):
    """A python-frontmatter handler that converts nothing: `007`, `no` and `1.10` stay text."""

    def __init__(self, name: str = "", first_line: int = 1) -> None:
        super().__init__()
        self.name, self.first_line = name, first_line
        self.spans: dict[str, Span] = {}

    def load(self, fm: str, **kwargs: object) -> Json:
        fm = encodable(fm)
        if len(fm.encode()) > MAX_SIZE:
            why = "The front matter is larger than 256 KiB."
            raise TooLarge(self.name, self.first_line, why, "Move the bulk into the body.")
        fm = with_plain_marks(fm)
        if not may_be_cut_short(fm):
            try:
                return self._build(fm)
            except yaml.YAMLError:
                pass
        meant = as_meant(fm)
        try:
            return self._build(meant)
        except yaml.YAMLError as error:
            raise self._explain(error, meant) from None

    def export(self, metadata: Json, **kwargs: object) -> str:
        options: Json = {"allow_unicode": True, "sort_keys": False, "width": 1 << 20, "default_flow_style": False}
        nested = {key: _style(value, top=True) for key, value in metadata.items()}
        return str(yaml.dump(nested, Dumper=_Dumper, **options)).removesuffix("...\n")

    def _bad(self, line: int, why: str, fix: str, field: str | None = None) -> BadFile:
        return BadFile(self.name, self.first_line + line, why, fix, field)

    def _too_deep(self, mark: Any) -> BadFile:
        return self._bad(mark.line, f"The front matter nests more than {MAX_DEPTH} deep.", "Flatten it.")

    def _explain(self, error: yaml.YAMLError, text: str) -> BadFile:
        if marker := re.search(r"(?m)^<{7} ", text):
            return self._bad(text.count("\n", 0, marker.start()), "A merge left its markers here.", "Finish the merge.")
        if isinstance(error, yaml.MarkedYAMLError):
            if "nesting depth" in (error.problem or ""):  # libyaml looks ahead, and may meet its own limit first.
                return self._too_deep(error.problem_mark)
            unclosed = "flow" in (error.context or "") or "scanning" in (error.context or "")
            mark = error.context_mark if unclosed else error.problem_mark
            fix = "Close the bracket or quote, or put the whole value in quotes." if unclosed else _INDENT_OR_QUOTE
            return self._bad(mark.line if mark else 0, f"This is not valid YAML: {error.problem}.", fix)
        control = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", text)
        line = text.count("\n", 0, control.start()) if control else 0
        return self._bad(line, "The front matter holds a control character.", "Remove it.")

    def _build(self, text: str) -> Json:
        self.spans, self._anchors, self._size = {}, dict[str, tuple[Any, int]](), 0
        self._lines, self._end = text.split("\n"), (0, 0)
        self._events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        data: Any = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                data = self._node(event, 0)
        if data is not None and not isinstance(data, dict):
            raise self._bad(0, "The front matter is not a list of `key: value` lines.", "Write one key a line.")
        return data or {}

    def _node(self, event: Any, depth: int) -> Any:
        size_before, mark = self._size, event.start_mark
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value) + 1
            value: Any = None if not event.style and event.value in ("", "~", "null") else event.value
            self._reach(event)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise yaml.MarkedYAMLError("scanning", mark, "a value starts with *")
            value, size = self._anchors[event.anchor]
            self._size += size
            if depth + _depth(value) > MAX_DEPTH:
                raise self._too_deep(mark)
            self._reach(event)
        elif depth >= MAX_DEPTH:
            raise self._too_deep(mark)
        else:
            self._size += 1
            value = self._collection(event, depth)
        if self._size > MAX_SIZE:
            why = "YAML aliases expand past 256 KiB."
            raise TooLarge(self.name, self.first_line + mark.line, why, "Write the values out.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _collection(self, start: Any, depth: int) -> Any:
        is_mapping = isinstance(start, yaml.MappingStartEvent)
        entries: list[Any] = []
        mapping: Json = {}
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            node = self._node(event, depth + 1)
            if not is_mapping:
                entries.append(node)
                continue
            line = event.start_mark.line
            if not isinstance(node, str):
                raise self._bad(line, "A key must be plain text.", "Put the value in quotes.")
            key = node if depth else normal_key(node)
            if key in mapping:
                raise self._bad(line, "This key is given twice.", "Keep one of them.", node)
            value_event = next(self._events)
            mapping[key] = self._node(value_event, depth + 1)
            if not depth:
                self.spans[key] = self._span(line, value_event)
        if start.flow_style:
            self._reach(event)
        return mapping if is_mapping else entries

    def _reach(self, event: Any) -> None:
        self._end = event.end_mark.line, event.end_mark.column

    def _span(self, first: int, value: Any) -> Span:
        last, column = self._end
        if last > first and column == 0:  # A block scalar ends where the next line starts.
            last, tail = last - 1, ""
        else:
            tail = self._lines[last][column:] if last < len(self._lines) else ""
        dashes = isinstance(value, yaml.SequenceStartEvent) and not value.flow_style
        line = self._lines[min(value.start_mark.line, len(self._lines) - 1)] if dashes else ""
        return Span(first, last, tail, len(line) - len(line.lstrip()) if dashes else None)


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


class _FlowList(list[Any]):
    pass


class _FlowMap(dict[str, Any]):
    pass


def _style(value: Any, top: bool = False) -> Any:
    """Short collections go on one line, and so does each entry of a list, so that diffs stay small."""
    if isinstance(value, list | tuple):
        short = len(repr(value)) < 90 and all(isinstance(entry, str) for entry in value)
        entries = [_FlowMap(entry) if isinstance(entry, dict) and top else _style(entry) for entry in value]
        return _FlowList(entries) if short else entries
    if isinstance(value, dict):
        styled = {key: _style(entry) for key, entry in value.items()}
        return _FlowMap(styled) if len(repr(value)) < 100 and "\\n" not in repr(value) else styled
    return value


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    style = '"' if not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
    if style == "|" and (text.endswith("\n\n") or not text.strip()):
        style = '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(_FlowList, lambda d, v: d.represent_sequence("tag:yaml.org,2002:seq", v, flow_style=True))
_Dumper.add_representer(_FlowMap, lambda d, v: d.represent_mapping("tag:yaml.org,2002:map", v, flow_style=True))
