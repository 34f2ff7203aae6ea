"""A long document as a guide to its parts, and a passage for each part that says something lasting."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from forge_tui.core.format.markdown import mark_code, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.sources.compiling.entities import concepts_in, errors_in
from forge_tui.sources.compiling.gists import role_and_summary, worth
from forge_tui.sources.compiling.numbering import source_lines
from forge_tui.sources.compiling.passages import Passage, closing_fence
from forge_tui.sources.documents import is_post_mortem
from forge_tui.sources.draft import Draft
from forge_tui.sources.page import Page
from forge_tui.sources.summaries import LIMIT, joined

LONG_LINES, LONG_CHARACTERS = 150, 8_000
_TOPIC_LINES, _TOPIC_CHARACTERS = 80, 6_000
_MAX_TOPICS, _GUIDE_ENTRIES = 400, 60
_ONE_STORY = ({"Symptoms", "Root cause"}, {"Symptoms", "How to verify"}, {"Steps"})
_BOOKKEEPING = re.compile(
    r"(?i)[\W\d]*(?:(?:table of )?contents|toc|licen[cs]e|copyright|authors?|acknowledge?ments?|contributors|credits"
    r"|change ?log|release notes|references|see also|links|status|sponsors?|目录|参考)\W*"
)


class _Topic(NamedTuple):
    headings: tuple[str, ...]
    start: int
    end: int


def is_long(page: Page) -> bool:
    """Too long for one item. One incident or one procedure stays whole: its halves are useless apart."""
    if len(page.lines) <= LONG_LINES and len(page.body) <= LONG_CHARACTERS:
        return False
    if is_post_mortem(page) or reading_of(page.path) == "whole":
        return False
    outer = {section.name for section in page.sections if section.level <= 2}
    return not any(story <= outer for story in _ONE_STORY) and len(_topics(page)) > 1


def document_passages(whole: Draft) -> list[Passage]:
    """The guide first, then the parts that explain or demand the most."""
    page, seen = whole.page, Counter[str]()
    numbers = source_lines(page.lines, page.original.split("\n"))
    parts, openings = [], set()
    for topic in _topics(page):
        name = " / ".join(topic.headings) or "Opening"
        seen[name] += 1
        parts.append(_passage(whole, topic, name if seen[name] == 1 else f"{name} ({seen[name]})", numbers))
        if not topic.headings:
            openings.add(parts[-1].part)
    parts = [part for part in parts if not _BOOKKEEPING.fullmatch(part.part.rpartition(" / ")[2])]
    for before, part, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        sides = (("after", before), ("before", after))
        near = (f'{word} "{other.part.rpartition(" / ")[2]}"' for word, other in sides if other)
        part.where = [", ".join([f'In "{whole.title}"', *near])]
    merit = {part.part: worth(part.text) for part in parts}
    best = sorted((part for part in parts if merit[part.part]), key=lambda part: -merit[part.part])
    return [_guide(whole, parts, openings, numbers[-1]), *best]


def _topics(page: Page) -> list[_Topic]:
    cuts: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    has_title = bool(page.heading) and page.sections[0].end == len(page.lines)
    above: list[tuple[int, str]] = []
    reached = 0
    for section in page.sections[1:] if has_title else page.sections:
        if section.start >= reached and len(cuts) < _MAX_TOPICS:
            above = [*(entry for entry in above if entry[0] > section.start), (section.end, _heading(section.title))]
            cuts.append((section.start, tuple(title for _, title in above)))
            reached = section.end if _fits(page.lines[section.start : section.end]) else 0
    ends = [*(start for start, _ in cuts[1:]), len(page.lines)]
    pieces = (_pieces(page, _Topic(names, start, end)) for (start, names), end in zip(cuts, ends, strict=True))
    return [piece for found in pieces for piece in found][:_MAX_TOPICS]


def _heading(title: str) -> str:
    """Without its number, so that a part is still itself when one is added above it."""
    return one_line(re.sub(r"^(?:(?:\d{1,2}|[A-Z])\.)+\d* ", "", plain(title[:500])).strip(" :"), 80) or "Untitled"


def _subject(title: str) -> str:
    """A long title's main part."""
    return title if len(title) <= 40 else max(re.split(r": | [-–—] ", title), key=len)


def _fits(lines: list[str]) -> bool:
    return len(lines) <= _TOPIC_LINES and sum(map(len, lines)) <= _TOPIC_CHARACTERS


def _pieces(page: Page, topic: _Topic) -> Iterator[_Topic]:
    """A long stretch with no heading is cut between paragraphs. Blank ends and bare headings are dropped."""
    held, size = list[int](), 0
    for at, (line, is_code) in enumerate(mark_code(page.lines[topic.start : topic.end]), topic.start):
        if line.strip():
            held.append(at)
            size += len(line)
        is_full = held and (at - held[0] > _TOPIC_LINES or size > _TOPIC_CHARACTERS)
        if held and (at == topic.end - 1 or (is_full and not is_code and not line.strip())):
            if len(held) > 1 or not page.lines[held[0]].startswith("#"):
                yield topic._replace(start=held[0], end=held[-1] + 1)
            held, size = [], 0


def _passage(whole: Draft, topic: _Topic, part: str, numbers: list[int]) -> Passage:
    page = whole.page
    lines = [(numbers[at], page.lines[at]) for at in range(topic.start, topic.end)]
    text = _shortened([line for _, line in lines])
    *outer, heading = topic.headings or [whole.title]
    subject = _subject(whole.title)
    context = outer[-1] if outer and (len(subject) > 40 or len(heading.split()) < 2) else subject
    title = heading if context.lower() in heading.lower() else f"{one_line(context, 50)} – {heading}"
    role, summary = role_and_summary(heading, text)
    first, last = numbers[topic.start], numbers[topic.end - 1]
    pointer = f"{page.path}:{first}-{max(first, last)}"
    passage = Passage(page.path, part, role, title, summary, text, pointer, lines, concepts=concepts_in(text))
    passage.triggers = errors_in(text) if role == "diagnosis" else []
    passage.date, passage.invalid_when = whole.date, f"{page.path} no longer says this"
    return passage


def _shortened(lines: list[str]) -> str:
    """A huge table or listing stays in the source."""
    text = "\n".join(lines)
    if len(text) <= _TOPIC_CHARACTERS * 2:
        return text
    kept = text[: _TOPIC_CHARACTERS * 2].rpartition("\n")[0] or one_line(text, _TOPIC_CHARACTERS)
    return kept + closing_fence(kept) + "\n\n(The source goes on.)"


def _guide(whole: Draft, parts: list[Passage], openings: set[str], last_line: int) -> Passage:
    """`openings` are the parts that stand before the first heading."""
    page = whole.page
    shown = parts if len(parts) <= _GUIDE_ENTRIES else [part for part in parts if " / " not in part.part] or parts
    entries = [f"- {part.part} (`{part.pointer}`){_gist(part)}" for part in shown[:_GUIDE_ENTRIES]]
    if more := len(parts) - len(entries):
        entries.append(f"- and {more} more parts")
    text = f"## Start here\n\n{whole.summary}\n\n## Reading order\n\n" + "\n".join(entries)
    subjects = dict.fromkeys(part.part.partition(" / ")[0] for part in parts if part.part not in openings)
    summary = one_line(f"{page.path} covers {joined(list(subjects), LIMIT)}", LIMIT) if subjects else whole.summary
    lines_in_file = page.original.rstrip().count("\n") + 1
    pointer = f"{page.path}:1-{min(last_line, lines_in_file)}"
    guide = Passage(page.path, "(guide)", "navigation", f"Guide to {whole.title}", summary, text, pointer)
    guide.concepts, guide.date = concepts_in(page.body[:200_000]), whole.date
    guide.invalid_when = f"{page.path} is reorganised or removed"
    return guide


def _gist(part: Passage) -> str:
    heading = part.title.rpartition(" – ")[2]
    gist = part.summary.removeprefix(heading).removeprefix(": ")
    return f": {one_line(gist, 110)}" if gist else ""
