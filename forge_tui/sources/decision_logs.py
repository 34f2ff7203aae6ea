"""Reading a file that holds all of a team's decisions: one item an entry."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from forge_tui.core.format.markdown import Section, has_text, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.sources.decision_records import looks_like_record, read_record
from forge_tui.sources.draft import Draft
from forge_tui.sources.log_groups import group_status, is_about_the_log, status_by_line
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.status_words import RETIRED
from forge_tui.sources.statuses import cells_of, status_of

_ID = re.compile(r"\W*([A-Z][A-Za-z]{0,8}[ #-]{0,2}\d{1,5})(?![\d-]|\.\d)\W*")
_NUMBERED = re.compile(rf"{_ID.pattern}|\W*\d")
_ONLY_A_DATE = re.compile(r"\W*\d{4}(?:[\W\d]*|\W*Q\d)|[A-Z][a-z]+ \d{4}")
_LABELLED = re.compile(r"(?m)^[ \t*+-]*?(?:\*\*)?([^\W\d][\w ]{1,30}?)(?:\*\*)?[:：](?:\*\*)?[ \t]*")
_BULLET = re.compile(r"(?:[-*+]|\d+\.) +(?=\S)")
_NO_ENTRY = re.compile(r"(?i)\W*(?:none(?: yet)?|n/a|tbd|todo)?\W*|\[[^\]]*\]\(#[^)]*\)")
_TO_A_DOCUMENT = re.compile(r"\]\((?![a-z]+://)[^)]+\.(?:md|rst|adoc)\)|\[\[")
_PARTS = ("Problem", "Options", "Decision", "Why", "Costs", "status", "date", "summary")
_MAX_ENTRIES = 2_000


class Entry(NamedTuple):
    line: int
    text: str


def read_log(page: Page) -> list[Draft]:
    entries, level = _under_headings(page)
    is_numbered = [bool(_NUMBERED.match(entry.text.lstrip("# "))) for entry in entries]
    if len(entries) < 2 and looks_like_record(page) and not any(is_numbered):
        return read_record(page)
    everywhere = range(len(page.lines))
    rows = list(_in_rows(page, everywhere))
    if len(rows) > len(entries) and not any(is_numbered):
        entries = rows
    entries = entries or list(_in_bullets(page, everywhere))
    if not entries:
        raise UnusableSource("it has no entries of its own")
    if len(entries) > _MAX_ENTRIES:
        raise UnusableSource(f"it has more than {_MAX_ENTRIES} entries: split it")
    seen, groups = Counter[str](), status_by_line(page)
    drafts = [_draft(page, groups.get(line), text, seen) for line, text in entries]
    drafts[0].warnings += _left_out(page, level, [entry.line for entry in entries])
    return drafts


def _left_out(page: Page, level: int, taken: list[int]) -> list[Notice]:
    """A heading that was misjudged must not vanish in silence."""
    titles = [
        f'"{one_line(plain(section.title), 60)}"'
        for section in page.sections
        if section.level == level and not group_status(page, section.title)
        if not any(section.start <= line < section.end for line in taken)
        if not any(map(_is_pointer, page.prose[section.content : section.end]))
    ]
    why = f"{page.path}: not read as decisions: {one_line(', '.join(titles), 300)}."
    way_out = 'If one is, give it some text and a number, as in "D7: ...".'
    return [Notice(NoticeKind.LEFT_OUT, f"{why} {way_out}")] if titles else []


def _draft(page: Page, group: Status | None, text: str, seen: Counter[str]) -> Draft:
    heading = plain(text.partition("\n")[0].lstrip("# "))
    # An entry with an id stays itself when it is renamed.
    part = found[1] if (found := _ID.match(heading)) else one_line(heading, 120) or "Untitled"
    seen[part] += 1
    part += f" ({seen[part]})" if seen[part] > 1 else ""
    entry = replace(page, body=_with_headings(page, text), front={}, part=part)
    [draft] = read_record(entry)
    if group and (not draft.states_status or (group in RETIRED and draft.status not in RETIRED)):
        draft.status, draft.states_status = group, True
    elif "~~" in heading and draft.status == "active":
        draft.status, draft.states_status = "expired", True
    return replace(draft, page=page, part=part, body=text, title=draft.title.replace("~~", ""))


def _with_headings(page: Page, text: str) -> str:
    """An entry has labels such as `**Decision:**` where a record has sections."""

    def heading(label: re.Match[str]) -> str:
        name = page.section_name(label[1])
        return f"\n###### {label[1]}\n\n" if name in _PARTS else f"\n{label[0]}"

    title, _, rest = re.sub(r"[^\S\n]", " ", text).partition("\n")
    return f"# {title.lstrip('# ')}\n{_LABELLED.sub(heading, rest)}"


def _under_headings(page: Page) -> tuple[list[Entry], int]:
    """The entries, and the level of their headings."""
    groups = _groups(page)
    headings = [s for s in page.sections if s.name not in _PARTS or _ID.match(s.title) or s in groups]
    if headings and headings[0].end == len(page.lines) and not _NUMBERED.match(headings[0].title):
        headings = headings[1:] if headings[0] not in groups or headings[1:] else headings
    marked = Counter(section.level for section in headings if section not in groups and _is_marked(page, section))
    level = min(marked or {section.level for section in headings}, default=0)
    entries: list[Entry] = []
    for section in headings:
        if section in groups and section.level <= level:
            inner = [other for other in headings if section.start < other.start < section.end]
            entries += _of_group(page, section, inner, groups) if section.level == level or not inner else []
        elif section.level == level:
            entries += _of_section(page, section)
    return entries, level


def _groups(page: Page) -> set[Section]:
    """Beside a record's own Decision, "Rejected alternatives" is a part of that record."""
    of_a_record = {s.level for s in page.sections if s.name == "Decision"} if looks_like_record(page) else set()
    return {s for s in page.sections if s.level not in of_a_record and group_status(page, s.title)}


def _of_group(page: Page, group: Section, inner: list[Section], groups: set[Section]) -> list[Entry]:
    own = range(group.content, inner[0].start if inner else group.end)
    entries = list(_in_rows(page, own)) or list(_in_bullets(page, own))
    end = 0
    for section in inner:
        if section.start >= end:
            end = section.end
            within = [other for other in inner if section.start < other.start < end]
            entries += _of_group(page, section, within, groups) if section in groups else _of_section(page, section)
    is_empty = _NO_ENTRY.fullmatch(page.content(group).strip()[:200])
    return entries or ([] if is_empty else _of_section(page, group))


def _of_section(page: Page, section: Section) -> list[Entry]:
    text = "\n".join(page.lines[section.start : section.end]).rstrip().removesuffix("\n---").rstrip()
    prose = [line for line in page.prose[section.content : section.end] if not _is_pointer(line)]
    is_entry = has_text("\n".join(prose)) and not is_about_the_log(section.title)
    return [Entry(section.start, f"{text}\n")] if is_entry else []


def _is_marked(page: Page, section: Section) -> bool:
    """Whether a heading is surely an entry's, and not a group's."""
    inner = [other for other in page.sections if section.start < other.start < section.end]
    title = plain(section.title)
    if _NUMBERED.match(title) and not (inner and _ONLY_A_DATE.fullmatch(title) and inner[0].name not in _PARTS):
        return True
    own = "\n".join(page.prose[section.content : inner[0].start if inner else section.end])
    is_labelled = any(page.section_name(label) in _PARTS for label in _LABELLED.findall(own))
    return is_labelled or bool(inner and inner[0].name in _PARTS) or bool(status_of(Page(page.path, own, {}))[0])


def _is_pointer(line: str) -> bool:
    return bool(_TO_A_DOCUMENT.search(line) and re.match(r"\s*(?:[-*+|]|\d+\.)[\s\d|]*\[", line))


def _in_rows(page: Page, lines: range) -> Iterator[Entry]:
    """A table with a column for the decision. One whose rows link to records is their index."""
    columns: list[str] = []
    for at in lines:
        cells, following = cells_of(page.prose[at]), "".join(page.prose[at + 1 : at + 2])
        if not cells or re.fullmatch(r"[\s|:-]*-[\s|:-]*", following):
            columns = [plain(cell) for cell in cells]
            continue
        row = {name: cell for name, cell in zip(columns, cells, strict=False) if re.search(r"\w", cell)}
        title = next((cell for name, cell in row.items() if page.section_name(name) in ("title", "Decision")), "")
        if title and not any(map(_TO_A_DOCUMENT.search, [title, cells[0]])):
            first = plain(cells[0])
            number = f"{first}: " if _ID.fullmatch(first) or first.isdigit() else ""
            fields = "".join(f"- **{name}:** {cell}\n" for name, cell in row.items())
            yield Entry(at, f"## {number}{one_line(plain(title), 120)}\n\n{fields}")


def _in_bullets(page: Page, lines: range) -> Iterator[Entry]:
    """Each with all that is indented under it."""
    for at in lines:
        if not (mark := _BULLET.match(page.prose[at])) or _is_pointer(page.prose[at]):
            continue
        rest = takewhile(lambda line: not line[:1].strip(), (page.lines[n] for n in range(at + 1, lines.stop)))
        text = "\n".join([page.lines[at][mark.end() :], dedent("\n".join(rest))]).rstrip()
        opening = text.partition("\n\n")[0]
        if not _NO_ENTRY.fullmatch(opening[:200]):
            yield Entry(at, f"## {one_line(plain(opening).partition('. ')[0], 120)}\n\n{text}\n")
