"""Which status holds, where a record lists those that it has had."""

import re
from contextlib import suppress
from datetime import date

from forge_tui.core.format.dates import parse_date
from forge_tui.core.model.lifecycle import Status
from forge_tui.sources.status_words import PARTLY, RETIRED, OwnWords, first_status_word, folded

_STEPS = 50
_BETWEEN_STEPS = re.compile(r"[;；、，。→⇒(（]|->|=>|,(?! ?\d{4}(?![-/.\d]))|(?<=\w{3})\. | (?=(?:and|but|then) )")
_DATE = re.compile(r"(?i)\b\d{4}[-/.年]\d|\b\d\d?(?:[-/.]\d\d?[-/.]\d{4}|\w{0,2}[ -][a-z]{3})|\b[a-z]{3,9}\.? \d")
_YEAR = re.compile(r"(?<![\w-])((?:19|20)\d\d)(?:-(0[1-9]|1[0-2]))?(?![\d-])")
_ONLY_A_DATE = re.compile(r"[\W\d年月日]*")
_LEADS_UP = re.compile(rf"(?:[\W\d年月日に]|\b(?:and|but|then|later|now|since|status|is|was|been|has|{PARTLY})\b)*")
_CLOSES = re.compile(
    r"\W*$|\W*\d| (?:on|in|since|as of|am|seit|el|em|le)\b| (?:by|durch|por|par)\W+(?!n/?a\b|none\b)\w"
)


def latest_status(lines: list[str], own: OwnWords) -> Status | None:
    """None if the lines tell no history, so that their first word holds."""
    steps = _steps(lines[:_STEPS])
    dated = [(day, at, status) for at, step in enumerate(steps) if (status := _own(step, own)) and (day := _day(step))]
    last_dated = max(dated, default=None)
    # With no date, only a step that says nothing but that the record was given up outweighs those before it.
    for at, step in reversed([*enumerate(steps)][1:]):
        found = first_status_word(step, own)
        is_later = not last_dated or (at > last_dated[1] and not _day(step))
        if found and is_later and found[0] in RETIRED and _own(step, own) and _CLOSES.match(step, found[1].end()):
            return "needs-review" if re.search(PARTLY, folded(step)) else found[0]
    if last_dated and (len(dated) > 1 or re.match(r"\W*\d{4}-\d\d-\d\d", steps[last_dated[1]])):
        is_undone = last_dated[1] > 0 and not _day(steps[0]) and _own(steps[0], own) in RETIRED
        return None if is_undone else last_dated[2]
    return None


def _steps(lines: list[str]) -> list[str]:
    steps: list[str] = []
    for line in lines:
        own: list[str] = []
        for piece in filter(str.strip, _BETWEEN_STEPS.split(line[:600])):
            if own and (_ONLY_A_DATE.fullmatch(piece) or _ONLY_A_DATE.fullmatch(own[-1])):
                own[-1] += f" {piece}"
            else:
                own.append(piece)
        steps += own
    return steps


def _own(step: str, own: OwnWords) -> Status | None:
    """The status that a step gives the record itself. In "ADR-3 was rejected" it is another's."""
    found = first_status_word(step, own)
    is_entry = re.match(r"\W*\d{4}-\d\d-\d\d", step)
    return found[0] if found and (is_entry or _LEADS_UP.fullmatch(folded(step)[: found[1].start()])) else None


def _day(step: str) -> date | None:
    for found in _DATE.finditer(step):
        with suppress(ValueError):
            return parse_date(step[found.start() :])
    year = _YEAR.search(step)
    return date(int(year[1]), int(year[2] or 1), 1) if year else None
