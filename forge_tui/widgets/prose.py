"""Markdown for the pager, a block at a time, so that a long document opens as fast as a short one."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.segment import Segment, Segments
from rich.syntax import Syntax
from rich.text import Text

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.format.text import printable
from forge_tui.widgets.look import Look

# With HTML on, `<name>` in a sentence would vanish. Comments stay too: an agent reads them, so a reviewer must.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("image")
_CHUNK_LINES = 30
_HIGHLIGHTED_LINES = 400


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code, shade = str(self.text).rstrip(), console.get_style("markdown.code_block").bgcolor
        lexer = self.lexer_name if code.count("\n") < _HIGHLIGHTED_LINES else "text"
        yield Syntax(
            code, lexer, theme=self.theme, word_wrap=True, padding=(0, 1), background_color=shade and shade.name
        )


class _Block(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
    }

    def __init__(self, tokens: list[Token], look: Look) -> None:
        super().__init__("", code_theme=look.code_theme)
        self.parsed = tokens

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Without the empty line that Rich puts above a list or a table."""
        parts = super().__rich_console__(console, options)
        lines = list(Segment.split_lines(part for part in parts if isinstance(part, Segment)))
        filled = [number for number, line in enumerate(lines) if any(segment.text.strip() for segment in line)]
        for line in lines[filled[0] : filled[-1] + 1] if filled else ():
            yield Segments([*line, Segment.line()])


def prose(markdown: str, look: Look) -> Iterator[RenderableType]:
    text, links = printable(markdown), dict[str, Any]()
    _PARSER.parse("\n\n".join(re.findall(r"(?m)^\[[^\]\n]+\]: .*", text)[:500]), links)
    after_heading = False
    for chunk in _chunks(text):
        block: list[Token] = []
        for token in _PARSER.parse(chunk, links):
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                if not after_heading or block[0].type == "heading_open":
                    yield Text()
                yield _Block(block, look)
                after_heading, block = block[0].type == "heading_open", []


def _chunks(text: str) -> Iterator[str]:
    held: list[str] = []
    was_code = False
    for line, is_code in mark_code(text.split("\n")):
        starts_block = line[:1].strip() and held and not held[-1].strip() and not was_code
        if starts_block and len(held) >= _CHUNK_LINES:
            yield "\n".join(held)
            held = []
        held.append(line)
        was_code = is_code
    yield "\n".join(held)
