"""The status and the date that a decision record gives, wherever its authors put them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.headings import spellings_of
from forge_tui.core.format.markdown import plain, without_comments
from forge_tui.core.format.text import one_line
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.sources.page import Page
from forge_tui.sources.status_history import doubtful_step, is_dated, latest_status
from forge_tui.sources.status_words import is_only_denied, status_named, status_words

_MORE_LABELS = {"status": ("state",), "date": ("created", "decided on", "decided", "start date", "creation date")}
_HEADER_LINES = 40
_MARKS = re.compile(r"(?i)\*\*|__|</?(?:b|strong|em|i|span|p|div)\b[^<>]{0,200}>")
_STRUCK = re.compile(r"(?is)(?<!~)~~[^~]{1,500}~~(?!~)|<(s|del|strike)(?:\s[^<>]{0,200})?>.{0,500}?</\1>")
_BOX = r"(?:\[[ xX]\](?![(\[])|[☐☑☒])"
_UNTICKED = re.compile(rf"(?:\[ \]|☐)(?:(?!{_BOX}).)*")
_CHECKLIST = re.compile(rf"[\s>*+-]*{_BOX}")


def status_of(page: Page) -> tuple[Status | None, str]:
    """The status, if the record's words for it are known, and those words. No words mean no status."""
    return _status_in(status_text(page), page)


def other_statuses(page: Page) -> Iterator[Status]:
    """What the header and a Status section say, where the status was taken from another place."""
    taken = status_text(page)
    sections = (s for s in page.sections if s.name == "status" and s.start < _header_end(page))
    for text in (*_in_header(page, _label(page, "status")), *map(page.content, sections)):
        is_other = text.strip() not in taken and _opens_with_status(text.strip(), page)
        if is_other and (status := _status_in(text, page)[0]):
            yield status


def doubt_about(page: Page, status: Status) -> str:
    """Why the stated status may have been misread, if it may."""
    lines = _worded_lines(standing(status_text(page)), page)
    if lines and status == "proposed" and is_only_denied(lines[0], page.own_statuses):
        return f'"{one_line(lines[0], 60)}" does not say whether it was given up'
    if status == "active" and (step := doubtful_step(lines, page.own_statuses)):
        return f'"{one_line(step, 60)}" may be about something else'
    return ""


def _status_in(written: str, page: Page) -> tuple[Status | None, str]:
    own = page.own_statuses
    lines = _worded_lines(standing(written), page)
    if not lines:  # Words that are crossed out, or choices that nobody picked from, must not pass for accepted.
        left = plain(written)
        return None, one_line(left, 60) if any(map(str.isalpha, left)) else ""
    ticked = [entry for line in lines for entry in re.split(_BOX, line)[1:] if status_named(entry, own)]
    if ticked and _CHECKLIST.match(lines[0]):  # Stages are ticked off in order, so the last holds.
        return status_named(ticked[-1], own), one_line(ticked[-1], 60)
    found = latest_status(lines, own) or status_named(lines[0], own) or status_named(" ".join(lines[:2])[:80], own)
    return found, one_line(lines[0], 60)


def unknown_status(page: Page, words: str) -> Notice:
    why = f'{page.place}: the status "{words}" is not known, so it counts as proposed.'
    return Notice(NoticeKind.UNCLEAR, f"{why} Correct it, or add the word under [import.statuses] in the config.")


def status_text(page: Page) -> str:
    """All that stands where the status is given."""
    return page.field(*_labels(page, "status")) or next(filter(str.strip, _status_places(page)), "") or _stage(page)


def _stage(page: Page) -> str:
    """These keys may also hold a feature's maturity, such as "beta", which is no status."""
    stage = page.field("stage", "phase", "lifecycle").partition(" #")[0]
    return stage if status_named(stage, page.own_statuses) else ""


def standing(text: str) -> str:
    """Without what is struck out, or has an empty box."""
    return _UNTICKED.sub("", _STRUCK.sub("", text))


def _worded_lines(text: str, page: Page) -> list[str]:
    lines = (plain(_picked(line[:2000], page)) for line in text.split("\n")[:200])
    return [line for line in lines if line and not _is_placeholder(line, page)]


def _labels(page: Page, name: str) -> list[str]:
    return [*spellings_of(name), *_MORE_LABELS[name], *page.own_headings.get(name, ())]


def _label(page: Page, name: str) -> str:
    return "|".join(map(re.escape, filter(None, _labels(page, name))))


def _status_places(page: Page) -> Iterator[str]:
    label = _label(page, "status")
    yield from _labelled(page, label)
    for section, following in zip(page.sections, [*page.sections[1:], None], strict=False):
        if section.name in ("status", "state"):
            text = without_comments("\n".join(page.prose[section.content : following.start if following else None]))
            if following and following.level > section.level and not text.strip():
                text = following.title
            # Further down, "State" or "Estado" is about the program's.
            is_sure = "status" in section.title.lower() and not re.search("(?i)current", section.title)
            if is_sure or section.start < _header_end(page) or _opens_with_status(text, page):
                yield text
        found = re.match(rf"(?i)\W*(?:{label})\s*[:：]\s*(.+)", section.title)
        if found and ("current" not in section.title.lower() or _opens_with_status(found[1], page)):
            yield found[1]
    for line in _header(page):
        if badge := re.search(r"shields\.io/badge/status-([^-)]+)", line):
            yield re.sub(r"_|%20", " ", badge[1])


def _opens_with_status(text: str, page: Page) -> bool:
    return any(word.start() < 3 for _, word in status_words(plain(text[:200]), page.own_statuses))


def _date_places(page: Page) -> list[str]:
    label, names = _label(page, "date"), [page.heading if page.part else page.stem]
    return [page.field(*_labels(page, "date")), *_labelled(page, label), *page.under(label), *names]


def unclear_date(page: Page) -> list[Notice]:
    """A warning for a record that has no date, because the one in it could be either of two."""
    found = (re.match(r"\d\d?[-/.]\d\d?[-/.]\d{4}", plain(text[:200])) for text in _date_places(page))
    try:
        for written in filter(None, found):
            parse_date(written[0])
    except ValueError as error:
        return [Notice(NoticeKind.UNCLEAR, f"{page.path}: its date was left out: {error} Write it as YYYY-MM-DD.")]
    return []


def date_of(page: Page) -> str:
    for text in (*_date_places(page), *re.findall(r"\d{4}-\d\d-\d\d", status_text(page))):
        try:
            day = parse_date(plain(text))
        except ValueError:
            continue
        if 1970 < day.year < 2200:
            return day.isoformat()
    return ""


def _header(page: Page) -> list[str]:
    """The lines before the record's argument begins."""
    return without_comments("\n".join(page.prose[: _header_end(page)])).split("\n")


def _header_end(page: Page) -> int:
    argument = (section.start for section in page.sections if section.name in ("Problem", "Decision", "Options"))
    return min(next(argument, _HEADER_LINES), _HEADER_LINES)


def _labelled(page: Page, label: str) -> Iterator[str]:
    values = list(_in_header(page, label))
    if len(dated := list(filter(is_dated, values))) > 1 and dated[0] == values[0]:
        yield "\n".join(dated)
    yield from values
    # A bold label is meant as one wherever it stands.
    yield from re.findall(rf"(?im)^\*\*(?:{label})(?:[:：]\*\*|\*\*[:：]) *(\S.*)", "\n".join(page.prose))[:1]


def _in_header(page: Page, label: str) -> Iterator[str]:
    """The values of a label: in a bullet, a bold line, or a table's row or column."""
    written = [line[:2000] for line in _header(page)]
    lines = [_MARKS.sub("", line) for line in written]
    for number, line in enumerate(lines):
        cells = cells_of(line)
        column = next((at for at, cell in enumerate(cells) if re.fullmatch(rf"(?i)(?:{label})[:：]?", cell)), None)
        if value := _on_the_line(written[number], label, page):
            yield value
        elif re.fullmatch(rf"(?i)[\s>*+-]*(?:{label})\s*[:：]?\s*", line):
            following = list(filter(str.strip, lines[number + 1 :]))
            yield "\n".join(list(takewhile(_CHECKLIST.match, following)) or following[:1])
        elif column is not None:
            rule, row = [*lines[number + 1 : number + 3], "", ""][:2]
            beside, below = "".join(cells[column + 1 : column + 2]), "".join(cells_of(row)[column : column + 1])
            is_value = status_named(beside, page.own_statuses) or beside[:1].isdigit()
            is_heading = re.fullmatch(r"[\s|:-]+", rule) and not is_value
            yield (_history(lines[number + 2 :], column) or below) if is_heading else beside


def _history(lines: list[str], column: int) -> str:
    """A column's values, each with the date in its row. A table with no dates is no history."""
    rows = [row for row in takewhile(bool, map(cells_of, lines)) if len(row) > column]
    days = [next(filter(is_dated, row), "") for row in rows]
    steps = [f"{row[column]} ({day})" if day else row[column] for row, day in zip(rows, days, strict=True)]
    return "\n".join(steps) if len(rows) > 1 and any(days) else ""


def _on_the_line(written: str, label: str, page: Page) -> str:
    """The label opens the line, or follows another label's value, or is bold and has no colon."""
    line = _MARKS.sub("", written)
    found = (
        re.match(rf"(?i)(?:[^\w|#]|_)*(?:{label})[*_`]*\s*(?:[:：]+|=|[–—-]\s)[*_`]*\s*(\S.*)", line)
        or re.match(rf"(?i)[^:：|]*[:：|].*?(?:[|·•,;]|\s[\s–—/-])\s?(?:{label}) ?[:：] ?([^|·•]+)", line)
        or re.match(rf"(?i)[\s>*+-]*\*\*(?:{label})\*\*\s+([^\s|].*)", written)
    )
    if not found:
        return ""
    picked = re.search(r"\| *\*\*([^*|]+)\*\*|\*\*([^*|:]+)\*\* *\|", written)
    return (picked[1] or picked[2]) if picked and _is_placeholder(found[1], page) else found[1].strip()


def cells_of(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip())) if "|" in line else []
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _picked(line: str, page: Page) -> str:
    """Of a template's list of choices, the one that was made bold."""
    bold = re.findall(r"\*\*([^*]+)\*\*", line)
    return str(bold[0]) if len(bold) == 1 and _is_placeholder(plain(line), page) else line


def _is_placeholder(line: str, page: Page) -> bool:
    """What a template left behind: its list of choices, or its advice."""
    if not any(c.isalpha() for c in line) or re.fullmatch(r"\{.*\}", line):
        return True
    choices = {status for status, _ in status_words(line, page.own_statuses)}
    undated = re.sub(r"\d+/\d+/\d+|\S+\.(?:md|rst|adoc)\b|://\S+", "", line)
    listed = len(re.findall(r"[|/]", undated)) >= 2 or line.count('"') >= 4 or line[0] in "{["
    return len(choices) >= 2 and listed and not _CHECKLIST.match(line)
