"""The pieces of Markdown that both converters write."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from forge_tui.core.format.text import one_line


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def code_span(code: str) -> str:
    ticks, space = "`" * (_longest_ticks(code) + 1), " " if "`" in code else ""
    return f"{ticks}{space}{one_line(code)}{space}{ticks}"


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def link(text: str, target: str) -> str:
    spelled = re.sub(r"[\s()<>]", lambda found: quote(found[0]), target)
    return f"[{one_line(text)}]({spelled})"


def label(name: str) -> str:
    """A place that links may lead to. As a comment, it is seen only by the site."""
    return f"<!-- _{name.replace('--', '-')}: -->"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def table(rows: Sequence[Sequence[str]], has_heading: bool) -> str:
    width = max(map(len, rows), default=0)
    heading, *rest = rows if has_heading and rows else [[], *rows]
    lines = ([*row, *[""] * (width - len(row))] for row in (heading, ["---"] * width, *rest))
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines) if width else ""


def _cell(text: str) -> str:
    unfenced = re.sub(r"(?ms)^(`{3,})\w*\n(.*?)\n\1$", lambda block: code_span(block[2]), text)
    return one_line(unfenced).replace("|", "\\|")
