"""A piece of a source that may be worth keeping, and which of many are offered."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.format.text import digest, plural
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.roles import RoleName

LIMIT = 20
NumberedLine = tuple[int, str]
"""A line's number in its source, and its text."""


@dataclass
class Passage:
    source: str
    """A path in the repository, or a name for what has none."""
    part: str
    role: RoleName
    title: str
    summary: str
    text: str
    pointer: str
    """Where it is, as evidence is cited."""
    lines: Sequence[NumberedLine] = ()
    """What a model may read. With none, it is not asked."""
    where: list[str] = field(default_factory=list)
    """More ways to find it, and what lies around it."""
    evidence: list[str] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    scope: str = "project"
    date: str = ""
    invalid_when: str = ""
    origin: Literal["conversation", "commit", "document"] = "conversation"
    is_hunch: bool = False
    """No wording rule speaks for it, so it is offered only if a model does."""
    worded_by: str = ""
    """The model that wrote its summary."""

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.part

    @property
    def hash(self) -> str:
        return digest(self.text)

    @property
    def appendix(self) -> str:
        return "\n## Source\n\n" + "".join(f"- {place}\n" for place in (f"`{self.pointer}`", *self.where))


def closing_fence(text: str) -> str:
    """What to add to a text that was cut, in case the cut fell inside a code block."""
    *_, (_, is_code) = mark_code([*text.split("\n"), ""])
    return "\n```" if is_code else ""


def distinct(passages: Sequence[Passage]) -> list[Passage]:
    first: dict[str, Passage] = {}
    return [passage for passage in passages if first.setdefault(passage.hash, passage) is passage]


def capped(passages: Sequence[Passage], limit: int) -> tuple[list[Passage], list[Passage]]:
    """Those to offer, and the rest. Sources take turns, each with its best first.

    What an earlier import brought counts too, so that the same command never brings more.
    """
    turns, taken = list[int](), Counter[str]()
    for passage in passages:
        turns.append(taken[passage.source])
        taken[passage.source] += 1
    ranked = [passages[at] for at in sorted(range(len(passages)), key=lambda at: (passages[at].is_hunch, turns[at]))]
    return ranked[:limit], [passage for passage in ranked[limit:] if not passage.is_hunch]


def left_out_warning(rest: Sequence[Passage], limit: int) -> list[Notice]:
    if not rest:
        return []
    titles = defaultdict(list)
    for passage in rest:
        titles[passage.source].append(passage.title)
    some = "; ".join(f'"{found[0]}" in {source}' for source, found in list(titles.items())[:3])
    why = (
        f"Left out {plural(len(rest), 'more passage')} to keep the inbox workable, such as {some}. "
        f"`--limit {limit + len(rest)}` brings all."
    )
    return [Notice(NoticeKind.CUT, why)]
