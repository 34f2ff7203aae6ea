"""Whether two sets of `applies_when` conditions can hold at once.

A condition is alternatives between `|`. Each is a version range (`>=2, <3`, `2.x`, `^1.4`, `~1.4`), a word, or
`!=word`. What cannot be understood is taken to overlap, so that a person sees it.
"""

import re
from typing import NamedTuple

_COMPARISON = re.compile(r"(>=|<=|==|!=|~=|[<>=^~])?\s*v?(\d+(?:\.\d+)*)(\.[x*]|\+)?")
_WIDTH = 6
Version = tuple[int, ...]


class Range(NamedTuple):
    """From `low`, up to but not including `high`."""

    low: Version = (0,)
    high: Version = (1 << 62,)


def can_both_hold(first: dict[str, str], second: dict[str, str]) -> bool:
    theirs = {key.casefold(): value for key, value in second.items()}
    return all(
        any(
            _overlap(a.strip(), b.strip())
            for a in value.split("|")
            for b in theirs[key.casefold()].split("|")
            if a and b
        )
        for key, value in first.items()
        if key.casefold() in theirs
    )


def _overlap(first: str, second: str) -> bool:
    ranges = _ranges(first), _ranges(second)
    if ranges[0] is not None and ranges[1] is not None:
        return any(max(a.low, b.low) < min(a.high, b.high) for a in ranges[0] for b in ranges[1])
    words = [
        re.fullmatch(r"(!=|!|not )?\s*([\w./-]+(?:\s*,\s*[\w./-]+)*)", text.casefold()) for text in (first, second)
    ]
    if not (words[0] and words[1]) or any(ranges) or {"any", "all"} & {words[0][2], words[1][2]}:
        return True
    ours, theirs = (set(re.split(r"\s*,\s*", found[2])) for found in words if found)
    if words[0][1] and words[1][1]:
        return True
    return bool(theirs - ours if words[0][1] else ours - theirs if words[1][1] else ours & theirs)


def _ranges(text: str) -> list[Range] | None:
    text = re.sub(r"^(\S+) (?:-|to) (\S+)$", r">=\1 <=\2", text)
    if not text or _COMPARISON.sub("", text).replace("and", "").strip(" ,"):
        return None
    comparisons = _COMPARISON.findall(text)
    if not any(operator for operator, _, _ in comparisons):  # "1, 2" lists versions.
        return [part for comparison in comparisons for part in _comparison(*comparison)]
    ranges = [Range()]
    for comparison in comparisons[:8]:
        ranges = [Range(max(a.low, b.low), min(a.high, b.high)) for a in ranges for b in _comparison(*comparison)]
    return ranges


def _comparison(operator: str, digits: str, suffix: str) -> list[Range]:
    typed = tuple(int(part[:18]) for part in digits.split("."))[:_WIDTH]
    exact = _padded(typed)

    def next_at(place: int) -> Version:
        return _padded((*typed[:place], typed[place] + 1))

    end = next_at(len(typed) - 1)  # "2" takes in 2.7.
    return {
        ">=": [Range(low=exact)],
        ">": [Range(low=end)],
        "<": [Range(high=exact)],
        "<=": [Range(high=end)],
        "!=": [Range(high=exact), Range(low=end)],
        "^": [Range(exact, next_at(next((at for at, part in enumerate(typed) if part), len(typed) - 1)))],
        "~": [Range(exact, next_at(min(1, len(typed) - 1)))],
        "~=": [Range(exact, next_at(max(0, len(typed) - 2)))],
    }.get(">=" if suffix == "+" else operator, [Range(exact, end)])


def _padded(version: Version) -> Version:
    return version + (0,) * (_WIDTH - len(version))
