"""Cutting a long document into its topics, with no line left over."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from forge_tui.core.format.markdown import Section, has_text, plain
from forge_tui.sources.page import Page

MAX_LINES = 60


class Topic(NamedTuple):
    part: str
    """The headings that lead to it, or "" for the text before the first topic."""
    title: str
    text: str


def topics_of(page: Page, finest: bool = False) -> list[Topic]:
    """A topic is cut at its inner headings if it is long, and with `finest` down to the third level in any case."""
    headings = page.sections[1:] if page.heading and len(page.sections) > 1 else page.sections
    level = max(2, min((section.level for section in headings), default=2))
    level = max(level, 3) if finest else level
    cuts = [(0, "", "")]
    for section in headings if len(page.sections) > 1 or not page.heading else []:
        if section.level <= level:
            cuts += _cuts(page, section, level, "")
    topics: list[Topic] = []
    seen: Counter[str] = Counter()
    carried = ""  # A heading with nothing under it goes with the next topic.
    for (start, part, title), (end, _, _) in zip(cuts, [*cuts[1:], (len(page.lines), "", "")], strict=True):
        carried += "".join(f"{line}\n" for line in page.lines[start:end])
        if has_text(carried):
            seen[part] += 1
            topics.append(
                Topic(part if seen[part] == 1 else f"{part} ({seen[part]})", title, carried.strip("\n") + "\n")
            )
            carried = ""
    if topics and carried.strip():
        topics[-1] = topics[-1]._replace(text=f"{topics[-1].text}\n{carried.strip()}\n")
    return topics


def _cuts(page: Page, section: Section, level: int, above: str) -> Iterator[tuple[int, str, str]]:
    title = plain(section.title).strip(" :") or "Untitled"
    part = f"{above} / {title}" if above else title
    yield section.start, part, title
    if section.level >= level and section.end - section.start > MAX_LINES:
        inner = [other for other in page.sections if section.start < other.start < section.end]
        top = min((other.level for other in inner), default=0)
        for child in (other for other in inner if other.level == top):
            yield from _cuts(page, child, level, part)
