"""The notes that Claude Code keeps for one person, in a memory folder outside the repository."""

import re
from pathlib import Path

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import Location
from forge_tui.core.model.roles import RoleName
from forge_tui.sources.classify import role_of
from forge_tui.sources.compiling.entities import concepts_in, errors_in
from forge_tui.sources.compiling.passages import Passage, closing_fence
from forge_tui.sources.compiling.transcripts import Scrubber
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.summaries import LIMIT
from forge_tui.sources.topics import topics_of

_INDEX = "MEMORY.md"
_MOST_NOTES = 500
_POINTER = re.compile(r"(?m)^[ \t]*[-*] +\[[^\]\n]*\]\([^)\n]*\.md\).*$")
_ROLES: dict[str, RoleName] = {"feedback": "constraint", "project": "rationale", "reference": "navigation"}
"""By the `type` of a note, unless its own words say otherwise."""
_SECTIONS: dict[RoleName, str] = {
    "constraint": "## Rule\n\n{text}",
    "rationale": "## Problem\n\n{title}\n\n## Decision\n\n{text}",
    "diagnosis": "## Symptoms\n\n{title}\n\n## Root cause\n\n{text}",
    "runbook": "## Steps\n\n{text}",
    "navigation": "## Start here\n\n{text}",
    "model": "## Responsibilities\n\n{text}",
}


def notes_at(location: Location, given: str) -> list[Path]:
    """The notes of the memory folder that a path names, or the one note."""
    place = (location.root / given).resolve()
    folder = place if place.is_dir() else place.parent
    is_memory = (folder / _INDEX).is_file() or (folder.name == "memory" and folder.parent.parent.name == "projects")
    if place.is_relative_to(location.root) or not is_memory or not place.exists():
        return []
    return sorted(folder.glob("*.md"))[:_MOST_NOTES] if place == folder else [place]


def note_passages(page: Page, scrub: Scrubber) -> list[Passage]:
    """A note with a description is one passage. Any other gives one for each topic."""
    kind = page.field("type").lower() or "".join(re.findall(r"(?m)^ +type: *(\w+)", page.original[:2000])[:1])
    if kind == "user":
        raise UnusableSource("it is about a person, and not about the project")
    described = page.field("description")
    whole = [("note", page.field("name") or page.stem, page.body)]
    topics = whole if described else [(topic.part or "note", topic.title, topic.text) for topic in topics_of(page)]
    passages = []
    for part, heading, written in topics:
        own = scrub(_POINTER.sub("", written))
        if not (blocks := [plain(paragraph) for paragraph in paragraphs(own)]):
            continue
        text = re.sub(r"(?m)^#+ (.+)", r"**\1**", own).strip()
        summary = one_line(scrub(described) or blocks[0], LIMIT)
        title = one_line(scrub(heading.replace("_", " ")), 90) or one_line(summary, 90)
        role = _ROLES["feedback"] if kind == "feedback" else role_of(title, text, _ROLES.get(kind, "model"))
        body = _SECTIONS[role].format(title=title, text=text + closing_fence(text))
        passage = Passage(page.path, part, role, title, summary, body, page.path, concepts=concepts_in(text))
        passage.triggers = errors_in(text) if role == "diagnosis" else []
        passage.invalid_when = "The code that it speaks of is rewritten, or the team decides otherwise"
        passages.append(passage)
    return passages
