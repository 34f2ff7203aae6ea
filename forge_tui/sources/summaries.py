"""One line that says what a document decides, demands or explains, in its own words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from forge_tui.core.format.markdown import mark_code, paragraphs, plain
from forge_tui.core.format.text import CJK, one_line
from forge_tui.sources.page import Page

LIMIT = 180
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!\b\d\.)\s+(?=[^a-z])|(?<=[。！？])"
)
_FILLER = re.compile(
    r"(?i)^(?:tbd|todo|n/a|none|see |note:|\[!|\{|@|https?:|在这里|-? ?(?:status|date|deciders|authors?|日期)\s*[:：]"
    r"|a decision may be|<?https?:|that is:|列表[:：]|as described (?:above|below)"
    r"|technical story|tracking issue|\d{4}-\d\d-\d\d|this section|what is the change|the change that we'?re"
    r"|this (?:\S+ )?(?:file|document) (?:provides|contains|gives|applies|acts)|these instructions|agent context)"
)
_POINTER = re.compile(r"(?i)\b(?:as follows|the following|following \w+|(?:described|outlined|listed|see) below)\b")
_DECIDES = re.compile(
    r"(?i)\bwe(?:'ll| will| shall| should| (?:have |'ve )?(?:decided?|chose|chosen|agreed?|propose)| adopt| use"
    r"| are going to)\b|\b(?:this (?:adr|document|proposal)|the (?:decision|proposal)) (?:is|was|propos|introduc"
    r"|defin|desc|outlin|specif)|\bdecided to\b|决定|采用"
)
_WILL = re.compile(r"(?i)\b(?:will|would|shall|should|must|from now on|we (?:introduce|are|elect))\b")
_IMPERATIVE = re.compile(
    r"(?:Use|Adopt|Add|Introduce|Create|Implement|Remove|Replace|Move|Keep|Define|Extend|Make|Allow|Split|Store|Follow"
    r"|Deprecate|Provide|Support|Expose|Include|Enable|Let|Migrate|Switch|Drop|Rename|Run|Build|Avoid|Require)\b"
)
_BOOKKEEPING = re.compile(r"status|状态|change ?log|authors?|dates?|deciders|references|links|table of contents")
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:therefore|thus|so|hence|as a result|as such|in short|in a nutshell"
    r"|for (?:this|these) reasons?|to this end),? )?"
    r"(?:(?:we(?: will| shall|'ll| are going to|(?: have|'ve)? (?:decided?|agreed?|chosen?|propose) to)"
    r"|(?:the|our) (?:decision|proposal) (?:is|was) to|it (?:was|has been|is) decided to) (?!be\b|have\b|need\b))?"
)
_CHOSEN = re.compile(r"(?i)^(?:chosen|selected) (?:option|solution|alternative)s?(?: is)?\W*?[:：\s]\s*(.+)")
_COMMAND = re.compile(
    r"(?:\$ )?((?:[A-Z_]+=\S+ )*(?:\./[\w./-]+|make|just|task|npm|npx|pnpm|yarn|bun|deno|go|cargo|uvx?|pip3?"
    r"|poetry|pytest"
    r"|python3?|tox|nox|ruff|mypy|mvn|gradle|docker|kubectl|helm|git|gh|dotnet|bundle|rake|composer|mix|cmake|bazel"
    r"|terraform|pre-commit|hatch|pdm|bash|sh|swift|flutter|zig)(?: .*)?)"
)


def decision_summary(page: Page, title: str) -> str:
    def is_news(sentence: str) -> bool:
        return bool(_words(_bare(sentence)) - _words(title))

    for sentence, decides in _decision_sentences(page):
        if is_news(sentence):
            return titled(title, _bare(sentence), lead=not decides)
    # Background must not pass for the decision.
    context = (sentence for text in page.under("Problem") for sentence in sentences(text))
    if background := next(filter(is_news, context), ""):
        label = "背景：" if re.match(f"[{CJK}]", background) else "Context: "
        return one_line(f"{one_line(title, 100)}. {label}{background}", LIMIT).rstrip(".。:")
    rest = (page.content(section) for section in page.sections[1:] if not _BOOKKEEPING.match(section.name))
    others = (sentence for text in (rest if page.sections[1:] else [page.body]) for sentence in sentences(text))
    return titled(title, next(filter(is_news, others), ""), lead=True)


def _decision_sentences(page: Page) -> Iterator[tuple[str, bool]]:
    """Candidates, the best first, and whether each can stand as the decision without the title."""
    yield plain(page.field("summary", "decision", "description")), True
    decisions = [*page.under(r"(?:the |final |our )?decisions?(?: outcome| made)?|决策|决定"), *page.under("Decision")]
    for paragraph in (plain(p) for text in [*decisions, page.body] for p in paragraphs(text)):
        if chosen := _CHOSEN.match(paragraph):
            yield _chosen(chosen[1]), True
            # The option often repeats the title, and the reason stands below it.
            below = (sentence for text in decisions for sentence in sentences(text))
            yield from (
                (found[1], False) for line in below if (found := re.match(r"(?i)(?:good, )?(because .+)", line))
            )
            return
    for text in (*decisions, *page.under("summary|abstract|tl;? ?dr|摘要")):
        opening = list(islice(sentences(text), 5))
        if opening and _IMPERATIVE.match(opening[0]):
            yield opening[0], True
        yield from ((sentence, True) for sentence in opening if _DECIDES.search(sentence))
        yield from ((s, s == opening[0]) for s in opening[:3] if _WILL.search(s) or _IMPERATIVE.match(s))
        yield from ((sentence, False) for sentence in opening)
    for text in page.under("Problem") if page.sections[1:] else [page.body]:
        yield from ((sentence, False) for sentence in sentences(text) if _DECIDES.search(sentence))


def _bare(sentence: str) -> str:
    """Without the words that only lead up to it: "We will use X" is "Use X"."""
    rest = _LEAD_IN.sub("", sentence)
    return _capitalised(rest) if rest != sentence else sentence


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:] if re.match(r"[a-z]+[ ,]", sentence) else sentence


def _chosen(text: str) -> str:
    """MADR's `Chosen option: "X", because Y`, without its quotes and its stock reason."""
    text = _SENTENCE_END.split(text)[0]
    text = re.sub(r"(?i)[,.]? *(?:because|as|since)(?: it| this)?(?: comes out best.*|\W*$)|\(see below\)", "", text)
    text = re.sub(r'^["“](.+?)["”](?=\W|$)', r"\1", text)
    return re.sub(r"^(?:Option )?(?:[A-Z]|\d)\s?[—–:.)-]\s+", "", text)


def split_sentences(paragraph: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(paragraph)]


def sentences(text: str) -> Iterator[str]:
    """The sentences that say something. One that opens a list takes the first entries along."""
    text = text[:20_000]  # A summary comes from the opening, and a huge section must not stall the batch.
    blocks = [plain(paragraph)[:2000] for paragraph in paragraphs(text)]
    for at, block in enumerate(blocks):
        if _FILLER.match(block):
            continue
        for sentence in split_sentences(block):
            if sentence.endswith((":", "：")):
                entries = [
                    _SENTENCE_END.split(entry)[0] for entry in blocks[at + 1 : at + 4] if not _FILLER.match(entry)
                ]
                has_list = re.search(
                    rf"{re.escape(sentence[-6:-1])}\W{{0,4}}[:：]\W{{0,2}}\n\s*(?:[-*+]|\d+[.)]) ", text
                )
                if has_list and entries:
                    is_empty = _POINTER.search(sentence) and len(sentence.split()) < 10
                    sentence = f"{'' if is_empty else sentence} {joined(entries, LIMIT - len(sentence))}".strip()
                elif sentence.endswith((" be:", " is:", " are:")) or (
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
    topic = _words(title)
    if title and (lead or len(topic & _words(sentence[:LIMIT])) * 2 < len(topic)):
        return one_line(f"{one_line(title, 120)}: {sentence}", LIMIT)
    return one_line(_capitalised(sentence), LIMIT)


def _words(text: str) -> set[str]:
    words = re.findall(rf"[{CJK}]|[^\W_{CJK}]{{3,}}", text.lower())
    return {word[:5] for word in words if word not in ("the", "for", "and", "use", "with", "will", "from")}
