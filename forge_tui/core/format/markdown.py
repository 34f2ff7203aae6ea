"""Just enough Markdown structure: headings, sections and prose. It runs on every file, so it is a line scan."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from forge_tui.core.errors import BadFile
from forge_tui.core.format.headings import section_name

_FENCE = re.compile(r"\s*(`{3,}+(?=[^`]*$)|~{3,})")
_ATX = re.compile(r" {0,3}(#{1,6})(?:[^\S\n]+|(?=[\u3040-\u9fff]))(\S.*)")
WIKI_LINK = re.compile(
    r"!?\[\[(?P<page>[^\s\[\]|#`][^\[\]|#`\n]{0,200}?)(?:#(?P<heading>[^\[\]|\n]{1,200}?))?"
    r"(?:\\?\|(?P<text>[^\[\]\n]{1,200}))?\]\](?![(`])"
)
"""Obsidian's `[[page#heading|text]]`."""
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*$")


class Section(NamedTuple):
    """A heading with all that is under it. `start`, `content` and `end` count lines from 0."""

    level: int
    title: str
    start: int
    content: int
    end: int
    stands_for: str = ""
    """The section, where an import has looked it up among a team's own words too."""

    @property
    def name(self) -> str:
        return self.stands_for or section_name(self.title)


def mark_code(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a fenced code block."""
    fence = ""
    for line in lines:
        found = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if fence:
            if found and found[1].startswith(fence) and not line[found.end() :].strip():
                fence = ""
            yield line, True
        else:
            fence = found[1] if found else ""
            yield line, bool(fence)


def sections(text: str) -> list[Section]:
    return list(_scan_sections(text))


@lru_cache(maxsize=4)  # One body is asked about several times in a row.
def _scan_sections(text: str) -> list[Section]:
    lines = text.split("\n")
    found: list[Section] = []
    open_ones: list[int] = []
    previous, paragraph, in_comment = "", 0, False
    for number, (line, is_code) in enumerate(mark_code(lines)):
        heading = None
        if in_comment or (not is_code and line.startswith("<!--")):
            in_comment, is_code = "-->" not in line, True
        elif not is_code and (atx := _ATX.match(line)):
            title = atx[2].rstrip()
            bare = title.rstrip("#")
            heading = Section(len(atx[1]), bare.rstrip() if bare.endswith(" ") else title, number, number + 1, 0)
        elif not is_code and paragraph == 1 and _UNDERLINE.match(line) and previous.lstrip()[:2] not in ("- ", "* "):
            heading = Section(1 if "=" in line else 2, previous.strip(), number - 1, number + 1, 0)
        if heading:
            while open_ones and found[open_ones[-1]].level >= heading.level:
                closed = open_ones.pop()
                found[closed] = found[closed]._replace(end=heading.start)
            open_ones.append(len(found))
            found.append(heading._replace(end=len(lines)))
        previous, paragraph = line, 0 if heading or is_code or not line.strip() else paragraph + 1
    return found


def section_text(text: str, heading: str) -> str | None:
    """What stands under a heading or any of its synonyms. The very words come first."""
    everything, lines = sections(text), text.split("\n")
    exact = [section for section in everything if section.title.casefold() == heading.casefold()]
    matches = exact or [section for section in everything if section.name == section_name(heading)]
    contents = ["\n".join(lines[section.content : section.end]).strip("\n") for section in matches]
    return next((content for content in contents if has_text(content)), "" if contents else None)


def filled_sections(text: str) -> set[str]:
    lines = text.split("\n")
    return {s.name for s in sections(text) if has_text("\n".join(lines[s.content : s.end]))}


def heading_id(title: str) -> str:
    """What a link to a heading ends in, as on GitHub."""
    return re.sub(r"[^\w -]", "", title.strip().lower()).replace(" ", "-")


def without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


def has_text(text: str) -> bool:
    """Whether there is anything but headings, comments and placeholders."""
    for line in without_comments(text).split("\n"):
        words = line.strip(" \t-*_.…").lower()
        if words and words not in ("todo", "tbd") and not _ATX.match(line) and any(c.isalnum() for c in words):
            return True
    return False


def plain(text: str) -> str:
    """Inline Markdown as it reads: no link targets, emphasis marks or backticks."""
    text = WIKI_LINK.sub(lambda link: link["text"] or link["page"], text) if "[[" in text else text
    text = re.sub(r"!?\[([^\[\]]{0,300})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,100}\])", r"\1", without_comments(text))
    parts = re.split(r"(?<!`)`++([^`]++)`+", text)
    for index in range(0, len(parts), 2):
        prose = re.sub(r"(?<!\\)\*\*|(?<![\w\\])[*_]{1,2}(?=\w)|(?<=[\w.!?)])[*_]{1,2}(?!\w)", "", parts[index])
        parts[index] = re.sub(r"\\([#*_\[\]<>])", r"\1", prose)
    return " ".join("".join(parts).split())


def substance(text: str) -> str:
    """A text's words and signs, without its markup, wrapping, case or link targets."""
    lines = re.sub(r"(?m)^[ \t>]*+(?:\d+[.)] |\[[^\]\n]+\]: .*|(?:```|~~~).*)?", "", text)
    return " ".join(re.findall(r"(?<![\w-])-\d|[^\W_]+|[<>!]=?|[=%≤≥]|~~", plain(lines).casefold()))


def paragraphs(text: str) -> Iterator[str]:
    """Each paragraph and list entry, on one line. Code, tables, headings and images are left out."""
    held: list[str] = []
    for line, is_code in mark_code([*without_comments(text).split("\n"), ""]):
        stripped = line.strip().lstrip("> ")
        bullet = re.match(r"(?:[-*+]|#\.|\d+[.)])\s+(?:\[[ x]\]\s+)?", stripped)
        skipped = is_code or not stripped or re.match(r"#+ |\||<\w|\[?!\[|\[[^\]]+\]:|[-=*_]{3,}$|\.\. ", stripped)
        if held and (skipped or bullet):
            yield " ".join(held)
            held = []
        if not skipped:
            held.append(stripped[bullet.end() if bullet else 0 :])


def refuse_merge_markers(text: str, name: str) -> None:
    for number, (line, is_code) in enumerate(mark_code(text.split("\n")), 1) if "<<<<<<< " in text else ():
        if re.match("<{7,} ", line) and not is_code:
            raise BadFile(
                name, number, "A merge left its markers here.", "Keep the right lines, and remove the markers."
            )
