"""The sentences and commands of a text, from which its one-line summary is made."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from forge_tui.core.format.markdown import mark_code, paragraphs, plain
from forge_tui.core.format.text import CJK, one_line

LIMIT = 180
LOOKED_AT = 20_000
"""A summary comes from the opening, and a huge section must not stall the batch."""
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!\b\d\.)\s+(?=[^a-z])|(?<=[。！？])"
)
_FILLER = re.compile(
    r"(?i)^(?:tbd|todo|n/a|none|see |note:|\[!|\{|@|https?:|在这里|-? ?(?:status|date|deciders|authors?|日期)\s*[:：]"
    r"|a decision may be|<?https?:|that is:|列表[:：]|as described (?:above|below)"
    r"|technical story|tracking issue|\d{4}-\d\d-\d\d|this section|it should also describe"
    r"|if the proposed change will be|\(e\.g\. |what is the change|the change that we'?re"
    r"|this (?:\S+ )?(?:file|document) (?:provides|contains|gives|applies|acts)|these instructions|agent context)"
)
_POINTER = re.compile(r"(?i)\b(?:as follows|the following|following \w+|(?:described|outlined|listed|see) below)\b")
_BULLET = re.compile(r"(?m)^[ \t>]*(?:[-*+]|#\.|\d+[.)])[ \t]+(.+)")
_MYST_ROLE = re.compile(r"\{[a-z:]{1,20}\}`~?([^`<]{1,200}?)(?: ?<[^`>]{1,200}>)?`")
_FOOTNOTE_MARK = re.compile(r" ?\[\^[\w-]{1,40}\](?!:)")
_DANGLES = re.compile(r"(?i)\b(?:should|will|shall|must|to|that|be|is|are|by|like|for|of|with|we|are going)$")
_COMMAND = re.compile(
    r"(?:\$ )?((?:[A-Z_]+=\S+ )*(?:\./[\w./-]+|make|just|task|npm|npx|pnpm|yarn|bun|deno|go|cargo|uvx?|pip3?"
    r"|poetry|pytest"
    r"|python3?|tox|nox|ruff|mypy|mvn|gradle|docker|kubectl|helm|git|gh|dotnet|bundle|rake|composer|mix|cmake|bazel"
    r"|terraform|pre-commit|hatch|pdm|bash|sh|swift|flutter|zig)(?: .*)?)"
)


def capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:] if re.match(r"[a-z]+[ ,]", sentence) else sentence


def split_sentences(paragraph: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(paragraph)]


def sentences(text: str) -> Iterator[str]:
    """The sentences that say something. One that opens a list takes the first entries along."""
    text = text[:LOOKED_AT]
    text = _FOOTNOTE_MARK.sub("", _MYST_ROLE.sub(r"`\1`", text))
    blocks = [plain(paragraph)[:2000] for paragraph in paragraphs(text)]
    bullets = _entry_openings(text)
    for at, block in enumerate(blocks):
        if _FILLER.match(block):
            continue
        for sentence in split_sentences(block):
            if sentence.endswith((":", "：")) or _DANGLES.search(sentence):
                listed = takewhile(lambda entry: entry[:12] in bullets, blocks[at + 1 : at + 5])
                entries = [_SENTENCE_END.split(entry)[0] for entry in listed if entry and not _FILLER.match(entry)]
                if entries:
                    is_empty = _POINTER.search(sentence) and len(sentence.split()) < 10
                    sentence = f"{'' if is_empty else sentence} {joined(entries, LIMIT - len(sentence))}".strip()
                elif _DANGLES.search(sentence.rstrip(":")) or (
                    len(sentence.split()) < (12 if _POINTER.search(sentence) else 9) and sentence.isascii()
                ):
                    continue  # It only introduces a quotation, a table or code.
            sentence = re.sub(
                r"(?i),? (?:as follows|(?:as )?(?:described|shown|outlined) (?:here|below))\b| ?<http[^>]*>",
                "",
                sentence,
            )
            if _says_something(sentence):
                yield sentence


def _entry_openings(text: str) -> set[str]:
    return {plain(entry)[:12] for entry in _BULLET.findall(text)}


def opens_an_entry(sentence: str, text: str) -> bool:
    """Whether an entry of one of the text's lists begins with it."""
    return sentence[:12] in _entry_openings(text[:LOOKED_AT])


def _says_something(sentence: str) -> bool:
    long_enough = len(sentence.split()) >= 3 or len(re.findall(f"[{CJK}]", sentence)) >= 4
    return long_enough and not _FILLER.match(sentence) and not sentence.endswith("?")


def commands(text: str) -> list[str]:
    """The shell commands of a text, in code blocks and in backticks."""
    spans = (
        span
        for line, is_code in mark_code(text.split("\n"))
        for span in ([line] if is_code or line.startswith("    $") else re.findall(r"`([^`]+ [^`]+)`", line))
    )
    found = (_COMMAND.fullmatch(span.partition(" #")[0].strip(" \t\\")) for span in spans)
    return list(dict.fromkeys(command[1] for command in found if command))


def enough(said: list[str]) -> list[str]:
    """The first sentence, and the second too if the first is short."""
    return said[:1] if len(said[0]) > 50 else said[:2]


def joined(entries: Iterable[str], room: int) -> str:
    """The first entry, and as many more as fit."""
    line = ""
    for entry in (entry.rstrip(" .,;:。：") for entry in entries):
        if line and len(line) + len(entry) + 2 > room:
            break
        line = f"{line}; {entry}" if line else entry
    return line


def titled(title: str, sentence: str, lead: bool = False) -> str:
    """A sentence as a summary. The title leads when the sentence alone would not say what it is about."""
    sentence = sentence.strip().rstrip(" .,;:。：")
    if not sentence:
        return one_line(title, LIMIT)
    topic = content_words(title)
    if title and (lead or len(topic & content_words(sentence[:LIMIT])) * 2 < len(topic)):
        return one_line(f"{one_line(title, 120)}: {sentence}", LIMIT)
    return one_line(capitalised(sentence), LIMIT)


def content_words(text: str) -> set[str]:
    words = re.findall(rf"[{CJK}]|[^\W_{CJK}]{{3,}}", text.lower())
    return {word[:5] for word in words if word not in ("the", "for", "and", "use", "with", "will", "from")}
