"""The paths, symbols and commands that a text names, whether or not the repository has them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from forge_tui.core.format.markdown import mark_code
from forge_tui.index.code_links.commands import commands_named

URL = re.compile(r"https?://[^\s)>\]]*")
COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]")
"""In a name of several words. One such as `Update` could be anybody's."""
_WORD = re.compile(r"[\w@.%/-]{3,200}", re.ASCII)
_NAME = re.compile(r"[A-Za-z_]\w{3,80}", re.ASCII)
_SPAN = re.compile(r"`+([^`\n]{3,200})`+")
_DEFINITION = re.compile(r"\b(?:class|interface|struct|enum|trait|type|def|func|fn|function|message)\s+(\w{4,80})")
_VERSION_FOLDER = re.compile(r"`(v\d)`")
_DOTTED = re.compile(r"[a-z_]\w*(?:\.[A-Za-z_]\w*)+", re.ASCII)
_SUFFIXES = ("toml", "json", "yaml", "yml", "xml", "proto", "go", "py", "rs", "js", "ts", "md", "txt", "log", "db")


class Names(NamedTuple):
    """How often each is named."""

    paths: dict[str, int]
    symbols: dict[str, int]
    commands: dict[str, int]


def names_in(text: str) -> Names:
    paths = Counter([*path_words(text), *_VERSION_FOLDER.findall(text)])
    return Names(dict(paths), dict(Counter(_symbols(text))), dict(Counter(_commands(text))))


def path_words(text: str) -> Iterator[str]:
    # Of a web address, only a link to a file of some repository can name one of ours.
    text = URL.sub(lambda url: "".join(re.findall(r"/(?:blob|tree)/[^/]+/([^#?]*/[^#?]*)", url[0])), text)
    quoted = set(re.findall(r"`([^`\s]+)`", text))
    for word in _WORD.findall(text):
        name = unquote(word).rstrip(".")
        if "/" in name or "." in name or name in quoted:
            yield name


def as_module_path(name: str) -> str | None:
    """`shop.mail.outbox` stands for `shop/mail/outbox`."""
    is_module = _DOTTED.fullmatch(name) and name.rpartition(".")[2] not in _SUFFIXES
    return name.replace(".", "/") if is_module else None


def _commands(text: str) -> Iterator[str]:
    for line, is_code in mark_code(text.split("\n")):
        for code in [line] if is_code else _SPAN.findall(line):
            yield from commands_named(code)


def _symbols(text: str) -> Iterator[str]:
    """A sample uses many names that it is not about, so there only what it defines counts."""
    for line, is_code in mark_code(URL.sub("", text).split("\n")):
        if is_code:
            found = _DEFINITION.findall(line)
        else:
            spans = (span for span in _SPAN.findall(line) if "/" not in span)
            found = [name for span in spans for name in _NAME.findall(span)]
        yield from filter(COMPOUND.search, found)
