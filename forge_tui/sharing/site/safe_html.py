"""An item's Markdown as HTML that can neither run nor fetch anything."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.format.text import printable
from forge_tui.core.model.views.item_views import ItemView

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_OUTSIDE = re.compile(r"(?i)https?://|mailto:")
_COMMENT_LINE = re.compile(r"\s*<!--.*-->\s*")
_TOKENS_OF_HEADING = 3

PageOf = Callable[[str], str | None]
"""The site's page for a relative link, if it has one."""


class SiteItem(ItemView):
    body: str
    page: str
    """The name of its file."""


def as_html(view: SiteItem, page_of: PageOf) -> str:
    tokens = _tokens(view)
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
        if style := token.attrs.pop("style", None):  # The page's policy forbids inline styles.
            token.attrs["class"] = str(style).rpartition(":")[2]
        if token.children:
            token.children = list(_harmless(token.children, page_of))
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def plain_words(view: SiteItem) -> list[str]:
    """What search reads: the fields, and the body without its markup."""
    lists = (view["scope"], view["concepts"], view["related_files"], view["symbols"], view["triggers"])
    fields = [view["id"], view["title"], view["summary"], *map(" ".join, lists)]
    body = ""
    for token in _tokens(view):
        text = "".join(" " if child.type.endswith("break") else child.content for child in token.children or [token])
        body += ": " if token.type == "heading_close" else text or " "
    return [" ".join(fields), " ".join(body.split())]


def _tokens(view: SiteItem) -> list[Token]:
    lines = mark_code(printable(view["body"]).split("\n"))
    tokens = _MARKDOWN.parse("\n".join(line for line, is_code in lines if is_code or not _COMMENT_LINE.fullmatch(line)))
    repeats_title = tokens and tokens[0].tag == "h1" and view["title"] in tokens[1].content
    return tokens[_TOKENS_OF_HEADING:] if repeats_title else tokens


def _harmless(children: list[Token], page_of: PageOf) -> Iterator[Token]:
    """A link leads to the web or to another page, or else is its text. An image is a link, and is never loaded."""
    in_link = False
    for token in children:
        if token.type == "image":
            label = Token("text", "", 0, content=f"[image: {token.content}]" if token.content else "[image]")
            link = None if in_link else _link(str(token.attrs["src"]), page_of)
            yield from [link, label, Token("link_close", "a", -1)] if link else [label]
        elif token.type == "link_open":
            if link := _link(str(token.attrs["href"]), page_of):
                in_link = True
                yield link
        elif token.type != "link_close":
            yield token
        elif in_link:
            in_link = False
            yield token


def _link(target: str, page_of: PageOf) -> Token | None:
    if _OUTSIDE.match(target):
        return Token("link_open", "a", 1, attrs={"href": target, "rel": "noopener noreferrer"})
    page = page_of(unquote(target.partition("#")[0]))
    return Token("link_open", "a", 1, attrs={"href": page}) if page else None
