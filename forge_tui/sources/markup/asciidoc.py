"""AsciiDoc's blocks as Markdown. Python's only complete parser is under the GPL. What is not known stays as it is."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from forge_tui.sources.markup.asciidoc_lines import inline
from forge_tui.sources.markup.blocks import fenced, label, quoted, table

_DELIMITER = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|={4,}|\*{4,}|_{4,}|--|\|={3,}|```.*")
_ANCHOR = re.compile(r"\[\[([\w:.-]+)(?:,.*)?\]\]|\[#([\w:-]+)[^\]]*\]")
_ATTRIBUTE = re.compile(r":(!?\w[\w -]*!?):(?:\s+(.*))?")
_NOTES = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
# Other words in brackets are somebody's text, such as "[TODO decide]".
_STYLE = re.compile(rf"\[((?:{_NOTES}|[a-z.%][\w.#%-]*)?(?: *[,=][^\[\]]*)?)\]")
_QUOTATION = re.compile(r"(?:quote|verse)\b[^,]*(?:,(.*))?")
_UNDERLINES = "=-~^+"
_LAYOUT = re.compile(r"toc.*|icons|.*-caption|sect.*|numbered|source-highlighter|imagesdir|experimental|id\w+|doctype")
_CELL = re.compile(r"(?:(?<!\S)(?:(\d{1,2})?(?:\.\d+)?[+*])?\.?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")
_MAX_COLUMNS = 50


def from_asciidoc(text: str) -> str:
    return "\n".join(_blocks(deque(text.split("\n")), {}))


def _blocks(lines: deque[str], attributes: dict[str, str]) -> Iterator[str]:
    style = ""
    while lines:
        line = lines.popleft().rstrip()
        if _DELIMITER.fullmatch(line):
            yield _delimited(line, _up_to("```" if line[0] == "`" else line, lines), style, attributes)
        elif anchor := _ANCHOR.fullmatch(line):
            yield label(anchor[1] or anchor[2])
            continue
        elif found := _STYLE.fullmatch(line):
            style = found[1]
            continue
        elif level := _underlined(line, lines):
            lines.popleft()
            yield f"{'#' * level} {inline(line, attributes)}"
        elif re.match(r"\.[^\s.]", line) and lines and lines[0].strip():
            yield f"**{inline(line[1:], attributes)}**\n"
            continue
        elif found := _ATTRIBUTE.fullmatch(line):
            attributes[found[1]] = value = inline(found[2] or "", attributes)
            if value and not _LAYOUT.fullmatch(found[1]):
                yield f"- {found[1]}: {value}"
        elif line and (delimiter := _implied_delimiter(style)):
            yield _delimited(delimiter, [line, *_up_to("", lines)], style, attributes) + "\n"
        elif not re.match(r"//|(?:ifn?def|ifeval|endif|toc)::", line):
            yield _line(line, attributes)
        style = ""


def _underlined(line: str, lines: deque[str]) -> int:
    """The level of a heading in the older form, or 0. The same marks open a block, but then they also close it."""
    under = lines[0].rstrip() if lines else ""
    if not re.fullmatch(r"\w(?:.*[^.:])?", line) or len(under) < 2 or set(under) not in map(set, _UNDERLINES):
        return 0
    fits = abs(len(under) - len(line)) <= 1
    is_heading = fits or (len(under) > 2 and not any(other.rstrip() == under for other in islice(lines, 1, None)))
    return _UNDERLINES.index(under[0]) + 1 if is_heading else 0


def _implied_delimiter(style: str) -> str:
    """A style may stand on a plain paragraph, which is then the block."""
    if _QUOTATION.fullmatch(style) or re.fullmatch(_NOTES, style):
        return "____"
    return "----" if re.match(r"(?:source|listing|literal)\b", style) else ""


def _up_to(delimiter: str, lines: deque[str]) -> list[str]:
    content = []
    while lines and (line := lines.popleft()).rstrip() != delimiter:
        content.append(line)
    return content


def _delimited(delimiter: str, content: list[str], style: str, attributes: dict[str, str]) -> str:
    if delimiter[0] == "/":
        return ""
    if delimiter[0] == "|":
        return f"\n{_table(content, style, attributes)}\n"
    if delimiter[0] in "-.+`" and delimiter != "--":
        language = re.match(r"(?:source)?, ?([\w+#-]+)|```(\w+)", style or delimiter)
        return fenced("\n".join(content), (language[1] or language[2]) if language else "")
    text = "\n".join(_blocks(deque(content), attributes))
    if re.fullmatch(_NOTES, style):
        return quoted(f"**{style.title()}:**\n{text}") + "\n"
    quotation = _QUOTATION.fullmatch(style)
    if quotation and (author := re.sub(r'\b\w+=|"', "", quotation[1] or "").strip(" ,")):
        text += f"\n\n— {inline(author, attributes)}"
    return quoted(text) + "\n" if quotation or delimiter[0] == "_" else text


def _line(line: str, attributes: dict[str, str]) -> str:
    if found := re.match(r"(={1,6}) +(?=\S)", line):
        return f"{'#' * len(found[1])} {inline(line[found.end() :], attributes)}"
    if found := re.match(r" *(\*{1,5}|\.{1,5}) +", line):
        mark = "- " if found[1][0] == "*" else "1. "
        return "    " * (len(found[1]) - 1) + mark + inline(line[found.end() :], attributes)
    if found := re.match(rf"({_NOTES}): ", line):
        return f"> **{found[1].title()}:** {inline(line[found.end() :], attributes)}"
    if found := re.fullmatch(r"([^:]{1,100}?)::(?: +(.*))?", line):
        return f"**{inline(found[1], attributes).strip('*')}:** {inline(found[2] or '', attributes)}".rstrip()
    return {"+": "", "'''": "* * *", "<<<": ""}.get(line, inline(line, attributes))


def _table(lines: list[str], style: str, attributes: dict[str, str]) -> str:
    """Cells run on over lines, and the number of columns says where a row ends."""
    lines = [line for line in lines if not line.startswith("//")]
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    cells = [inline(cell, attributes) for cell in _cells("\n".join(lines))]
    width = min(_columns(style) or len(_cells("".join(lines[first : first + 1]))) or 1, _MAX_COLUMNS)
    stands_apart = first == 0 and not "".join(lines[1:2]).strip() and len(_cells("".join(lines[:1]))) == width
    has_heading = "noheader" not in style and ("header" in style or stands_apart)
    return table([cells[at : at + width] for at in range(0, len(cells), width)], has_heading)


def _cells(text: str) -> list[str]:
    _, *parts = _CELL.split(text)
    spans = zip(parts[::2], parts[1::2], strict=True)
    return [cell for span, text in spans for cell in [text.strip().replace("\\|", "|"), *[""] * (int(span or 1) - 1)]]


def _columns(style: str) -> int:
    found = re.search(r"""cols=(?:["']([^"']*)|([^,]*))""", style)
    columns = re.split("[,;]", found[1] or found[2] or "") if found else []
    if len(columns) == 1 and re.fullmatch(r"\d{1,3}", columns[0]):
        return int(columns[0])
    return sum(int(times[1]) if (times := re.match(r" *(\d{1,3})\*", column)) else 1 for column in columns)
