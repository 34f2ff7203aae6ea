"""The one three-way merge: a record key by key, and the config table by table.

Git goes by lines, and every change adds one at the end of `revisions`. So it stops at any item that both sides have
touched, though the changes fit together.
"""

from typing import Any, NamedTuple, Protocol

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import split_commas
from forge_tui.core.format.toml_text import tables_in

_SIDES = ("ours", "theirs")
_HISTORIES = ("revisions", "steps")
_SENTENCE_LISTS = ("evidence", "triggers", "mentions")
"""Typed without brackets, one of these is a single entry. Any other list is split at its commas."""
_STAMPS = ("verified", "confirmed")


class LineMerge(Protocol):
    """Merges plain text as Git does, and says whether that was clean."""

    def __call__(
        self, base: str, ours: str, theirs: str, favour: str = ..., names: tuple[str, str] = ...
    ) -> tuple[str, bool]: ...


class Merged(NamedTuple):
    text: str
    clashes: list[str]
    """The parts that both sides changed. Unless one side was favoured, they stand between markers."""


class _Typed(NamedTuple):
    """One key, as its author typed it."""

    above: str = ""
    lines: str = ""


def merge_fields(base: Json, ours: Json, theirs: Json) -> tuple[Json, list[str]]:
    """The value of each key that merges, None if it is removed, and the keys that clash."""
    fields, clashes = Json(), list[str]()
    for key in {**ours, **theirs}:
        value, is_clean = _merged_value(key, base.get(key), ours.get(key), theirs.get(key))
        if is_clean:
            fields[key] = value
        else:
            clashes.append(key)
    return fields, clashes


def merge_records(merge_text: LineMerge, base: str, ours: str, theirs: str, favour: str = "") -> Merged:
    """`favour` is "ours" or "theirs"."""
    try:
        was, left, right = (Document.parse(text, "record") for text in (base, ours, theirs))
        if not (left.opening and right.opening):
            raise BadFile("record", 1, "There is no front matter.", "")
        fields, clashes = merge_fields(was.data, left.data, right.data)
        typed = _merged_lines(was, left, right)
        old_front, our_front, their_front = (_front(typed, fields, clashes, doc) for doc in (was, left, right))
        front = their_front if favour == "theirs" else our_front
        if clashes and not favour:
            front = merge_text(old_front, our_front, their_front, names=_SIDES)[0]
    except BadFile:
        text, is_clean = merge_text(base, ours, theirs, favour, _SIDES)
        return Merged(text, [] if is_clean else ["the text"])
    body, is_clean = merge_text(was.body, left.body, right.body, favour, _SIDES)
    return Merged(f"---\n{front}---\n{body}", clashes if is_clean else [*clashes, "the body"])


def merge_config(merge_text: LineMerge, base: str, ours: str, theirs: str, favour: str = "") -> Merged:
    """Each new pack is a table at the end of the file, where Git sees a clash."""
    was, left, right = map(tables_in, (base, ours, theirs))
    tables = {
        name: merge_text(was.get(name, ""), left.get(name, ""), right.get(name, ""), favour, _SIDES)
        for name in left | right
    }
    clashes = [name or "the first keys" for name, (_, is_clean) in tables.items() if not is_clean]
    return Merged("\n".join(text for text, _ in tables.values() if text), clashes)


def _as_typed(doc: Document) -> dict[str, _Typed]:
    """The comments after the last key stand under the empty name."""
    lines, typed, done = [f"{line}\n" for line in doc.front.split("\n")[:-1]], {}, 0
    for key, span in doc.spans.items():
        typed[key] = _Typed("".join(lines[done : span.first]), "".join(lines[max(done, span.first) : span.last + 1]))
        done = span.last + 1
    return typed | {"": _Typed("".join(lines[done:]))}


def _merged_lines(*docs: Document) -> dict[str, _Typed]:
    """Whoever changed a key gives its lines, so that comments and spelling stay."""
    versions, merged = [_as_typed(doc) for doc in docs], {}
    for key in sorted(versions[1] | versions[2], key=lambda key: (key == "", key in _HISTORIES)):
        was, left, right = (version.get(key, _Typed()) for version in versions)
        added = (line for line in right.above.splitlines(True) if line not in (was.above + left.above).splitlines(True))
        above = right.above if left.above == was.above else left.above + "".join(added)
        merged[key] = _Typed(above, right.lines if left.lines == was.lines else left.lines)
    return merged


def _front(typed: dict[str, _Typed], fields: dict[str, Any], clashes: list[str], side: Document) -> str:
    """The merged front matter, with one side's version of the keys that clash."""
    own = _as_typed(side)
    front = "".join(t.above + (own.get(key, _Typed()) if key in clashes else t).lines for key, t in typed.items())
    values = fields | {key: side.data.get(key) for key in clashes}
    return Document.parse(f"---\n{front}---\n", "record").with_fields(values).front


def _merged_value(key: str, was: Any, ours: Any, theirs: Any) -> tuple[Any, bool]:
    if was == ours or ours == theirs:
        return theirs, True
    if was == theirs:
        return ours, True
    if isinstance(ours, list) and isinstance(theirs, list):
        before = _entries(key, was)
        kept = [e for e in ours if e in theirs or e not in before] + [e for e in theirs if e not in ours + before]
        return sorted(kept, key=_moment) if key in _HISTORIES else kept, True
    if key in _STAMPS and ours and theirs:  # A stamp that no longer fits the text or the code says so itself.
        return max(ours, theirs, key=_moment), True
    return None, False


def _entries(key: str, value: Any) -> list[Any]:
    if isinstance(value, str):
        return [value] if key in _SENTENCE_LISTS else split_commas(value)
    return value if isinstance(value, list) else []


def _moment(step: Any) -> str:
    return str(step.get("at", "")) if isinstance(step, dict) else ""
