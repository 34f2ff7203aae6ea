"""A light conversion of reStructuredText and AsciiDoc to Markdown. What it does not know, it leaves as it is."""

import re
import textwrap

_MAX_LINE = 2_000
"""A longer line is data, and the patterns for links are slow on it."""
_RULE = re.compile(r"""([=\-~^"'`#*+_.:])\1{2,}\s*$""")
_CODE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode)::\s*(\S*)")
_NOTE = re.compile(r"\s*\.\. (note|warning|important|tip|caution|attention|danger|hint|seealso)::\s*(.*)")
_TARGET = re.compile(r"\s*\.\. _`?([^:`]+)`?:\s+(\S+)\s*$")
_RST_INLINE = (
    (r":(?:doc|ref):`([^`<]+?)\s*<([^`>]+)>`", r"[\1](\2)"),
    (r":(?:doc|ref):`([^`]+)`", r"[\1](\1)"),
    (r"(?<!`)`([^`<]+?)\s*<([^`>]+)>`__?", r"[\1](\2)"),
    (r"(?<![`\w])`([^`]+)`__?(?!\w)", r"[\1]"),
    (r"(?<!\w):[a-z:]{1,20}:`~?([^`]+)`", r"`\1`"),
    (r"``(.+?)``", r"`\1`"),
    (r"^(\s*)#\. ", r"\g<1>1. "),
    (r"^:(\w[\w -]*):\s+", r"- \1: "),
    (r"^\.\. (.*)", r"<!-- \1 -->"),
)


def from_rst(text: str) -> str:
    lines, at = text.expandtabs().split("\n"), 0
    out: list[str] = []
    styles: list[str] = []
    while at < len(lines):
        line = lines[at]
        if heading := _heading(lines, at):
            title, style, length = heading
            if style not in styles:
                styles.append(style)
            out.append(f"{'#' * min(styles.index(style) + 1, 6)} {_inline(title)}")
            at += length
            continue
        at += 1
        code = _CODE.match(line)
        if code or (line.rstrip().endswith("::") and not line.lstrip().startswith("..")):
            block = _indented(lines, at, len(line) - len(line.lstrip()))
            at += len(block)
            if not code:
                out += [_inline(line.rstrip().removesuffix(":")), ""]
            if content := textwrap.dedent("\n".join(block)).strip("\n"):
                out += [f"```{code[1] if code else ''}", content, "```", ""]
        elif note := _NOTE.match(line):
            block = _indented(lines, at, len(line) - len(line.lstrip()))
            at += len(block)
            out += [f"> **{note[1].title()}:** {_inline(note[2])}", *(f"> {_inline(s.strip())}" for s in block), ""]
        elif target := _TARGET.match(line):
            out.append(f"[{target[1]}]: {target[2]}")
        else:
            out.append(_inline(line))
    return "\n".join(out)


def _heading(lines: list[str], at: int) -> tuple[str, str, int] | None:
    """The title that starts at a line, its style of underlining, and how many lines it takes."""
    first, second, third = [*lines[at : at + 3], "", ""][:3]
    if _RULE.match(first) and second.strip() and third.strip() == first.strip():
        return second.strip(), first[0] * 2, 3
    if first[:1].strip() and not _RULE.match(first) and _RULE.match(second):
        return first.strip(), second[0], 2
    return None


def _indented(lines: list[str], at: int, indent: int) -> list[str]:
    end = at
    while end < len(lines) and not lines[end][: indent + 1].strip():
        end += 1
    return lines[at:end]


def _inline(line: str) -> str:
    for pattern, replacement in _RST_INLINE if 0 < len(line) <= _MAX_LINE else ():
        line = re.sub(pattern, replacement, line)
    return line


def from_asciidoc(text: str) -> str:
    out, in_code = [], False
    for line in text.split("\n"):
        if re.fullmatch(r"-{4,}\s*", line):
            line, in_code = "```", not in_code
        elif not in_code and 0 < len(line) <= _MAX_LINE:
            line = re.sub(r"^=+(?= \S)", lambda marks: "#" * len(marks[0]), line)
            line = re.sub(r"(?:link|xref):([^\s\[]+)\[([^\]]*)\]", r"[\2](\1)", line)
            line = re.sub(r"^:(\w[\w -]*):\s+", r"- \1: ", line)
        out.append(line)
    return "\n".join(out)
