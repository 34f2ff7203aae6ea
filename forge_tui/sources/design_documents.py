"""Reading the documents that say why a project is as it is: one item for each topic that explains something."""

import re
from dataclasses import replace

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.model.roles import RoleName
from forge_tui.sources.compiling.gists import worth
from forge_tui.sources.decision_records import looks_like_record, read_record
from forge_tui.sources.documents import title_of_page
from forge_tui.sources.draft import DESIGN, Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.shortening import fitted
from forge_tui.sources.summaries import LIMIT, enough, joined, sentences
from forge_tui.sources.topics import Topic, topics_of

MAX_TOPICS = 10
_FEWEST_WORDS = 15
_HTML_HEADING = re.compile(r"(?m)^<h([1-6])\b[^>]{0,200}>([^<]{1,300})</h\1>")
_GIVES_REASONS = re.compile(r"(?i)why|opinion|principle|philosophy|rationale|faq|goals|decisions")
_ASKS_WHY = re.compile(r"(?i)\bwhy\b|\bhow come\b|\breason|\bever\b|为什么")
_STATED_REASON = re.compile(r"(?i)\b(?:the reason|the (?:biggest|main) (?:one|reason)|the (?:aim|goal) of)\b|原因")
_REASON = re.compile(rf"{_STATED_REASON.pattern}|\b(?:because|so that)\b|因为")
_NOT_A_TOPIC = re.compile(r"(?i)\W*(?:(?:table of )?contents|see also|references|links|further reading|licen[cs]e)\W*")


def read_design(page: Page) -> list[Draft]:
    if looks_like_record(page):
        return read_record(page)
    page = replace(page, body=_HTML_HEADING.sub(lambda tag: f"{'#' * int(tag[1])} {one_line(tag[2])}", page.body))
    is_faq = "faq" in page.stem.lower()
    topics = [topic for topic in topics_of(page, finest=is_faq) if _explains(topic)]
    if is_faq:  # Most questions are about how to use the product.
        topics = [topic for topic in topics if _ASKS_WHY.search(topic.title)]
    if not topics:
        raise UnusableSource("it explains no design or reason")
    best = sorted(topics, key=lambda topic: -worth(topic.text))[:MAX_TOPICS]
    return [_draft(page, topic) for topic in topics if topic in best]


def _explains(topic: Topic) -> bool:
    prose = " ".join(map(plain, paragraphs(topic.text)))
    # An opening mostly introduces the topics.
    is_enough = len(prose.encode()) > 6 * _FEWEST_WORDS and (topic.part or _REASON.search(prose) or len(prose) > 600)
    return bool(is_enough) and not _NOT_A_TOPIC.fullmatch(topic.title)


def _draft(page: Page, topic: Topic) -> Draft:
    title = topic.title or title_of_page(page)
    role: RoleName = "rationale" if _GIVES_REASONS.search(f"{page.stem} {title}") else "model"
    return Draft(page, DESIGN, role, title, _summary(title, topic.text), topic.text, topic.part or "Opening")


def _summary(title: str, text: str) -> str:
    """A heading here is the question or the principle, and the sentence is its reason."""
    said = list(sentences(text))
    is_why = bool(_ASKS_WHY.search(title))
    reasons = (s for s in said if is_why and (_STATED_REASON.search(s) or (s in said[:8] and _REASON.search(s))))
    best = next(reasons, "") or joined(enough(said) if said else [], LIMIT)
    best = re.sub(r"(?i)^(?:the (?:reason for this|biggest one) is that|this\b[^:,]{0,40}:? because)", "Because", best)
    return fitted(f"{title}{'' if title.endswith('?') else ':'} {best}")
