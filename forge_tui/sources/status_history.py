"""Which status holds, where a record lists those that it has had."""

import re
from contextlib import suppress
from datetime import date

from forge_tui.core.format.dates import parse_date
from forge_tui.core.model.lifecycle import Status
from forge_tui.sources.status_words import PARTLY, RETIRED, OwnWords, first_status_word, folded, only_status

_STEPS = 50
_BETWEEN_STEPS = re.compile(r"[;；、，。→⇒(（]|->|=>|,(?! ?\d{4}(?![-/.\d]))|(?<=\w{3})\. | (?=(?:and|but|then) )")
_DATE = re.compile(r"(?i)\b\d{4}[-/.年]\d|\b\d\d?(?:[-/.]\d\d?[-/.]\d{4}|\w{0,2}[ -][a-z]{3})|\b[a-z]{3,9}\.? \d")
_YEAR = re.compile(r"(?<![\w-])((?:19|20)\d\d)(?:-(0[1-9]|1[0-2]))?(?![\d-])")
_ONLY_A_DATE = re.compile(r"[\W\d年月日]*")
_LEADS_UP = re.compile(rf"(?:[\W\d年月日に]|\b(?:and|but|then|later|now|since|status|is|was|been|has|{PARTLY})\b)*")
NO_VALUE = r"(?:n/?a|none|nothing|false|not yet|tbd)\b|no\W*$"
_CLOSES = re.compile(
    rf"\W*$|\W*\d|(?: (?:by|durch|por|par|pel[oa])\W|\s*[:：–—]| -)\W*+(?!{NO_VALUE})\w"
    r"| (?:on|in|since|as|because|due|after|when|following|for|now|see|am|seit|weil|wegen|el|em|en|desde|porque|pois"
    r"|le(?= \d)|depuis|car|parce)\b|され|しま|済"
)
_ITSELF = r"(?:(?:this|the) (?:adr|decision|record|proposal|rfc|document)|it)\b"
_OBJECT = re.compile(
    rf" (?!{_ITSELF})(?:the|an?|all|some|our|its|old|alternatives?|options?|ideas|d(?:ie|en|as)|l[ao]s?|les)\b"
)
_ANOTHER_RECORD = re.compile(r" (?:\[|(?:adr|rfc|pep|kep)\b|(?!19\d\d|20\d\d)\d{1,4}(?![\d/-]|\.\d| \w+ \d{4}))")
_ALSO_AN_EDIT = ("removed", "dropped", "replaced", "reverted")
_A_PART = re.compile(r"\b(?:section|paragraph|link|typo|example|diagram|appendix|option|alternative)s?\b")
_SAYS_NOTHING = re.compile(rf"(?: by)?\W*(?:{NO_VALUE}|$)")
_ARROW = re.compile(r"[→⇒]|->|=>|\bthen\b")


def latest_status(lines: list[str], own: OwnWords) -> Status | None:
    """None if the lines tell no history, so that their first word holds."""
    steps = _steps(lines[:_STEPS])
    dated = [(day, at, status) for at, step in enumerate(steps) if (status := _own(step, own)) and (day := _day(step))]
    last_dated = max(dated, default=None)
    # With no date, only a step that says nothing but that the record was given up outweighs those before it.
    for at, step in reversed([*enumerate(steps)][1:]):
        found = first_status_word(step, own)
        is_later = not last_dated or (at > last_dated[1] and not _day(step))
        if found and is_later and found[0] in RETIRED and _own(step, own) and _closes(step, found[1]):
            return _or_partly(found[0], step)
    if last_dated and (len(dated) > 1 or re.match(r"\W*\d{4}-\d\d-\d\d", steps[last_dated[1]])):
        is_undone = last_dated[1] > 0 and not _day(steps[0]) and _own(steps[0], own) in RETIRED
        return None if is_undone else _or_partly(last_dated[2], steps[last_dated[1]])
    if last_dated and last_dated[1] > 0 and last_dated[2] in RETIRED and _own(steps[0], own) not in RETIRED:
        return _or_partly(last_dated[2], steps[last_dated[1]])
    return _last_in_order(lines[:_STEPS], own)


def doubtful_step(lines: list[str], own: OwnWords) -> str:
    """A step that opens with a word for giving up, and may be about the record or about something else."""
    for step in _steps(lines[:_STEPS])[1:]:
        found, text = first_status_word(step, own), folded(step)
        if found and found[0] in RETIRED and _LEADS_UP.fullmatch(text[: found[1].start()]):
            after = text[found[1].end() :]
            replaces = found[1][0] in ("replaced", "取代", "替代") and _ANOTHER_RECORD.match(after)
            if not (replaces or _closes(step, found[1]) or _OBJECT.match(after) or _SAYS_NOTHING.match(after)):
                return step.strip()
    return ""


def _last_in_order(lines: list[str], own: OwnWords) -> Status | None:
    """Arrows give an order. So do bare words on lines of their own, but only from proposed to accepted."""
    *earlier, last = _ARROW.split(lines[0][:600])
    found = first_status_word(last, own)
    if earlier and found and all(_own(step, own) for step in (*earlier, last)):
        is_plain = _ONLY_A_DATE.fullmatch(last[found[1].end() :].partition("(")[0]) or _day(last)
        return found[0] if is_plain else None
    return "active" if [only_status(line.strip("-*+ ."), own) for line in lines[:2]] == ["proposed", "active"] else None


def _or_partly(status: Status, step: str) -> Status:
    return "needs-review" if status in RETIRED and re.search(rf"(?<![a-z])(?:{PARTLY})", folded(step)) else status


def _closes(step: str, word: re.Match[str]) -> bool:
    """Whether what follows the word is at most a date, a reason or a successor."""
    return bool(_CLOSES.match(folded(step), word.end()))


def _is_about_another(step: str, status: Status, word: re.Match[str]) -> bool:
    """As in "Removed the section on caching", or "replaced 0003"."""
    before, after = folded(step)[: word.start()], folded(step)[word.end() :]
    if _OBJECT.match(after) or _A_PART.search(before) or (status == "superseded" and _ANOTHER_RECORD.match(after)):
        return True
    return word[0] in _ALSO_AN_EDIT and not _closes(step, word) and not re.match(rf" (?:{_ITSELF}|with\b)", after)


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
    if found and found[0] in RETIRED and _is_about_another(step, *found):
        return None
    is_entry = re.match(r"\W*\d{4}-\d\d-\d\d", step)
    return found[0] if found and (is_entry or _LEADS_UP.fullmatch(folded(step)[: found[1].start()])) else None


def is_dated(text: str) -> bool:
    return _day(text[:600]) is not None


def _day(step: str) -> date | None:
    for found in _DATE.finditer(step):
        with suppress(ValueError):
            return parse_date(step[found.start() :])
    year = _YEAR.search(step)
    return date(int(year[1]), int(year[2] or 1), 1) if year else None
