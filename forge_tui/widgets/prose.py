"""Markdown for the pager, a block at a time, so that a long document opens as fast as a short one."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import ClassVar
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, TableElement
from rich.segment import Segment, Segments
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.format.text import printable
from forge_tui.widgets.look import Look

# An agent reads the source, so a reviewer is shown all of it. HTML, comments and link definitions stay as typed.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_PARSER.disable(["image", "reference", "entity"])
_LIST_NUMBER = re.compile(r"(?m)^[ \t>]*\d+[.)] ")
_CHUNK_LINES = 30
_HIGHLIGHTED_LINES = 400


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class _Code(CodeBlock):
    label = ""

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> "_Code":
        block = cls(token.info.strip().partition(" ")[0] or "text", markdown.code_theme)
        block.label = token.info.strip()
        return block

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code, shade = str(self.text).rstrip(), console.get_style("markdown.code_block").bgcolor
        lexer = self.lexer_name if code.count("\n") < _HIGHLIGHTED_LINES else "text"
        if self.label:
            yield Text(self.label, "dim", overflow="fold")
        yield Syntax(
            code, lexer, theme=self.theme, word_wrap=True, padding=(0, 1), background_color=shade and shade.name
        )


class _Block(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "table_open": _Table,
        "fence": _Code,
        "code_block": _Code,
    }

    def __init__(self, tokens: list[Token], source: str, look: Look) -> None:
        # Not Rich's constructor, which builds a parser of its own for each block.
        self.code_theme = self.inline_code_theme = look.code_theme
        self.markup, self.style, self.hyperlinks, self.justify, self.inline_code_lexer = "", "none", True, None, None
        self.parsed, self.source = tokens, source
        for token in tokens:
            token.children = token.children and list(_with_destinations(token.children))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Without the empty line that Rich puts above a list or a table."""
        parts = [part for part in super().__rich_console__(console, options) if isinstance(part, Segment)]
        if _letters(_LIST_NUMBER.sub("", self.source)) - _letters("".join(part.text for part in parts)):
            # Rendering has dropped something, such as a row's surplus cell.
            yield Text(self.source.rstrip(), overflow="fold")
            return
        lines = list(Segment.split_lines(parts))
        filled = [number for number, line in enumerate(lines) if any(segment.text.strip() for segment in line)]
        for line in lines[filled[0] : filled[-1] + 1] if filled else ():
            yield Segments([*line, Segment.line()])


def _letters(text: str) -> Counter[str]:
    """Counted one by one, since wrapping cuts words and a table interleaves them."""
    return Counter(filter(str.isalnum, text))


def _with_destinations(inline: list[Token]) -> Iterator[Token]:
    """Each link is followed by where it leads, and by its title."""
    hidden = ""
    for token in inline:
        yield token
        if token.type == "link_open":
            address, title = unquote(str(token.attrs["href"])), token.attrs.get("title")
            hidden = "" if token.markup == "autolink" else f'{address} "{title}"' if title else address
        elif token.type == "link_close" and hidden:
            yield Token("text", "", 0, content=printable(f" ({hidden})"))


def prose(markdown: str, look: Look) -> Iterator[RenderableType]:
    after_heading = False
    for chunk in _chunks(printable(markdown)):
        block, lines = list[Token](), chunk.split("\n")
        for token in _PARSER.parse(chunk):
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                if not after_heading or block[0].type == "heading_open":
                    yield Text()
                start, end = block[0].map or (0, 0)
                yield _Block(block, "\n".join(lines[start:end]), look)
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
