"""An item's Markdown as HTML that can neither run nor fetch anything."""

import re
from collections.abc import Iterator
from html import escape, unescape
from urllib.parse import quote, unquote

from markdown_it.token import Token

from forge_tui.sharing.site.item_tokens import MARKDOWN, anchor_in, tokens_of
from forge_tui.sharing.site.link_targets import LinkTargets, Target
from forge_tui.sharing.site.site_items import SiteItem

_TOKENS_OF_HEADING = 3
_IMAGE_TAG = re.compile(r"""(?is)<img\s[^<>]*?\bsrc=["']([^"']+)["'][^<>]*>""")
_BREAK_TAG = re.compile(r"(?i)<br ?/?>")
# These only lay a page out, so their content reads well without them.
_LAYOUT_TAG = re.compile(r"(?is)<!--.*-->|</a>|</?(?:details|summary|center|sub|sup|kbd|b|i|em|strong)>")


def as_html(view: SiteItem, targets: LinkTargets) -> str:
    tokens = _without_title(view)
    for at, token in enumerate(tokens):
        if token.tag == "h1":
            token.tag = "h2"
        if style := token.attrs.pop("style", None):  # The page's policy forbids inline styles.
            token.attrs["class"] = str(style).rpartition(":")[2]
        if token.children:
            token.children = list(_harmless(token.children, view, targets))
        if token.type == "footnote_reference_open":
            name = token.meta["label"]
            tokens[at] = _ours(f'<div class="footnote" id="note-{escape(name)}"><span>{escape(name)}</span>')
        elif token.type == "footnote_reference_close":
            tokens[at] = _ours("</div>")
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def plain_text(view: SiteItem) -> str:
    """The body without its markup."""
    pieces = []
    for token in _without_title(view):
        parts = (child for child in token.children or [token] if not (child.meta or anchor_in(child)))
        text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
        pieces.append(": " if token.type == "heading_close" else text or " ")
    return " ".join("".join(pieces).split())


def _without_title(view: SiteItem) -> list[Token]:
    """The page has the title already. Its heading's id stays, for the links to it."""
    tokens = tokens_of(view)
    at = next((at for at, token in enumerate(tokens[:7]) if token.type == "heading_open"), None)
    if at is not None and (tokens[at].tag == "h1" or view["source_part"]):
        heading = "".join(child.content for child in tokens[at + 1].children or [])
        if view["title"] in heading and (tokens[at].tag == "h1" or view["role"] == "rationale"):
            tokens[at : at + _TOKENS_OF_HEADING] = [_anchor(str(tokens[at].attrs["id"]))]
    return tokens


def _harmless(children: list[Token], view: SiteItem, targets: LinkTargets) -> Iterator[Token]:
    """A link that leads nowhere is its text, and so is a tag."""
    target, written = None, ""
    for token in map(_from_tag, children):
        if token.type == "image":
            yield from _image(token, view, targets, in_link=bool(target))
        elif token.type == "link_open":
            written = str(token.attrs["href"])
            if target := targets.link(view, written):
                yield _link(target)
        elif token.type == "link_close":
            yield from [token] if target else []
            target = None
        elif token.type == "footnote_ref":
            name = token.meta["label"]
            yield _ours(f'<sup><a href="#note-{quote(name)}">{escape(name)}</a></sup>')
        elif target and target.title and token.content in (unquote(written), unquote(written).removesuffix(".rst")):
            yield Token("text", "", 0, content=target.title)
        else:
            yield token


def _from_tag(token: Token) -> Token:
    if token.type != "html_inline":
        return token
    if name := anchor_in(token):
        return _anchor(name)
    if image := _IMAGE_TAG.fullmatch(token.content):
        return Token("image", "img", 0, attrs={"src": unescape(image[1])})
    if _BREAK_TAG.fullmatch(token.content):
        return Token("hardbreak", "br", 0)
    return Token("text", "", 0, content="" if _LAYOUT_TAG.fullmatch(token.content) else token.content)


def _image(token: Token, view: SiteItem, targets: LinkTargets, in_link: bool) -> list[Token]:
    """One that is not in the repository is a link, and is never loaded."""
    if data := targets.image(view, str(token.attrs["src"])):
        return [_ours(f'<img src="{data}" alt="{escape(token.content)}">')]
    label = Token("text", "", 0, content=f"[image: {token.content}]" if token.content else "[image]")
    target = None if in_link else targets.link(view, str(token.attrs["src"]))
    return [_link(target), label, Token("link_close", "a", -1)] if target else [label]


def _link(target: Target) -> Token:
    link = Token("link_open", "a", 1, attrs={"href": target.address})
    if not target.title:
        link.attrs["rel"] = "noopener noreferrer"
    return link


def _anchor(name: str) -> Token:
    return _ours(f'<span id="{escape(name)}"></span>')


def _ours(html: str) -> Token:
    return Token("html_block", "", 0, content=html, meta={"ours": True})
