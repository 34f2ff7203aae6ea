"""Where the lines of a page are in its file, which had front matter, secrets or another markup."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

_REACH = 12


def source_lines(lines: Sequence[str], original: Sequence[str]) -> list[int]:
    """The number of each line in the original, from 1. One that was reworded follows the line before it."""
    ours, theirs = [_letters(line) for line in lines], [_letters(line) for line in original]
    places, counts = defaultdict(list), Counter(ours)
    for number, letters in enumerate(theirs, 1):
        places[letters].append(number)
    # The text may be all there, below the front matter.
    spare = sum(map(bool, theirs)) - sum(map(bool, ours))
    is_all_there = spare >= 0 and [*filter(None, theirs)][spare:] == [*filter(None, ours)]
    reached = [0, *(number for number, letters in enumerate(theirs, 1) if letters)][spare] if is_all_there else 0
    numbers, since = list[int](), 0
    for letters in ours:
        found = places.get(letters, []) if letters else []
        at, since = bisect_right(found, reached), since + 1
        is_sure = is_all_there or len(found) == counts[letters] == 1
        if at < len(found) and (is_sure or found[at] <= reached + since + _REACH):
            reached, since = found[at], 0
        numbers.append(min(reached + since, len(original)))
    return numbers


def _letters(line: str) -> str:
    return re.sub(r"[\W_]+", "", line)
