"""Adding to and removing from a JSON file in place, so that its comments and layout stay."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

# An unclosed string or comment still matches, up to its end. Otherwise searching would take quadratic time.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[{{}}\[\]:,]|[^\s{{}}\[\]:,/\"]+")


class _Member(NamedTuple):
    key: str | None
    start: int
    value: int
    end: int


def _tokens(text: str, start: int = 0) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text, start) if token[0][0] not in "/\ufeff"]


def parse(text: str) -> Any:
    """A ValueError says what is wrong. Comments and trailing commas are allowed."""
    blanked = re.sub(rf"({_STRING})|{_COMMENT}", _blanked, text.lstrip("\ufeff"))
    try:
        return json.loads(re.sub(rf"({_STRING})|,(?=\s*[}}\]])", lambda m: m[1] or "", blanked))
    except RecursionError:
        raise ValueError("it nests too deep") from None


def _blanked(found: re.Match[str]) -> str:
    if found[0].startswith("/*") and not found[0][2:].endswith("*/"):
        raise ValueError("a comment is never closed")
    return found[1] or " " + "\n" * found[0].count("\n")


def is_blank(text: str) -> bool:
    """Whether there is nothing but comments."""
    return not _tokens(text)


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Of the object or array that opens there, and where it closes."""
    members: list[_Member] = []
    depth, held = 0, list[re.Match[str]]()
    for token in _tokens(text, opening + 1):
        if depth == 0 and token[0] in (",", "}", "]"):
            if held:
                members.append(_member_of(held, has_key=text[opening] == "{"))
            if token[0] != ",":
                return members, token.start()
            held = []
        else:
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            held.append(token)
    raise ValueError("a bracket is never closed")


def _member_of(tokens: list[re.Match[str]], has_key: bool) -> _Member:
    if not has_key:
        return _Member(None, tokens[0].start(), tokens[0].start(), tokens[-1].end())
    key, _colon, value, *_ = tokens
    return _Member(json.loads(key[0]), key.start(), value.start(), tokens[-1].end())


def add(text: str, path: list[str], value: Any, is_ours: Callable[[Any], bool]) -> str:
    """Put `value` at a path of keys. What is there stays, and a list gets our entries unless it has one of ours."""
    opening = _tokens(text)[0].start()
    for depth, key in enumerate(path):
        if text[opening] != "{":
            raise ValueError(f"{'.'.join(path[:depth]) or 'the file'} is not an object")
        found = next((member for member in _members(text, opening)[0] if member.key == key), None)
        if found is None:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _append(text, opening, f"{json.dumps(key)}: {json.dumps(value, indent=2)}")
        opening = found.value
    if isinstance(value, list) and text[opening] != "[":
        raise ValueError(f"{'.'.join(path)} is not a list")
    for entry in value if isinstance(value, list) else ():
        if not any(is_ours(parse(text[member.start : member.end])) for member in _members(text, opening)[0]):
            text = _append(text, opening, json.dumps(entry, indent=2))
    return text


def _append(text: str, opening: int, member: str) -> str:
    members, closing = _members(text, opening)
    line = text[text.rfind("\n", 0, opening) + 1 :]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    after = members[-1].end if members else opening + 1
    between = text[after:closing].rstrip()
    comma = "," if members and not _tokens(between) else ""
    added = f"\n{member}".replace("\n", f"\n{indent}  ")
    return f"{text[:after]}{comma}{between}{added}\n{indent}{text[closing:]}"


def remove(text: str, path: Sequence[str | int], is_ours: Callable[[Any], bool], entries: bool = False) -> str:
    """Remove the value at a path if it is ours, or such `entries` of the list there. What that empties goes too."""
    opening, holder = _tokens(text)[0].start(), path if entries else path[:-1]
    for key in holder:
        found = next((one for at, one in enumerate(_members(text, opening)[0]) if key in (one.key, at)), None)
        if found is None or text[found.value] not in "{[":
            return text
        opening = found.value
    members, closing = _members(text, opening)
    doomed = next(
        (m for m in members if (entries or m.key == path[-1]) and is_ours(parse(text[m.value : m.end]))), None
    )
    if doomed is None:
        return text
    if (
        len(members) == 1
        and holder
        and not re.search("/[/*]", text[opening : doomed.start] + text[doomed.end : closing])
    ):
        return remove(text, holder, lambda _: True)
    following, head, tail = _tokens(text, doomed.end)[0], text[: doomed.start].rstrip(), text[doomed.end :]
    if following[0] == ",":
        tail = text[doomed.end : following.start()] + text[following.end() :]
    elif (comma := _tokens(head)[-1])[0] == ",":
        head = head[: comma.start()] + head[comma.end() :]
    after_comment = "//" in head.rpartition("\n")[2] and not tail.lstrip(" \t").startswith("\n")
    return f"{head}\n{tail}" if after_comment else head + tail
