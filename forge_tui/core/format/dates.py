"""Dates as people spell them."""

import re
from datetime import UTC, date, datetime

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?!\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    r"(?:(\d{1,2})(?:st|nd|rd|th)?[ -]([a-z]{3,9})|([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?)"
    r"[.,]?[ -](\d{4})(?!\d)"
)


def parse_date(text: str) -> date:
    """Read the date that `text` starts with. A ValueError says what is wrong."""
    text = text.strip().lower()
    if found := _YEAR_FIRST.match(text):
        year, month, day = (int(part) for part in found.groups() if part)
    elif found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        if first != second and max(first, second) <= 12:
            raise ValueError(f'"{text}" could be day first or month first.')
        month, day = sorted((first, second))
    elif (found := _NAMED.match(text)) and (name := (found[2] or found[3])[:3]) in _MONTHS:
        year, month, day = int(found[5]), _MONTHS.index(name) + 1, int(found[1] or found[4])
    else:
        raise ValueError(f'"{text[:40]}" is not a date.')
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f'"{text[:40]}" is not a day of the calendar.') from None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def as_timestamp(text: str) -> str:
    """A typed moment, spelled year first. Text that does not look like a date stays as it is."""
    if text[4:5] == text[7:8] == "-" and text[8:10].isdigit():
        return text
    if not any(form.match(text.lower()) for form in (_YEAR_FIRST, _YEAR_LAST, _NAMED)):
        return text
    day, time = parse_date(text).isoformat(), re.search(r"(?i)[ T](\d\d?):(\d\d)(:\d\d)? ?([ap]m)?", text)
    if not time:
        return day
    hour, minutes, seconds, half = int(time[1]), time[2], time[3] or ":00", time[4]
    if half:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return f"{day}T{hour:02}:{minutes}{seconds}Z"
