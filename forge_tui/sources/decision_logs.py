"""Reading a file that holds all of a team's decisions: one item an entry."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from forge_tui.core.format.markdown import Section, has_text, plain
from forge_tui.core.format.text import one_line
from forge_tui.sources.decision_records import looks_like_record, read_record
from forge_tui.sources.draft import Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.status_words import RETIRED, only_status
from forge_tui.sources.statuses import cells_of, status_of

_ID = re.compile(r"\W*([A-Z][A-Za-z]{0,8}[ #-]{0,2}\d{1,5})(?![\d-]|\.\d)\W*")
_NUMBERED = re.compile(rf"{_ID.pattern}|\W*\d")
_ONLY_A_DATE = re.compile(r"\W*\d{4}(?:[\W\d]*|\W*Q\d)|[A-Z][a-z]+ \d{4}")
_LABELLED = re.compile(r"(?m)^[ \t*+-]*?(?:\*\*)?([^\W\d][\w ]{1,30}?)(?:\*\*)?[:：](?:\*\*)?[ \t]*")
_ABOUT_THE_LOG = re.compile(
    r"(?i)(?:\w+ )?(?:template|format|index|contents|legend|overview|introduction|purpose|references|conventions)"
    r"|how to .*|about\b.*|.*(?:\b(?:NNN|XXX|YYYY)|[\[<{](?:short |decision )?title[\]>}]).*"
)
_TO_A_DOCUMENT = re.compile(r"\]\((?![a-z]+://)[^)]+\.(?:md|rst|adoc)\)|\[\[")
_PARTS = ("Problem", "Options", "Decision", "Why", "Costs", "status", "date", "summary")
_MAX_ENTRIES = 2_000


def read_log(page: Page) -> list[Draft]:
    entries = list(_under_headings(page))
    if len(entries) < 2 and looks_like_record(page) and not (entries and _NUMBERED.match(entries[0][1].lstrip("# "))):
        return read_record(page)
    rows = list(_in_rows(page))
    if len(rows) > len(entries) and not any(_NUMBERED.match(text.lstrip("# ")) for _, text in entries):
        entries = rows
    entries = entries or list(_in_bullets(page))
    if not entries:
        raise UnusableSource("it has no entries of its own")
    if len(entries) > _MAX_ENTRIES:
        raise UnusableSource(f"it has more than {_MAX_ENTRIES} entries: split it")
    seen = Counter[str]()
    return [_draft(page, above, text, seen) for above, text in entries]


def _draft(page: Page, above: str, text: str, seen: Counter[str]) -> Draft:
    heading = plain(text.partition("\n")[0].lstrip("# "))
    # An entry with an id stays itself when it is renamed.
    part = found[1] if (found := _ID.match(heading)) else one_line(heading, 120) or "Untitled"
    seen[part] += 1
    part += f" ({seen[part]})" if seen[part] > 1 else ""
    entry = replace(page, body=_with_headings(page, text), front={}, part=part)
    [draft] = read_record(entry)
    group = only_status(re.sub(r"(?i)\s*decisions", "", above), page.own_statuses)
    if group and (not draft.states_status or (group in RETIRED and draft.status not in RETIRED)):
        draft.status, draft.states_status = group, True
    elif heading.count("~~") == 2 and draft.status == "active":
        draft.status, draft.states_status = "expired", True
    return replace(draft, page=page, part=part, body=text, title=draft.title.replace("~~", ""))


def _with_headings(page: Page, text: str) -> str:
    """An entry has labels such as `**Decision:**` where a record has sections."""

    def heading(label: re.Match[str]) -> str:
        name = page.section_name(label[1])
        return f"\n###### {label[1]}\n\n" if name in _PARTS else f"\n{label[0]}"

    title, _, rest = re.sub(r"[^\S\n]", " ", text).partition("\n")
    return f"# {title.lstrip('# ')}\n{_LABELLED.sub(heading, rest)}"


def _under_headings(page: Page) -> Iterator[tuple[str, str]]:
    """Each entry's text, with the heading of the group that it stands in."""
    headings = [section for section in page.sections if section.name not in _PARTS or _ID.match(section.title)]
    if headings and headings[0].end == len(page.lines) and not _NUMBERED.match(headings[0].title):
        headings = headings[1:]
    marked = Counter(section.level for section in headings if _is_marked(page, section))
    level = min(marked or {section.level for section in headings}, default=0)
    above = ""
    for section in headings:
        if section.level < level:
            above = plain(section.title)
        elif section.level == level and not _ABOUT_THE_LOG.fullmatch(plain(section.title)):
            text = "\n".join(page.lines[section.start : section.end]).rstrip().removesuffix("\n---").rstrip()
            prose = [line for line in page.prose[section.content : section.end] if not _is_pointer(line)]
            if has_text("\n".join(prose)):
                yield above, f"{text}\n"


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


def _in_rows(page: Page) -> Iterator[tuple[str, str]]:
    """A table with a column for the decision. One whose rows link to records is their index."""
    columns: list[str] = []
    for line, following in zip(page.prose, [*page.prose[1:], ""], strict=True):
        cells = cells_of(line)
        if not cells or re.fullmatch(r"[\s|:-]*-[\s|:-]*", following):
            columns = [plain(cell) for cell in cells]
            continue
        row = {name: cell for name, cell in zip(columns, cells, strict=False) if re.search(r"\w", cell)}
        title = next((cell for name, cell in row.items() if page.section_name(name) in ("title", "Decision")), "")
        if title and not any(map(_TO_A_DOCUMENT.search, [title, cells[0]])):
            first = plain(cells[0])
            number = f"{first}: " if _ID.fullmatch(first) or first.isdigit() else ""
            fields = "".join(f"- **{name}:** {cell}\n" for name, cell in row.items())
            yield "", f"## {number}{one_line(plain(title), 120)}\n\n{fields}"


def _in_bullets(page: Page) -> Iterator[tuple[str, str]]:
    for entry in re.findall(r"(?m)^(?:[-*+]|\d+\.) +(.+(?:\n[ \t]+\S.*)*)", "\n".join(page.prose)):
        if not _is_pointer(f"- {entry}") and len(plain(entry)) > 10:
            yield "", f"## {one_line(plain(entry).partition('. ')[0], 120)}\n\n{entry}\n"
