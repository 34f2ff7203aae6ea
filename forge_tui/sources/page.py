"""Someone else's document, read into Markdown with its secrets masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from dataclasses import field as default
from functools import cached_property
from pathlib import Path, PurePosixPath

from forge_tui.core.errors import Json
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.headings import heading_words, section_name
from forge_tui.core.format.markdown import Section, mark_code, plain, sections
from forge_tui.core.format.secrets import MASK, mask_secrets
from forge_tui.core.format.text import composed, digest, one_line
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.config import load_config
from forge_tui.sources.front_matter import side_fields, split_front_matter
from forge_tui.sources.markup.converting import as_markdown
from forge_tui.sources.side_files import side_file_of
from forge_tui.sources.status_words import OwnWords, folded

DOCUMENT_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc", ".asciidoc")
_OPENS_A_SECTION = (
    "Problem",
    "Decision",
    "Symptoms",
    "status",
    "changelog",
    "summary",
    "abstract",
    "table of contents",
)
_HEADING_ID = re.compile(r"\s*\{:? ?#[^{}]*\}$")
MAX_HEADINGS = 2_000
_OWN_START, _OWN_END = (
    re.compile(rf"<!--\s*forge-memory:(?:rules:)?{mark}") for mark in (r"start\s*-->", r"end\s*-->\n?")
)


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
    part: str | None = None
    """The entry, if this is one of a log's."""
    side_file: str = ""
    """The file beside it that gave some of `front`."""
    side_hash: str = ""
    own_statuses: OwnWords = default(default_factory=dict)
    own_headings: OwnWords = default(default_factory=dict)

    @property
    def place(self) -> str:
        return f"{self.path}, {self.part}" if self.part else self.path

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
        return [
            found._replace(title=_HEADING_ID.sub("", found.title), stands_for=self.section_name(found.title))
            for found in sections(self.body)
        ]

    def section_name(self, heading: str) -> str:
        """The team's own words for a section count too."""
        own = (name for name, words in self.own_headings.items() if heading_words(heading) in map(heading_words, words))
        return next(own, "") or section_name(heading)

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
        values = {_bare_key(str(key)): value for key, value in self.front.items()}
        return one_line(", ".join(_entries(next(filter(None, map(values.get, map(_bare_key, keys))), ""))))

    @property
    def heading(self) -> str:
        """The first heading, unless it opens a section such as "Context"."""
        first = self.sections[0] if self.sections else None
        if not first or first.name in _OPENS_A_SECTION:
            return ""
        has_peers = (first.level > 1 or bool(self.field("title"))) and any(
            other.level <= first.level for other in self.sections[1:]
        )
        is_numbered = re.search(r"\d", first.title) and not self.field("title")
        return "" if has_peers and not is_numbered else plain(first.title)

    @property
    def stem(self) -> str:
        """The name of the file, or of the folder that it stands for."""
        stands_in = self.file.stem.lower() in ("readme", "index", "_index", "rule") and self.file.parent.name
        return self.file.parent.name if stands_in else self.file.stem


def _bare_key(key: str) -> str:
    return re.sub(r"[-_\s]", "", folded(key))


def _entries(value: object) -> Iterator[str]:
    """Without quotes, YAML reads Obsidian's `[[page]]` as a list in a list."""
    if isinstance(value, list):
        yield from (text for entry in value for text in _entries(entry))
    elif isinstance(value, str):
        yield value


def read_page(location: Location, path: str) -> Page:
    file = location.inside(path)
    if file is None:
        raise UnusableSource("it is a link that leads out of the repository")
    config = load_config(location)
    page = replace(page_in(file, path), own_statuses=config.import_statuses, own_headings=config.import_headings)
    if side := side_file_of(location, path):
        fields = side_fields(mask_secrets(as_typed(side[1])))
        page = replace(page, front=page.front | fields, side_file=side[0], side_hash=digest(side[1]))
    return page


def page_in(file: Path, path: str) -> Page:
    text = foreign_text(read_limited(file, path), path)
    if not text.strip():
        raise UnusableSource("it is empty")
    typed = as_typed(text)
    foreign = _without_own_blocks(typed)
    safe = mask_secrets(foreign)
    front, body = split_front_matter(safe, path)
    try:
        body = as_markdown(body, path)
    except RecursionError:
        raise UnusableSource("its lists or quotations are nested too deeply: flatten them") from None
    page = Page(path, body.strip("\n") + "\n", front, digest(text), safe.count(MASK) - foreign.count(MASK), typed)
    if len(page.sections) > MAX_HEADINGS:
        raise UnusableSource(f"it has more than {MAX_HEADINGS} headings: split it")
    return page


def as_typed(text: str) -> str:
    """Without a terminal's colour codes, and with accents composed, as a question would spell them."""
    return composed(re.sub(r"\x1b\[[\d;]*m", "", text))


def _without_own_blocks(text: str) -> str:
    kept, at = [], 0
    while (start := _OWN_START.search(text, at)) and (end := _OWN_END.search(text, start.end())):
        kept.append(text[at : start.start()])
        at = end.end()
    return "".join(kept) + text[at:]
