"""Plain-text helpers that every layer shares."""

import os
import re
from unicodedata import normalize

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_CONTROL = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def with_line_endings_of(original: str, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in original else text


def encodable(text: str) -> str:
    """An argument may hold bytes that are not UTF-8. Each becomes a question mark."""
    return text.encode("utf-8", "replace").decode()


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or hide from a reader."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_CONTROL, lambda found: f"<U+{ord(found[0]):04X}>", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 0) -> str:
    """Collapse white space, and cut at a word if the text is longer than `limit`."""
    line = " ".join(encodable(text).split())
    if not limit or len(line) <= limit:
        return line
    cut = line[: limit - 1]
    at_word = cut.rpartition(" ")[0]
    return (at_word if len(at_word) > limit * 0.6 else cut).rstrip(" ,;:") + "…"


def without_accents(text: str) -> str:
    """Each Latin letter without its marks. The length stays, so places in the result are places in the text."""
    return text if text.isascii() else re.sub("[\u00c0-\u024f]", lambda letter: normalize("NFD", letter[0])[0], text)


def composed(text: str) -> str:
    """An accent may be a character of its own, as in the names of files that were made on a Mac."""
    return normalize("NFC", text)


def slug(text: str, limit: int = 48) -> str:
    """Words for a file name that every file system accepts."""
    name = ""
    for word in re.findall(r"[^\W_]+", text.lower()):
        longest = limit if word.isascii() else limit // 3  # The limit is in bytes.
        longer = f"{name}-{word}" if name else word[:longest]
        if name and len(longer.encode()) > limit:
            break
        name = longer
    return name


def digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def split_commas(text: str) -> list[str]:
    """Split a typed list, but not inside a glob's braces."""
    return [part.strip() for part in re.findall(r"(?:\{(?:[^{}]|\{[^{}]*+\})*+\}|[^,])+", text) if part.strip()]


def split_command(command: str) -> list[str]:
    """The words of a typed command. On Windows a backslash is part of a path, and escapes nothing."""
    import shlex

    if os.name != "nt":
        return shlex.split(command)
    return [word[1:-1] if word[0] == word[-1] in "\"'" else word for word in shlex.split(command, posix=False)]


def texts_in(value: object) -> list[str]:
    """Every text in JSON-like data, keys too."""
    if isinstance(value, dict | list):
        entries = [*value, *value.values()] if isinstance(value, dict) else value
        return [text for entry in entries for text in texts_in(entry)]
    return [value] if isinstance(value, str) else []
