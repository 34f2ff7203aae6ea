"""Reading a decision record."""

import re

from forge_tui.core.format.markdown import has_text, plain
from forge_tui.sources.decision_summaries import decision_summary
from forge_tui.sources.draft import RECORDS, Draft
from forge_tui.sources.page import Page
from forge_tui.sources.statuses import date_of, status_of, unclear_date, unknown_status

_NUMBER = re.compile(
    r"(?i)^(?:\[?(?:adr|architecture decision record|decision(?: record)?)[ _#-]*\d[\d-]*\]?\s*[:：.–—-]?"
    r"|adr\s*[:：]|\d{4}-\d\d-\d\d[ :_-]*|\d+\s*(?:[.:：、)](?!\d)|[–—-]\s)|0\d+[ _-]|\d{8}[ _-])\s*"
)


def looks_like_record(page: Page) -> bool:
    names = {section.name for section in page.sections}
    decides = any(re.fullmatch(r"(?i)decisions?(?: outcome)?|决[策定]", plain(s.title)) for s in page.sections)
    return (decides and "Problem" in names) or ("Decision" in names and status_of(page)[0] is not None)


def title_of(page: Page) -> str:
    under_label = plain(next(page.under("title|标题"), "").strip().partition("\n")[0])
    from_name = re.sub(r"[-_]+", " ", _NUMBER.sub("", page.stem)).strip()
    titles = (under_label, page.heading, plain(page.field("title")), from_name[:1].upper() + from_name[1:])
    return next((bare for title in titles if (bare := _NUMBER.sub("", title).strip())), page.stem)


def read_record(page: Page) -> list[Draft]:
    title = title_of(page)
    status, words = status_of(page)
    # A record can be its title alone, and that is still the decision.
    body = page.body if has_text(page.body) else f"{page.body}\n{title}\n"
    draft = Draft(page, RECORDS, "rationale", title, decision_summary(page, title), body, date=date_of(page))
    draft.status = status or ("proposed" if words else "active")
    if words and not status:
        draft.warnings.append(unknown_status(page, words))
    if not draft.date:
        draft.warnings += unclear_date(page)
    return [draft]
