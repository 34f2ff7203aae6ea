"""Letting a model choose and word passages. What the source does not bear out is dropped."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.markdown import plain
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.roles import ROLES
from forge_tui.sources.compiling.entities import MAX_CONCEPTS
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.summaries import LIMIT

if TYPE_CHECKING:
    from forge_tui.language_model.model_client import LanguageModel

DECLINED = "declined-passages"
_AT_ONCE, _MAX_CHARACTERS, _SHORTEST_QUOTE = 5, 8_000, 12
_REQUEST = (
    "These passages come from a software project's documents, commits or conversations. For each, say whether it holds "
    "lasting knowledge that the code itself cannot tell (keep). If so, give its role ("
    + "; ".join(f"{role.name}: {role.question}" for role in ROLES.values())
    + f"), a short title, a summary of at most {LIMIT} characters that stands alone and states the point itself, the "
    "entities that it is about as it spells them, and a word-for-word quote that bears the summary out, with the "
    "number of the line on which the quote starts. Add nothing that the passage does not say."
)


class PassageVerdict(BaseModel):
    passage: int
    keep: bool
    role: str = ""
    title: str = ""
    summary: str = ""
    entities: list[str] = Field(default_factory=list)
    quote: str = ""
    line: int = 0


class PassageVerdicts(BaseModel):
    readings: list[PassageVerdict]


class Polisher:
    """It remembers what the model declined, by hash alone, so that asking again cannot bring a different answer."""

    def __init__(self, model: "LanguageModel", state_dir: Path) -> None:
        self.model, self.file = model, state_dir / DECLINED
        self.warnings: list[Notice] = []
        self.declined: list[Passage] = []
        self._unfounded = 0

    def polish(self, passages: Sequence[Passage]) -> list[Passage]:
        before = set[str]()
        with suppress(OSError, ValueError):
            before = set(self.file.read_text(encoding="ascii").split())
        self.declined = [passage for passage in passages if passage.hash in before]
        asked = [passage for passage in passages if passage.lines and passage.hash not in before]
        worded: dict[tuple[str, str], Passage] = {}
        try:
            for start in range(0, len(asked), _AT_ONCE):
                worded |= {passage.key: passage for passage in self._ask(asked[start : start + _AT_ONCE])}
        except ForgeError as error:
            why = f"{error.message} The source's own words were used instead. {error.fix}"
            self.warnings.append(Notice(NoticeKind.FALLBACK, why))
        if self._unfounded:
            count = plural(self._unfounded, "passage")
            why = f"The source does not bear the model out on {count}, which keep its words."
            self.warnings.append(Notice(NoticeKind.FALLBACK, why))
        gone = {passage.hash for passage in self.declined}
        with suppress(OSError):
            self.file.write_text("\n".join(sorted(before | gone)), encoding="ascii")
        return [worded.get(passage.key, passage) for passage in passages if passage.hash not in gone]

    def _ask(self, passages: Sequence[Passage]) -> list[Passage]:
        material = [{"passage": at, "title": p.title, "lines": _numbered(p)} for at, p in enumerate(passages, 1)]
        answer = self.model.ask(_REQUEST, {"passages": material}, PassageVerdicts)
        readings, worded = {reading.passage: reading for reading in answer.readings}, []
        for at, passage in enumerate(passages, 1):
            reading = readings.get(at)
            if reading and not reading.keep:
                self.declined.append(passage)
            elif reading and _is_founded(reading, passage):
                worded.append(_reworded(passage, reading, self.model.name))
            else:
                self._unfounded += 1
        return worded


def _numbered(passage: Passage) -> list[str]:
    text = "\n".join(f"{number}: {line}" for number, line in passage.lines if line.strip())
    return text[:_MAX_CHARACTERS].split("\n")


def _flat(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _is_founded(reading: PassageVerdict, passage: Passage) -> bool:
    """The quote starts on the line that was named, and the summary's numbers and code names are the source's."""
    quote, whole = _flat(reading.quote), _flat(" ".join([passage.title, *(line for _, line in passage.lines)]))
    on_line = _flat(" ".join(line for number, line in passage.lines if number == reading.line))
    onward = _flat(" ".join(line for number, line in passage.lines if number >= reading.line))
    said = f"{one_line(reading.title, 120)} {one_line(reading.summary, LIMIT)}"
    facts = re.findall(r"`[^`]+`|\d+|\w+(?:[_./]\w+)+|\w*[a-z][A-Z]\w*", said, re.ASCII)
    return (
        len(quote.encode()) >= _SHORTEST_QUOTE
        and 0 <= onward.find(quote) < len(on_line)
        and reading.role.lower() in ROLES
        and bool(_flat(reading.summary))
        and all(re.search(rf"(?<!\d){re.escape(_flat(fact))}(?!\d)", whole) for fact in facts)
    )


def _reworded(passage: Passage, reading: PassageVerdict, model: str) -> Passage:
    whole = _flat(passage.text)
    entities = [one_line(name, 60) for name in reading.entities[:50] if _flat(name) and _flat(name) in whole]
    summary = one_line(plain(reading.summary[:2000].replace("\0", "")), LIMIT)
    return replace(
        passage,
        role=ROLES[reading.role.lower()].name,
        title=one_line(plain(reading.title[:2000].replace("\0", "")), 120) or one_line(summary, 90),
        summary=summary,
        concepts=list(dict.fromkeys(entities or passage.concepts))[:MAX_CONCEPTS],
        is_hunch=False,
        worded_by=re.split(r"[/\\]", model)[-1],
    )
