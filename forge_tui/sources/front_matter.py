"""The front matter of other people's documents, in YAML or TOML. Every value is read as text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time

from frontmatter.default_handlers import BaseHandler

from forge_tui.core.errors import BadFile, Json, TooLarge
from forge_tui.core.format.document import Document
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.format.yaml_text import MAX_SIZE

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
        return {}, text
    try:
        front, body = handler.split(start)
    except ValueError:  # It never ends, so it is a rule across the page.
        return {}, text
    if not _KEY.search(front):
        return {}, text
    if len(front.encode()) > MAX_SIZE:
        raise TooLarge(path, 1, "its front matter is larger than 256 KiB: move the bulk into the body", "")
    return handler.load(front), body


def _flattened(table: Json) -> Iterator[tuple[str, str | list[str]]]:
    """Site generators keep a page's own keys in a table such as [extra] or [params]."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value)
        elif isinstance(value, list):
            if entries := [_as_text(entry) for entry in value if not isinstance(entry, dict | list)]:
                yield key, entries
        elif value != "":
            yield key, _as_text(value)


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)
