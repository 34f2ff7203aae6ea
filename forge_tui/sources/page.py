"""Someone else's document, read into Markdown with its secrets masked."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from forge_tui.core.errors import Json
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.markdown import Section, mark_code, plain, sections
from forge_tui.core.format.secrets import MASK, mask_secrets
from forge_tui.core.format.text import digest, one_line
from forge_tui.core.layout import Location, read_limited
from forge_tui.sources.front_matter import split_front_matter
from forge_tui.sources.markup import from_asciidoc, from_rst

DOCUMENT_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc")
_CONVERTERS: dict[str, Callable[[str], str]] = {".rst": from_rst, ".adoc": from_asciidoc}
MAX_HEADINGS = 2_000
_OWN_START, _OWN_END = (re.compile(rf"<!--\s*forge-memory:{mark}") for mark in (r"start\s*-->", r"end\s*-->\n?"))


class UnusableSource(Exception):
    """A file is left out. The message says why."""


@dataclass(frozen=True)
class Page:
    path: str
    body: str
    front: Json
    hash: str = ""
    masked: int = 0
    original: str = ""
    """The file's own text, to count lines in. Nothing of it may be stored: it is not masked."""

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    @cached_property
    def lines(self) -> list[str]:
        return self.body.split("\n")

    @cached_property
    def prose(self) -> list[str]:
        """The lines, with those of code blocks blank."""
        return ["" if is_code else line for line, is_code in mark_code(self.lines)]

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.body)

    def content(self, section: Section) -> str:
        return "\n".join(self.lines[section.content : section.end])

    def under(self, pattern: str) -> Iterator[str]:
        """The text of each section whose heading is, or stands for, `pattern`."""
        for section in self.sections:
            names = (section.name, plain(section.title).strip(" :："))
            if any(re.fullmatch(pattern, name, re.IGNORECASE) for name in names):
                yield self.content(section)

    def field(self, *keys: str) -> str:
        """The first of some front matter keys that has a value. Case, dashes and underscores do not count."""
        values = {re.sub(r"[-_ ]", "", str(key).lower()): value for key, value in self.front.items()}
        value = next((values[key] for key in keys if values.get(key)), "")
        entries = value if isinstance(value, list) else [value]
        return one_line(", ".join(entry for entry in entries if isinstance(entry, str)))

    @property
    def heading(self) -> str:
        """The first heading, unless it opens a section such as "Context"."""
        first = self.sections[0] if self.sections else None
        if not first or first.name in ("Problem", "Decision", "Symptoms", "status", "状态", "changelog"):
            return ""
        has_peers = first.level > 1 and any(other.level <= first.level for other in self.sections[1:])
        return "" if has_peers and not re.search(r"\d", first.title) else plain(first.title)

    @property
    def stem(self) -> str:
        """The name of the file, or of the folder that it stands for."""
        stands_in = self.file.stem.lower() in ("readme", "index", "_index", "rule") and self.file.parent.name
        return self.file.parent.name if stands_in else self.file.stem


def read_page(location: Location, path: str) -> Page:
    file = location.inside(path)
    if file is None:
        raise UnusableSource("it is a link that leads out of the repository")
    return page_in(file, path)


def page_in(file: Path, path: str) -> Page:
    text = foreign_text(read_limited(file, path), path)
    if not text.strip():
        raise UnusableSource("it is empty")
    typed = as_typed(text)
    foreign = _without_own_blocks(typed)
    safe = mask_secrets(foreign)
    front, body = split_front_matter(safe, path)
    if convert := _CONVERTERS.get(PurePosixPath(path).suffix.lower()):
        body = convert(body)
    page = Page(path, body.strip("\n") + "\n", front, digest(text), safe.count(MASK) - foreign.count(MASK), typed)
    if len(page.sections) > MAX_HEADINGS:
        raise UnusableSource(f"it has more than {MAX_HEADINGS} headings: split it")
    return page


def as_typed(text: str) -> str:
    """Without a terminal's colour codes, and with accents composed, as a question would spell them."""
    return normalize("NFC", re.sub(r"\x1b\[[\d;]*m", "", text))


def _without_own_blocks(text: str) -> str:
    kept, at = [], 0
    while (start := _OWN_START.search(text, at)) and (end := _OWN_END.search(text, start.end())):
        kept.append(text[at : start.start()])
        at = end.end()
    return "".join(kept) + text[at:]
