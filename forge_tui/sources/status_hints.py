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
from forge_tui.sources.status_history import NO_VALUE
from forge_tui.sources.status_words import PARTLY, RETIRED, folded, only_status, status_words
from forge_tui.sources.statuses import other_statuses, standing

_NOTICE_LINES, _NOTICE_BLOCKS = 40, 8
_FOLDERS_UP = 3
_SHELF = re.compile(rf"(?i){RECORD_FOLDER}|{PROPOSAL_FOLDER}|docs?")
_FOLDER_WORDS: dict[str, Status] = {"archive": "archived", "archives": "archived", "drafts": "proposed"}
_NAMES_THE_SERIES = re.compile(r"(?i)\b(?:adrs?|rfcs?|proposals?|decisions?|records?)\b|[\W\d]")
_NUMBER = r"\W*?(?:[A-Za-z]{0,8}[ #-]?\d[\d-]*[.:]? +)?"
_TAGS = (
    re.compile(rf"^{_NUMBER}[\[(【（]([^\[\]()]{{2,30}})[\])】）]"),
    re.compile(r"[\[(【（]([^\[\]()]{2,80})[\])】）]\W*$"),
    re.compile(rf"^{_NUMBER}([A-Z]{{5,12}})(?::| [–—-] )"),
    re.compile(r"\s[–—-]+\s([^–—]{2,80}?)\W*$"),
    re.compile(r"[:,] ([A-Z]{5,12})\W*$"),
)
_STRUCK_TITLE = re.compile(rf"{_NUMBER}(?:~~[^~]+~~|<(s|del|strike)>.+</\1>)(?:\W*$|\s*[(\[–—-])")
_ITSELF = re.compile(
    r"(?:this|diese[rs]?|est[ae]|ess[ae]|cette|cet?) (?:adr|rfc|pep|kep|proposal|decision(?: record)?|record|document"
    r"|entscheidung|decisao|propuesta|proposta|proposition)\b|(?:この|本|此)\s?(?:adr|決定|决策|提案|文档)"
)
_ONLY_VERBS = re.compile(
    r"(?:\W|\b(?:is|was|has|been|now|since|later|hereby|fully|considered|marked|as|previously|originally|approved"
    r"|accepted|but|and|then|it|ist|wurde|ha|sido|fue|foi|esta|est|a|ete|" + PARTLY + r")\b|[已被は])*"
)
_LEAD = re.compile(r"(?:\W|\b(?:note|warning|important|caution|update)\b)*")
_NOTHING = re.compile(
    r"(?i)\W*(?:n/?a|none|null|nil|tbd|todo|false|no|nothing|not (?:yet|applicable)|keine?|ningun[oa]|nenhuma?|aucune?"
    r"|なし|无)?\W*|[{<].*[}>]|.*(?:xxx|nnn|yyyy).*"
)
_BARE = re.compile(rf"\W*$|[.!] | (?:by|in favou?r of)\W++(?!{NO_VALUE})\w")
_EXPLAINED = re.compile(rf"(?:\s*[:：,–—(]| -| (?:since|as of|in|on|because)\b)\W*+(?!{NO_VALUE})\w")
# "Rejected: ..." and "Removed: ..." more often list what a decision turned down.
_ONLY_OF_RECORDS = ("deprecated", "obsolete", "outdated", "superseded", "withdrawn")


class Hint(NamedTuple):
    status: Status
    said_by: str
    """As the subject of a sentence."""


def hint_of(page: Page) -> Hint | None:
    """One that retires the record comes first."""
    hints = [*_of_folder(page), *_of_tags(page), *islice(_of_notice(page), 1), *_of_other_places(page)]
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
    title = (page.heading or page.field("title"))[:400]
    for found in filter(None, (tag.search(title) for tag in _TAGS)):
        words = re.split(r"(?i) by |,? see |(?: (?:in|on|since))? \d", found[1])[0]
        if words.lower() not in ("rfc", "proposal") and (status := only_status(words, page.own_statuses)):
            yield Hint(status, "its title")
    if _STRUCK_TITLE.match(title):
        yield Hint("expired", "the line through its title")
    for tag in page.field("tags").split(", "):
        if (status := only_status(tag.lstrip("#").removeprefix("status/"), page.own_statuses)) in RETIRED:
            yield Hint(status, "its tags")
    for key in ("deprecated", "archived", "draft"):
        if page.field(key).lower() == "true" and (status := only_status(key, page.own_statuses)):
            yield Hint(status, f"its key {key}")


def _of_other_places(page: Page) -> Iterator[Hint]:
    successor = page.field("supersededby", "supercededby", "replacedby")[:400]
    if not _NOTHING.fullmatch(successor):
        is_partial = re.search(rf"\b(?:{PARTLY})\b", folded(successor))
        yield Hint("needs-review" if is_partial else "superseded", "the successor that it names")
    yield from (Hint(status, "its other status") for status in other_statuses(page) if status in RETIRED)


def _of_notice(page: Page) -> Iterator[Hint]:
    """Such as "This RFC was approved, but later withdrawn"."""
    headings = [section.title for section in page.sections if section.start < _NOTICE_LINES]
    opening = islice(paragraphs(standing("\n".join(page.prose[:_NOTICE_LINES]))), _NOTICE_BLOCKS)
    before_argument = page.sections[1].start if page.sections[1:] else 0
    foremost = set(paragraphs(standing("\n".join(page.prose[: min(before_argument, _NOTICE_LINES)]))))
    top = page.prose[: min(before_argument or _NOTICE_BLOCKS, _NOTICE_LINES)]
    quoted = set(paragraphs(standing("\n".join(line if line.startswith(">") else "" for line in top))))
    for block in (*headings, *opening):
        text = folded(plain(block[:400]))
        subject = _ITSELF.search(text)
        rest = text[subject.end() :] if subject else text
        for status, word in status_words(rest, page.own_statuses):
            before, after = rest[: word.start()], rest[word.end() :]
            if subject:
                is_notice = _ONLY_VERBS.fullmatch(before)
            else:
                stands_out = block in quoted or word[0] in _ONLY_OF_RECORDS
                is_bare = _BARE.match(after) or (stands_out and _EXPLAINED.match(after))
                is_notice = _LEAD.fullmatch(before) if is_bare and (block in foremost or block in quoted) else None
            if is_notice and status in (*RETIRED, "needs-review"):
                is_partial = re.search(PARTLY, before + after[:16])
                yield Hint("needs-review" if is_partial else status, "a notice at its top")
