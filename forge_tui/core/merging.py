"""Merging two versions of a record key by key.

Git goes by lines, and every change adds one at the end of `revisions`. So it stops at any item that both sides have
touched, though the changes fit together.
"""

from typing import Any, NamedTuple

from forge_tui.core.document import Document
from forge_tui.core.errors import BadFile
from forge_tui.core.git import Git

_HISTORIES = ("revisions", "steps")
_STAMPS = ("verified", "confirmed")


class Merged(NamedTuple):
    text: str
    clashes: list[str]
    """The parts that both sides changed. Unless one side was favoured, they stand between markers."""


def merge_records(git: Git, base: str, ours: str, theirs: str, favour: str = "") -> Merged:
    """`favour` is "ours" or "theirs"."""
    try:
        was, left, right = (Document.parse(text, "record") for text in (base, ours, theirs))
        if not (left.opening and right.opening):
            raise BadFile("record", 1, "There is no front matter.", "")
        fields, clashes = dict[str, Any](), list[str]()
        for key in dict.fromkeys([*left.data, *right.data]):
            value, is_clean = _merged_value(key, *(doc.data.get(key) for doc in (was, left, right)))
            fields |= {key: value} if is_clean else {}
            clashes += [key] * (not is_clean)
        left, right = left.with_fields(fields), right.with_fields(fields)
        if clashes and not favour:
            front = git.merge_text(was.with_fields(fields).front, left.front, right.front)[0]
        else:
            front = left.with_fields({key: right.data.get(key) for key in clashes * (favour == "theirs")}).front
    except BadFile:
        text, is_clean = git.merge_text(base, ours, theirs, favour)
        return Merged(text, ["the text"] * (not is_clean))
    body, is_clean = git.merge_text(was.body, left.body, right.body, favour)
    return Merged(f"---\n{front}---\n{body}", clashes + ["the body"] * (not is_clean))


def _merged_value(key: str, was: Any, ours: Any, theirs: Any) -> tuple[Any, bool]:
    if was == ours or ours == theirs:
        return theirs, True
    if was == theirs:
        return ours, True
    if isinstance(ours, list) and isinstance(theirs, list):
        before = was if isinstance(was, list) else []
        kept = [e for e in ours if e in theirs or e not in before] + [e for e in theirs if e not in ours + before]
        return sorted(kept, key=_moment) if key in _HISTORIES else kept, True
    if key in _STAMPS and ours and theirs:  # A stamp that no longer fits the text or the code says so itself.
        return max(ours, theirs, key=_moment), True
    return None, False


def _moment(step: Any) -> str:
    return str(step.get("at", "")) if isinstance(step, dict) else ""
