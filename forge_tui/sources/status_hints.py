"""What else tells a record's status: its folder, a tag, or a notice at its top."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.core.format.text import one_line
from forge_tui.core.model.document_kinds import PROPOSAL_FOLDER, RECORD_FOLDER, kind_of
from forge_tui.core.model.lifecycle import Status
from forge_tui.sources.page import Page
from forge_tui.sources.status_words import PARTLY, RETIRED, folded, only_status, status_words
from forge_tui.sources.statuses import standing

_NOTICE_LINES, _NOTICE_BLOCKS = 40, 8
_FOLDERS_UP = 3
_SHELF = re.compile(rf"(?i){RECORD_FOLDER}|{PROPOSAL_FOLDER}|docs?")
_FOLDER_WORDS: dict[str, Status] = {"archive": "archived", "archives": "archived", "drafts": "proposed"}
_NAMES_THE_SERIES = re.compile(r"(?i)\b(?:adrs?|rfcs?|proposals?|decisions?|records?)\b|[\W\d]")
_TAG = re.compile(r"^\W*[\[(【（]([^\[\]()]{2,30})[\])】）]|[\[(【（]([^\[\]()]{2,30})[\])】）]\W*$|^([A-Z]{5,12}):")
_ITSELF = re.compile(
    r"(?:this|diese[rs]?|est[ae]|ess[ae]|cette|cet?) (?:adr|rfc|pep|kep|proposal|decision(?: record)?|record|document"
    r"|entscheidung|decisao|propuesta|proposta|proposition)\b|(?:この|本|此)\s?(?:adr|決定|决策|提案|文档)"
)
_ONLY_VERBS = re.compile(
    r"(?:\W|\b(?:is|was|has|been|now|since|later|hereby|fully|considered|marked|as|previously|originally|approved"
    r"|accepted|but|and|then|it|ist|wurde|ha|sido|fue|foi|esta|est|a|ete|" + PARTLY + r")\b|[已被は])*"
)
_LEAD = re.compile(r"(?:\W|\b(?:note|warning|important|caution|update)\b)*")
_NOTHING = re.compile(r"(?i)\W*(?:n/?a|none|null|tbd|false|no)?\W*")


class Hint(NamedTuple):
    status: Status
    said_by: str
    """As the subject of a sentence."""


def hint_of(page: Page) -> Hint | None:
    """One that retires the record comes first."""
    hints = [*_of_folder(page), *_of_tags(page), *islice(_of_notice(page), 1)]
    return min(hints, key=lambda hint: hint.status not in RETIRED, default=None)


def _of_folder(page: Page) -> Iterator[Hint]:
    kind = kind_of(page.path)
    if kind and kind.status:
        yield Hint(kind.status, "its folder")
        return
    for name in islice(reversed(page.file.parent.parts), _FOLDERS_UP):
        words = one_line(_NAMES_THE_SERIES.sub(" ", name.replace("_", " ")))
        is_record = bool(re.match(r"\D*\d{3}", name)) and bool(words)
        if not is_record and (status := _FOLDER_WORDS.get(words.lower()) or only_status(words, page.own_statuses)):
            yield Hint(status, f"the folder {name}")
        if _SHELF.fullmatch(name):
            return


def _of_tags(page: Page) -> Iterator[Hint]:
    for found in _TAG.finditer(page.heading or page.field("title")):
        words = re.split(r" by | \d", found[1] or found[2] or found[3])[0]
        if words.lower() not in ("rfc", "proposal") and (status := only_status(words, page.own_statuses)):
            yield Hint(status, "its title")
    for tag in page.field("tags").split(", "):
        if (status := only_status(tag.lstrip("#").removeprefix("status/"), page.own_statuses)) in RETIRED:
            yield Hint(status, "its tags")
    for key in ("deprecated", "archived", "draft"):
        if page.field(key).lower() == "true" and (status := only_status(key, page.own_statuses)):
            yield Hint(status, f"its key {key}")


def names_a_successor(page: Page) -> bool:
    return not _NOTHING.fullmatch(page.field("supersededby", "supercededby", "replacedby"))


def _of_notice(page: Page) -> Iterator[Hint]:
    """Such as "This RFC was approved, but later withdrawn"."""
    headings = [section.title for section in page.sections if section.start < _NOTICE_LINES]
    opening = islice(paragraphs(standing("\n".join(page.prose[:_NOTICE_LINES]))), _NOTICE_BLOCKS)
    before_argument = page.sections[1].start if page.sections[1:] else 0
    foremost = set(paragraphs(standing("\n".join(page.prose[: min(before_argument, _NOTICE_LINES)]))))
    for block in (*headings, *opening):
        text = folded(plain(block[:400]))
        subject = _ITSELF.search(text)
        rest = text[subject.end() :] if subject else text
        for status, word in status_words(rest, page.own_statuses):
            before, after = rest[: word.start()], rest[word.end() :]
            if subject:
                is_notice = _ONLY_VERBS.fullmatch(before)
            else:
                is_bare = re.match(r"\W*$|[.!] | (?:by|in favou?r of)\W+(?!n/?a\b|none\b)\w", after)
                is_notice = _LEAD.fullmatch(before) if is_bare and block in foremost else None
            if is_notice and status in (*RETIRED, "needs-review"):
                is_partial = re.search(PARTLY, before + after[:16])
                yield Hint("needs-review" if is_partial else status, "a notice at its top")
