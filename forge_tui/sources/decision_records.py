"""Reading a decision record."""

import re

from forge_tui.core.format.headings import spellings_of
from forge_tui.core.format.markdown import has_text, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.record_numbers import record_number
from forge_tui.sources.decision_summaries import decision_summary
from forge_tui.sources.draft import RECORDS, Draft
from forge_tui.sources.page import Page
from forge_tui.sources.record_status import give_status
from forge_tui.sources.status_words import folded
from forge_tui.sources.statuses import date_of, status_of, unclear_date

_SERIES = "rfc|rfd|pep|kep|jep|dep|eip|bip"
_RECORD_TYPE = re.compile(rf"(?i)adr|decision|proposal|design|\b(?:{_SERIES})\b")
_LOOSELY_A_DECISION = re.compile(r"solu|propos|propuesta|losung")
_EMBLEM = re.compile("^(?:[\\u2600-\\u27bf\\ufe0f\\u200d\\U0001f000-\\U0001faff] ?)+")
_ANY_NUMBER = re.compile(r"\[?[A-Za-z]{1,8}[ _#-]{0,2}(\d{1,5})(?:\]\s*[:：]?|\s*[:：]|\.\s|\s[–—-]\s|\s?[–—])")
_NUMBER = re.compile(
    r"(?i)^(?:\[?(?:adr|architecture decision record|decision(?: record)?)[ _#-]*\d[\d-]*\]?\s*[:：.–—-]?"
    rf"|(?:{_SERIES})(?:[ _-]*(?:\d+|n+|x+))?\s*[:：]|(?:{_SERIES})-\d+[ _-]+"
    r"|adr\s*[:：]|\[?\d{4}-\d\d-\d\d\]?[ :_–—-]*|\d+\s*(?:[.:：、)](?!\d)|[–—-]\s)|0\d+[ _-]|\d{8}[ _-])\s*"
)


def looks_like_record(page: Page) -> bool:
    names = {section.name for section in page.sections}
    # Any guide may have a "Problem" and its "Solution".
    decides = any(s.name == "Decision" and not _LOOSELY_A_DECISION.search(folded(s.title)) for s in page.sections)
    return (decides and "Problem" in names) or ("Decision" in names and status_of(page)[0] is not None)


def looks_like_proposal(page: Page) -> bool:
    """An RFC, a PEP or the like: it has a summary and a motivation, or one of them and a status."""
    names = {section.name for section in page.sections}
    motivates = any(section.name == "Problem" and "motiv" in section.title.lower() for section in page.sections)
    sums_up = bool(names & {"summary", "abstract"})
    has_header = bool(page.side_file) or any(page.field(series) for series in _SERIES.split("|"))
    return (motivates and sums_up) or ((motivates or sums_up or has_header) and status_of(page)[0] is not None)


def title_of(page: Page) -> str:
    under_label = plain(next(page.under("title"), "").strip().partition("\n")[0])
    is_generic = page.stem.lower() in ("proposal", "design")
    name = re.sub(r"^\d+[-_](?=[^\W\d])", "", _bare_title(page, page.file.parent.name if is_generic else page.stem))
    from_name = re.sub(r"[-_]+", " ", name).strip()
    stated = plain(page.field(*spellings_of("title")))
    # A side file is the proposal's own account of itself, unless it is still the template's.
    registered = stated if page.side_file and "template" not in stated.lower().split()[-1:] else ""
    heading = "" if is_generic and page.heading.lower() in ("why", "design", "proposal") else page.heading
    titles = (registered, under_label, heading, stated, from_name[:1].upper() + from_name[1:])
    return next((bare for title in titles if (bare := _bare_title(page, title))), page.stem)


def _bare_title(page: Page, title: str) -> str:
    """Without the record's number. In "UTF-8: everywhere" the number is another."""
    title = _EMBLEM.sub("", title)
    own, found = record_number(page.path, page.part), _ANY_NUMBER.match(title)
    if own and found and int(found[1]) == own.number:
        return title[found.end() :].strip()
    return _NUMBER.sub("", title).strip()


def read_record(page: Page) -> list[Draft]:
    title = title_of(page)
    # A record can be its title alone, and that is still the decision.
    body = page.body if has_text(page.body) else f"{page.body}\n{title}\n"
    draft = Draft(page, RECORDS, "rationale", title, decision_summary(page, title), body, date=date_of(page))
    give_status(draft, page)
    if not draft.date:
        draft.warnings += unclear_date(page)
    if other := _other_type(page):
        draft.left_out = f"its front matter gives its type as “{other}”, and it has no status or decision"
    return [draft]


def _other_type(page: Page) -> str:
    """Away from a folder of records, a note may be numbered like one, or be named after the one that it is about."""
    stated = page.field("type")
    if not stated or _RECORD_TYPE.search(stated) or reading_of(page.path) in ("record", "proposal"):
        return ""
    return "" if any(page.under("Decision")) or status_of(page)[0] is not None else one_line(stated, 40)
