"""The headings of a log that are no entries: those that group entries by status, and those about the log itself."""

import re

from forge_tui.core.format.markdown import plain
from forge_tui.core.model.lifecycle import Status
from forge_tui.sources.page import Page
from forge_tui.sources.status_words import RETIRED, folded, only_status

_FILLER = re.compile(
    r"\b(?:decisions?|adrs?|records?|entries|ideas?|options?|alternatives?|alternativen|approaches|proposals|choices"
    r"|questions|items|considered|explicitly|previously|recently|entscheidungen|ideen|decisiones|decisoes|ideias"
    r"|idees|alternativas)\b|(?:された|した|済みの?|的)?(?:決定事項|决策|方案|案)$|\([^()]*\)"
)
_BETWEEN_WORDS = re.compile(r"[/&,:–—]| - |\b(?:and|or|but|und|oder|y|et|ou)\b")
_GROUP_WORDS: dict[str, Status] = {
    "current": "active",
    "in force": "active",
    "archive": "archived",
    "graveyard": "archived",
    "discarded": "archived",
    "ruled out": "archived",
    "reversed": "archived",
    "drafts": "proposed",
}
_LOG = r"(?:(?:decision )?(?:log|record)|decision|entry|entries|adr|file|document|page)s?"
_ABOUT_THE_LOG = re.compile(
    rf"(?i)(?:(?:{_LOG}|status|new) ){{0,2}}(?:template|format|index|legend|overview|conventions)(?: for .*\b{_LOG})?"
    r"|(?:table of )?contents|introduction|purpose|references"
    rf"|(?:how to \w+|about)(?: (?:to |in )?(?:(?:this|these|the|an?|new) ){{0,2}}{_LOG}| this| it)?\??"
    r"|\W*(?:\w{1,8}[ #-]{1,2})?(?:NNN|XXX|YYYY).*|.*[\[<{](?:short |decision )?title[\]>}].*"
)


def is_about_the_log(heading: str) -> bool:
    return bool(_ABOUT_THE_LOG.fullmatch(plain(heading)))


def group_status(page: Page, heading: str) -> Status | None:
    """For a heading such as "Rejected ideas" or "Superseded / deprecated"."""
    pieces = (piece.strip() for piece in _BETWEEN_WORDS.split(_FILLER.sub(" ", folded(plain(heading[:200])))))
    words = [re.sub(r"^\W+|\W+$", "", piece) for piece in pieces if re.search(r"\w", piece)]
    # German inflects the word: "Verworfene Ideen".
    found = [
        _GROUP_WORDS.get(word)
        or only_status(word, page.own_statuses)
        or only_status(word.removesuffix("e"), page.own_statuses)
        for word in words
    ]
    statuses = [status for status in found if status]
    return min(statuses, key=lambda status: status not in RETIRED) if words and all(found) else None


def status_by_line(page: Page) -> dict[int, Status]:
    """The status of the group that each line stands in. One that retires outweighs those within it."""
    statuses: dict[int, Status] = {}
    for section in page.sections:
        if statuses.get(section.start) not in RETIRED and (status := group_status(page, section.title)):
            statuses |= dict.fromkeys(range(section.start, section.end), status)
    return statuses
