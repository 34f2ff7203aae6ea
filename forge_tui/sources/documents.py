"""Reading any other document that was named: a runbook, a post-mortem, a guide."""

import re

from forge_tui.core.format.markdown import has_text, plain
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.roles import RoleName
from forge_tui.sources.classify import role_of, topic_summary
from forge_tui.sources.decision_records import looks_like_proposal, looks_like_record, read_record
from forge_tui.sources.draft import DOCUMENTS, Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.statuses import date_of
from forge_tui.sources.summaries import LIMIT, enough, joined, sentences, titled

_ALERT = re.compile(r"[A-Za-z][a-z\d]*[A-Z][A-Za-z\d]*")
_ERROR = re.compile(r"(?i)error|exception|failed|fatal|panic|refused|denied|timed? ?out")
# A role, and the sections or the folder that give it away.
_SIGNS: tuple[tuple[RoleName, set[str], str], ...] = (
    ("diagnosis", {"Symptoms", "Root cause", "How to verify"}, r"post[_-]?mortem|incident|troubleshoot|alerts?/"),
    ("runbook", {"Steps"}, r"run-?book|playbook|how-?to|procedure"),
    ("navigation", {"Start here", "Reading order"}, r"^readme|onboarding"),
    ("constraint", {"Rule"}, r"convention|polic(?:y|ies)|style"),
)
_SUMMARY_SECTIONS = ("Root cause", "summary|abstract|tl;? ?dr|摘要", "Symptoms", "description|overview|purpose|When")


def read_document(page: Page) -> list[Draft]:
    if not has_text(page.body):
        raise UnusableSource("it has no text besides headings")
    role = role_of_page(page)
    if role != "diagnosis" and (looks_like_record(page) or looks_like_proposal(page)):
        return read_record(page)
    title = title_of_page(page)
    draft = Draft(page, DOCUMENTS, role, title, summary_of(page, role, title), page.body, date=date_of(page))
    if role in ("diagnosis", "runbook"):
        draft.triggers = triggers_of(page, title)
    # Runbooks are often filed by the component that they are for.
    if filed := re.search(r"(?i)(?:^|/)(?:run-?books?|playbooks?|alerts)/([^\W\d][\w-]*)/[^/]+$", page.path):
        draft.scope = "project" if filed[1] in ("general", "common", "misc", page.stem) else filed[1]
    return [draft]


def title_of_page(page: Page) -> str:
    return page.heading or plain(page.field("title")) or re.sub(r"[-_]+", " ", page.stem).strip() or page.stem


def is_post_mortem(page: Page) -> bool:
    return bool(
        re.search(
            r"(?i)post[ _-]?mortem|incident[ _-]re(?:port|view)|复盘|ポストモーテム", f"{page.path} {page.heading}"
        )
    )


def role_of_page(page: Page) -> RoleName:
    names = {section.name for section in page.sections}
    if is_post_mortem(page):
        return "diagnosis"
    for role, sections, place in _SIGNS:
        if names & sections or re.search(place, page.path, re.IGNORECASE):
            return role
    if reading_of(page.path) == "whole":
        return "model"  # A specification demands much, and still only describes the product.
    return role_of(page.heading or page.stem, page.body, default="model")


def summary_of(page: Page, role: RoleName, title: str) -> str:
    stated = plain(page.field("summary", "description"))
    places = [*(text for name in _SUMMARY_SECTIONS for text in page.under(name)), page.body]
    said = [stated] if stated else next(filter(None, (list(sentences(text)) for text in places)), [])
    if not said or (role == "constraint" and not stated):
        return topic_summary(role, title, page.body)
    # The title names the alert already.
    said[0] = re.sub(
        r"(?i)^(?:this|the) alert (?:\w+ )?(?:fires|is (?:triggered|fired|raised)) (?:when|if) ", "", said[0]
    )
    return titled(title, joined(enough(said), LIMIT - len(title)), lead=role == "diagnosis")


def triggers_of(page: Page, title: str) -> list[str]:
    """The alert that a page is named after, and the error texts among its symptoms."""
    names = [name for name in (title, page.stem) if _ALERT.fullmatch(name) and not name.isupper()]
    if title == page.stem and " " not in title and any(page.under("Symptoms")):
        names.append(title)
    quoted = [span for text in page.under("Symptoms") for span in re.findall(r"`([^`\n]{8,120})`", text)]
    alerts = page.field("alert", "alertname", "alerts").split(", ")
    return list(dict.fromkeys(filter(None, [*alerts, *names, *filter(_ERROR.search, quoted)])))[:8]
