"""The amounts in a sentence, in base units, so that "30s" equals "half a minute" and "three" equals "3"."""

import re

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: float(value) for value, word in enumerate(f"{_ONES} seventeen eighteen nineteen twenty".split())}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_MULTIPLES = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 1e6, "万": 1e4}
_CHINESE_DIGITS = dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True))
_CHINESE_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_SPELLINGS = {
    ("time", 0.001): "ms millisecond milliseconds 毫秒",
    ("time", 1): "s sec secs second seconds 秒钟 秒",
    ("time", 60): "min mins minute minutes 分钟",
    ("time", 3600): "h hr hrs hour hours 小时 个小时",
    ("time", 86_400): "d day days 天 日",
    ("time", 604_800): "week weeks 周 星期",
    ("time", 2_592_000): "month months 个月",
    ("time", 31_536_000): "year years 年",
    ("size", 1): "byte bytes 字节",
    ("size", 1 << 10): "kb kib kilobyte kilobytes",
    ("size", 1 << 20): "mb mib megabyte megabytes",
    ("size", 1 << 30): "gb gib gigabyte gigabytes",
    ("share", 1): "% percent",
    ("count", 1): "times time x 次 个 条 行 位",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
_PHRASES = {
    r"\bhalf an? |半个?(?=小时|分钟|天|年)": "0.5 ",
    r"(?<!\d )\b(?:once an?|once per|once every|every|each|an?) (?=(?:second|minute|hour|day|week|month|year)\b)": "1 ",
    r"\bhourly\b|每小时": "1 hour",
    r"\b(?:daily|nightly|every night|each night)\b|每天|每日": "1 day",
    r"\bweekly\b|每周": "1 week",
    r"\bmonthly\b|每月": "1 month",
    r"\b(?:only once|exactly once|once$)": "1 times",
    r"\btwice\b": "2 times",
    r"\ba (?=hundred|thousand|million)": "1 ",
}
_UNIT = "|".join(sorted(map(re.escape, _UNITS), key=len, reverse=True))
_WORD = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_AMOUNT = re.compile(
    rf"(?<![A-Za-z\d_./#])(?:v?(\d+(?:,\d{{3}})*(?:\.\d+)*)|((?:{_WORD})(?:[- ](?:{_WORD}))?)\b"
    rf"|([零一二三四五六七八九两十百千万]+)(?=(?:{_UNIT})))"
    rf"(?: ?({'|'.join(_MULTIPLES)})(?![a-z]))?(?:[ -]?({_UNIT}))?(?![A-Za-z\d_])",
    re.IGNORECASE,
)

Amounts = dict[str, frozenset[str]]
"""The values in each dimension."""
PLACEHOLDER = "§"


def take_amounts(text: str) -> tuple[str, Amounts]:
    """The text with a placeholder for each amount, and the amounts."""
    found: Amounts = {}

    def take(match: re.Match[str]) -> str:
        digits, words, chinese, multiple, unit = match.groups()
        dimension, scale = _UNITS[unit.lower()] if unit else ("count", 1)
        scale *= _MULTIPLES[multiple.lower()] if multiple else 1
        if digits and "." in digits and not (unit or multiple):
            value = re.sub(r"(\.0+)+$", "", digits)  # A version: 3.10 is not 3.1.
        elif digits and digits.count(".") > 1:
            value = digits
        else:
            number = float(digits.replace(",", "")) if digits else _spelled(words) if words else _chinese(chinese)
            value = f"{number * scale:.12g}"
        found[dimension] = found.get(dimension, frozenset()) | {value}
        return f" {PLACEHOLDER} "

    for phrase, plain in _PHRASES.items():
        text = re.sub(phrase, plain, text, flags=re.IGNORECASE)
    return _AMOUNT.sub(take, text), found


def amounts_differ(first: Amounts, second: Amounts) -> bool:
    """Whether each gives a value that the other does not. Saying more is no contradiction."""
    return any(first[key] - second[key] and second[key] - first[key] for key in first.keys() & second.keys())


def _spelled(words: str) -> float:
    return sum(_NUMBERS.get(word, 0) for word in re.split("[- ]", words.lower()))


def _chinese(text: str) -> float:
    total = digit = 0
    for character in text:
        if character == "万":
            total, digit = ((total + digit) or 1) * 10_000, 0
        elif character in _CHINESE_PLACES:
            total, digit = total + (digit or 1) * _CHINESE_PLACES[character], 0
        else:
            digit = _CHINESE_DIGITS[character]
    return total + digit
