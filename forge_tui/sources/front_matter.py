"""The front matter of other people's documents, in YAML or TOML. Every value is read as text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from email.parser import HeaderParser
from textwrap import dedent

from frontmatter.default_handlers import BaseHandler

from forge_tui.core.errors import BadFile, Json, TooLarge
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.format.yaml_text import MAX_SIZE

_MAX_HEADER_BLOCK = 20_000
_HEADER_BLOCK = re.compile(r"(?:(?:```\w*|<pre>)\n)?((?: {0,4}[\w-]+:.*\n(?:[ \t]+\S.*\n)*+)++)(?:```|</pre>|\n|\Z)")
_KEY = re.compile(r"(?m)^([\w-]+)[ \t]*[:=][ \t]*(.*(?:\n[ \t]*- .*)*)")


class _YamlHandler(BaseHandler):
    # The library's own boundary takes a rule of any length, and the blank lines after it.
    FM_BOUNDARY = re.compile(r"^---[ \t]*$\n?", re.MULTILINE)

    def load(self, fm: str) -> Json:
        try:
            front = Document.parse(f"---\n{fm}---\n", "").data
        except BadFile:  # As people type it. Read what is plain, and keep the whole.
            pairs = ((key, re.sub(r"\n[ \t]*- ", ", ", value).strip(" ,\"'")) for key, value in _KEY.findall(fm))
            return {key: value for key, value in pairs if value} | {"as_written": fm}
        comments = re.findall(r"(?m)^#+ *(\S.*)", fm)
        return {key: value for key, value in front.items() if value} | ({"comments": comments} if comments else {})


class _TomlHandler(_YamlHandler):
    FM_BOUNDARY = re.compile(r"^\+\+\+[ \t]*$\n?", re.MULTILINE)

    def load(self, fm: str) -> Json:
        with suppress(BadFile):
            return {**dict(_flattened(parse_toml(fm, ""))), "as_written": fm}
        return super().load(fm)


def split_front_matter(text: str, path: str) -> tuple[Json, str]:
    """The keys and the body. `frontmatter.parse` is not used, as it strips the indent of the body's first line."""
    start = text.lstrip()
    handler = next((handler for handler in (_YamlHandler(), _TomlHandler()) if handler.detect(start)), None)
    if handler is None:
        return _split_header_block(start) or ({}, text)
    try:
        front, body = handler.split(start)
    except ValueError:  # It never ends, so it is a rule across the page.
        return {}, text
    if not _KEY.search(front):
        return {}, text
    if len(front.encode()) > MAX_SIZE:
        raise TooLarge(path, 1, "its front matter is larger than 256 KiB: move the bulk into the body", "")
    return handler.load(front), body


def side_fields(text: str) -> Json:
    """Of a YAML file beside the document. Its comments and tables are the template's and the tools'."""
    fields = _YamlHandler().load(re.sub(r"(?m)^(?:---|\s*#.*)$", "", text[:MAX_SIZE]) + "\n")
    return {key: value for key, value in fields.items() if key != "as_written" and _is_plain(value)}


def _is_plain(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(entry, str) for entry in value))


def _split_header_block(text: str) -> tuple[Json, str] | None:
    """Lines such as a mail's headers, with which PEPs and their kin begin."""
    found = _HEADER_BLOCK.match(text[:_MAX_HEADER_BLOCK].rstrip("\n") + "\n")
    headers = HeaderParser().parsestr(dedent(found[1])) if found else None
    if not (found and headers and headers["title"]):
        return None
    return {key: one_line(str(value)) for key, value in headers.items() if str(value).strip()}, text[found.end() :]


def _flattened(table: Json) -> Iterator[tuple[str, str | list[str]]]:
    """Site generators keep a page's own keys in a table such as [extra] or [params]. Those at the top win."""
    for key, value in sorted(table.items(), key=lambda entry: isinstance(entry[1], dict)):
        if isinstance(value, dict):
            yield from (entry for entry in _flattened(value) if entry[0] not in table)
        elif isinstance(value, list):
            if entries := [_as_text(entry) for entry in value if not isinstance(entry, dict | list)]:
                yield key, entries
        elif value != "":
            yield key, _as_text(value)


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)
