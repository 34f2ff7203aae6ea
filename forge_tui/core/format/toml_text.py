"""TOML: tomllib reads it, and tomlkit edits it, so that comments and layout stay."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.encoding import decode, plain_text
from forge_tui.core.format.text import with_line_endings_of

_DEEP_KEY = r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){31}"""


def parse_toml(text: str, name: str) -> Json:
    # tomllib takes time and memory by the square of a dotted key's length.
    if text.count(".") >= 32 and (deep := re.search(_DEEP_KEY, text)):
        raise BadFile(name, text.count("\n", 0, deep.start()) + 1, "A key nests more than 32 deep.", "Flatten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        why = "it nests too deep" if isinstance(error, RecursionError) else str(error).partition(" (at ")[0]
        raise BadFile(name, line, f"This is not valid TOML: {why}.", _fix_for(text, line)) from None


def _fix_for(text: str, line: int) -> str:
    if "<<<<<<< " in text:
        return "A merge left its markers. Keep the right lines, and remove them."
    if re.search("[\xa0\u3000“”‘’]", "".join(text.split("\n")[line - 1 : line])):
        return "Retype its spaces and quotes: some are typographic ones."
    return "Correct that line."


def with_setting(data: bytes, name: str, key: Sequence[str], value: object) -> bytes:
    """A file with one value set, and saved the way it was. None removes the value, and a dict sets a table's keys."""
    text = plain_text(data, name)
    wanted = parse_toml(text, name)
    _set(wanted, key, value)
    for edited in _edits(text, key, value):
        with suppress(BadFile):
            if _without_empty_tables(parse_toml(edited, name)) == _without_empty_tables(wanted):
                raw, encoding = decode(data, name)
                mark = "\ufeff" if raw.startswith("\ufeff") else ""
                return (mark + with_line_endings_of(raw, edited.rstrip("\n") + "\n")).encode(encoding)
    fix = f"Write it under a header of its own, such as [{'.'.join(key[:2])}]."
    raise BadFile(name, 1, "This setting cannot be changed without disturbing others.", fix, ".".join(key))


def _edits(text: str, key: Sequence[str], value: object) -> Iterator[str]:
    """Ways to make the edit, the gentlest first.

    tomlkit counts the comments above a header to the table before it, and can put a new table among dotted keys.
    """
    import tomlkit

    if value is None:
        header = tomllib.loads(f"[{'.'.join(key)}]")
        yield "".join(_closing_comments(part) if _header_of(part) == header else part for part in _parts(text))
    else:
        added: Json = {}
        _set(added, key, value)
        yield f"{text.rstrip()}\n\n{tomlkit.dumps(added)}"
    document = tomlkit.parse(text)
    _set(document, key, value)
    yield tomlkit.dumps(document)


def _header_of(part: str) -> Json:
    first = part.lstrip().partition("\n")[0]
    return tomllib.loads(first) if first.startswith("[") else {}


def _closing_comments(part: str) -> str:
    """They are about what follows."""
    closing = takewhile(lambda line: line.lstrip()[:1] in ("", "#"), reversed(part.splitlines(keepends=True)))
    return "".join(reversed(list(closing))).lstrip("\n")


def _without_empty_tables(table: Json) -> Json:
    inner = {key: _without_empty_tables(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in inner.items() if value != {}}


def _set(table: Json, key: Sequence[str], value: object) -> None:
    name = next((typed for typed in table if typed.lower() == key[0]), key[0])
    if len(key) > 1 and name in table:
        _set(table[name], key[1:], value)
    elif value is None:
        if len(key) == 1:
            table.pop(name, None)
    elif isinstance(value, dict) and name in table:
        for inner in [*table[name], *value]:
            if table[name].get(inner) != value.get(inner):
                _set(table[name], [inner], value.get(inner))
    else:
        for outer in reversed(key[1:]):
            value = {outer: value}
        table[name] = value


def tables_in(text: str) -> dict[str, str]:
    """The text of each table, by its header. What stands above the first has none."""
    tables = dict[str, str]()
    for part in filter(str.strip, _parts(text)):
        header = part.lstrip().partition("]")[0] + "]" if part.lstrip().startswith("[") else ""
        tables[header] = tables.get(header, "") + part.rstrip("\n") + "\n"
    return tables


def _parts(text: str) -> Iterator[str]:
    part = ""
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            with suppress(BadFile):  # Then the bracket stands inside a list or a string that is still open.
                parse_toml(part, "")
                yield part
                part = ""
        part += line
    yield part
