"""An item's Markdown, parsed, with the places in it that a link may lead to."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from forge_tui.core.format.markdown import WIKI_LINK, heading_id, mark_code
from forge_tui.core.format.text import printable
from forge_tui.sharing.site.site_items import SiteItem

_LABEL = re.compile(r"<!-- _(.{1,200}): -->")
_OWN_ID = re.compile(r"\s*\{:? ?#([\w:.-]+)[^{}]*\}$")
_ANCHOR_TAG = re.compile(r"""(?i)<a\s+(?:id|name)=["']?([^"'>]+)["']?\s*(data-label)?\s*/?>""")


class Anchors(NamedTuple):
    all: list[str]
    labels: list[str]
    """Those that any document may refer to by their name alone, as with Sphinx's `:ref:`."""


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        target = quote(found["page"]) + (f"#{quote(found['heading'])}" if found["heading"] else "")
        if found[0][0] == "!" and "." in found["page"]:
            image = state.push("image", "img", 0)
            image.attrs, image.content = {"src": target}, found["page"]
        else:
            state.push("link_open", "a", 1).attrs = {"href": target}
            state.push("text", "", 0).content = found["text"] or found["page"]
            state.push("link_close", "a", -1)
    state.pos = found.end() if found else state.pos
    return bool(found)


def _parser() -> MarkdownIt:
    """Tags are parsed within a line only, and `safe_html.py` turns all but a few of them back into text."""
    parser = MarkdownIt("commonmark", {"linkify": True}).enable(["table", "strikethrough", "linkify"])
    parser.disable("html_block").use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    if parser.linkify:
        parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # Or `setup.py` would be a site in Paraguay.
    return parser


MARKDOWN = _parser()


def tokens_of(view: SiteItem) -> list[Token]:
    """Each heading has an id."""
    tokens, uses = MARKDOWN.parse(_without_comments(printable(view["body"]))), Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            texts = [child for child in inline.children or [] if child.type in ("text", "code_inline")]
            own = _OWN_ID.search(texts[-1].content) if texts else None
            if own:
                texts[-1].content = texts[-1].content[: own.start()]
            name = own[1] if own else heading_id("".join(text.content for text in texts)) or "section"
            opening.attrs["id"] = f"{name}-{uses[name]}" if uses[name] else name
            uses[name] += 1
    return tokens


def anchors_of(view: SiteItem) -> Anchors:
    found = Anchors([], [])
    for token in tokens_of(view):
        if token.type == "heading_open":
            found.all.append(str(token.attrs["id"]))
        for child in token.children or []:
            if name := anchor_in(child):
                found.all.append(name)
                found.labels.extend([name] if "data-label" in child.content else [])
    return found


def anchor_in(token: Token) -> str | None:
    found = _ANCHOR_TAG.fullmatch(token.content) if token.type == "html_inline" else None
    return unescape(found[1]).replace(" ", "-") if found else None


def _without_comments(text: str) -> str:
    """A comment that opens a line may run over paragraphs and code. A label's becomes an anchor."""
    return "\n".join(_uncommented(text.split("\n")))


def _uncommented(lines: list[str]) -> Iterator[str]:
    closings = {at for at, line in enumerate(lines) if "-->" in line}
    last_closing, in_comment = max(closings, default=-1), False
    for at, (line, is_code) in enumerate(mark_code(lines)):
        if not in_comment and not is_code and (label := _LABEL.fullmatch(line.strip())):
            yield f'{line[: line.index("<")]}<a id="{escape(label[1])}" data-label>'
        elif in_comment or (not is_code and line.lstrip().startswith("<!--") and at <= last_closing):
            in_comment = at not in closings
            if rest := line.partition("-->")[2].strip():
                yield rest
        else:
            yield line
