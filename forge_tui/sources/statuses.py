"""The status and the date that a decision record gives, wherever its authors put them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.markdown import plain, without_comments
from forge_tui.core.format.text import one_line
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.sources.page import Page

PARTLY = r"part(?:ly|ially)|in part|parts? of|部分"
SUPERSEDED = r"super[sc]ee?ded|replaced|obsoleted by|已?被?(?:取代|替代)"
# The word that comes first in the text counts. At one place, the first row does.
_WORDS: dict[Status, str] = {
    "needs-review": rf"(?:{PARTLY})[ -]?(?:{SUPERSEDED}|deprecated)|(?:{SUPERSEDED}) \(?(?:{PARTLY})|needs[ -]review",
    "archived": r"rejected|declined|reverted|withdrawn|abandoned|cancell?ed|dropped|archived|not (?:accepted|approved)"
    r"|won'?t (?:do|fix)|拒绝|否决|驳回|撤回|[未不]通过",
    "superseded": SUPERSEDED,
    "expired": r"deprecated|obsolete|outdated|retired|expired|弃用|废弃|过时",
    "proposed": r"proposed|proposal|draft|pending|(?:in|under) (?:review|discussion)|open|wip|rfc|undecided"
    r"|not yet (?:accepted|approved|decided)|提议|提案|草[案稿]|待定|讨论中|[待评]审",
    "active": r"accepted|implemented|merged|approved|adopted|active|agreed|decided|done|completed?|final|amended"
    r"|通过|完成|接受|采纳|批准|已实[施现]",
}
_PATTERNS = {status: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for status, words in _WORDS.items()}
_STATUS = r"(?:(?:decision|adr|current) )?status|state|状态"
_DATE = r"(?:decision )?date|created|decided(?: on)?|日期"
_HEADER_LINES = 40
_STRUCK = re.compile(r"(?is)(?<!~)~~[^~]{1,500}~~(?!~)|<(s|del|strike)(?:\s[^<>]{0,200})?>.{0,500}?</\1>")
_BOX = r"(?:\[[ xX]\](?![(\[])|[☐☑☒])"
_UNTICKED = re.compile(rf"(?:\[ \]|☐)(?:(?!{_BOX}).)*")
_CHECKLIST = re.compile(rf"[\s>*+-]*{_BOX}")


def status_of(page: Page) -> tuple[Status | None, str]:
    """The status, if the record's words for it are known, and those words. No words mean no status."""
    written = status_text(page)
    lines = _worded_lines(standing(written))
    if not lines:  # Words that are all crossed out are still words: the record must not pass for accepted.
        return None, one_line(" ".join(_worded_lines(written)), 60)
    ticked = [entry for line in lines for entry in re.split(_BOX, line)[1:] if status_named(entry)]
    if ticked and _CHECKLIST.match(lines[0]):  # Stages are ticked off in order, so the last holds.
        return status_named(ticked[-1]), one_line(ticked[-1], 60)
    dated = [status for line in lines if re.match(r"\W*\d{4}-\d\d-\d\d", line) and (status := status_named(line))]
    # A dated list is a history, so its last line holds.
    found = dated[-1] if dated else status_named(lines[0]) or status_named(" ".join(lines[:2])[:80])
    return found, one_line(lines[0], 60)


def unknown_status(page: Page, words: str) -> Notice:
    return Notice(NoticeKind.UNCLEAR, f'{page.path}: the status "{words}" is not known, so it counts as proposed.')


def status_text(page: Page) -> str:
    """All that stands where the status is given."""
    return page.field("status", "state", "状态") or next(filter(str.strip, _status_places(page)), "")


def standing(text: str) -> str:
    """Without what is struck out, or has an empty box."""
    return _UNTICKED.sub("", _STRUCK.sub("", text))


def _worded_lines(text: str) -> list[str]:
    return [line for line in map(plain, text.split("\n")) if line and not _is_placeholder(line)]


def _status_places(page: Page) -> Iterator[str]:
    yield from _labelled(page, _STATUS)
    for section in page.sections:
        if re.fullmatch(_STATUS, section.name) and (section.name != "state" or section.start < _HEADER_LINES):
            end = next((other.start for other in page.sections if other.start > section.start), section.end)
            yield without_comments("\n".join(page.prose[section.content : end]))
        elif found := re.match(rf"(?i)(?:{_STATUS})\s*[:：]\s*(.+)", section.title):
            yield found[1]
    for line in _header(page):
        if badge := re.search(r"shields\.io/badge/status-([^-)]+)", line):
            yield re.sub(r"_|%20", " ", badge[1])


def _date_places(page: Page) -> list[str]:
    return [page.field("date", "created", "日期"), *_labelled(page, _DATE), *page.under(_DATE), page.stem]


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
    end = next((s.start for s in page.sections if s.name in ("Problem", "Decision", "Options")), _HEADER_LINES)
    return without_comments("\n".join(page.prose[: min(end, _HEADER_LINES)])).split("\n")


def _labelled(page: Page, label: str) -> Iterator[str]:
    """The values of a label: in a bullet, a bold line, or a table's row or column."""
    lines = [line.replace("**", "").replace("__", "") for line in _header(page)]
    for number, line in enumerate(lines):
        cells = _cells(line)
        column = next((at for at, cell in enumerate(cells) if re.fullmatch(rf"(?i)(?:{label})[:：]?", cell)), None)
        if found := re.match(rf"(?i)[\s>*+_-]*(?:{label})[*_]*\s*[:：][*_]*\s*(\S.*)", line):
            yield found[1]
        elif re.fullmatch(rf"(?i)[\s>*+-]*(?:{label})[:：]?\s*", line):
            following = list(filter(str.strip, lines[number + 1 :]))
            yield "\n".join(list(takewhile(_CHECKLIST.match, following)) or following[:1])
        elif column is not None:
            rule, row = [*lines[number + 1 : number + 3], "", ""][:2]
            beside, below = "".join(cells[column + 1 : column + 2]), "".join(_cells(row)[column : column + 1])
            is_heading = re.fullmatch(r"[\s|:-]+", rule) and not status_named(beside) and not beside[:1].isdigit()
            yield below if is_heading else beside
    # A bold label is meant as one wherever it stands.
    yield from re.findall(rf"(?im)^\*\*(?:{label})(?:[:：]\*\*|\*\*[:：]) *(\S.*)", "\n".join(page.prose))[:1]


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().strip("|").split("|")] if "|" in line else []


def status_named(text: str) -> Status | None:
    hits = [(found.start(), status) for status, words in _PATTERNS.items() if (found := words.search(text.lower()))]
    return min(hits, key=lambda hit: hit[0])[1] if hits else None


def _is_placeholder(line: str) -> bool:
    """What a template left behind: its list of choices, or its advice."""
    choices = sum(bool(words.search(line.lower())) for words in _PATTERNS.values())
    listed = len(re.findall(r"[|/]", line)) >= 2 or line.count('"') >= 4 or line[0] in "{["
    listed = listed and not _CHECKLIST.match(line)
    return (choices >= 2 and listed) or not any(c.isalpha() for c in line) or bool(re.fullmatch(r"\{.*\}", line))
