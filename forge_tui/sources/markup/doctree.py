"""A docutils document as Markdown."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import indent

from docutils import nodes

from forge_tui.core.format.markdown import heading_id
from forge_tui.core.format.text import one_line
from forge_tui.sources.markup.blocks import code_span, fenced, label, link, quoted, table

_ROLE = re.compile(r"(?s):([\w:.+-]+):`(.+)`")
_TITLED = re.compile(r"(?s)(.+?)\s*<([^<>]+)>")
_PEP = re.compile(r"https://peps\.python\.org/pep-(\d+)/?(#.*)?")
# What is plain text here and markup in Markdown. Stars between spaces and underscores within a word are plain in both.
_MARKUP = re.compile(
    r"(?<!\s)\*+|\*+(?!\s)|(?<!\w)_+|(?<!_)_++(?!\w)|`|~~+|<(?=[A-Za-z/!])|\](?=[(:])|\[\[|\[(?=\^)|&(?=#?\w+;)"
    r"|\\(?=[^\w ]|_)"
)
_OPENS_A_BLOCK = re.compile(r"(?m)^(?:(?=#{1,6}(?: |$)|>|[-+*] |[=-]+$)|1(?=[.)] )|\A\d{1,9}(?=[.)] ))")
_UNSEEN = (nodes.system_message, nodes.substitution_definition, nodes.pending, nodes.decoration, nodes.label)


class MarkdownWriter:
    def __init__(self, document: nodes.document, path: str) -> None:
        self._document, self._level = document, 0
        self._is_a_pep = bool(re.fullmatch(r"pep-\d+\.rst", posixpath.basename(path)))
        self._blocks: tuple[tuple[type | tuple[type, ...], Callable[[nodes.Element], str]], ...] = (
            (_UNSEEN, lambda _: ""),
            (nodes.section, self._section),
            ((nodes.literal_block, nodes.doctest_block, nodes.math_block), _code),
            (nodes.raw, lambda node: node.astext()),
            (nodes.comment, _comment),
            (nodes.target, _target),
            ((nodes.title, nodes.subtitle, nodes.rubric, nodes.term), lambda node: f"**{self._words(node)}**"),
            ((nodes.bullet_list, nodes.enumerated_list, nodes.field_list, nodes.option_list), self._list),
            (nodes.field, lambda node: f"{node[0].astext()}: {self._joined(node[1].children)}"),
            (nodes.line_block, lambda node: "  \n".join(map(self._block, node.children))),
            (nodes.Admonition, self._admonition),
            (nodes.block_quote, self._quotation),
            (nodes.tgroup, self._table),
            ((nodes.footnote, nodes.citation), self._footnote),
            (nodes.transition, lambda _: "* * *"),
            ((nodes.image, nodes.reference), self._inline),
            (nodes.paragraph, lambda node: _OPENS_A_BLOCK.sub(r"\g<0>\\", self._words(node))),
            ((nodes.TextElement, nodes.option_group), self._words),
        )

    def text(self) -> str:
        return self._joined(self._document.children) + "\n"

    def _joined(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self._block, children)))

    def _block(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return node.astext()
        write = next((write for kinds, write in self._blocks if isinstance(node, kinds)), None)
        return write(node) if write else self._joined(node.children)

    def _section(self, node: nodes.Element) -> str:
        self._level += 1
        heading, rest = f"{'#' * min(self._level, 6)} {one_line(self._words(node[0]))}", self._joined(node.children[1:])
        self._level -= 1
        return f"{heading}\n\n{rest}" if rest else heading

    def _list(self, node: nodes.Element) -> str:
        entries = []
        for number, entry in enumerate(node.children, node.get("start", 1)):
            mark = f"{number}. " if isinstance(node, nodes.enumerated_list) else "- "
            entries.append(mark + indent(self._block(entry), " " * len(mark)).lstrip())
        return ("\n\n" if any("\n\n" in entry for entry in entries) else "\n").join(entries)

    def _admonition(self, node: nodes.Element) -> str:
        has_title = isinstance(node, nodes.admonition)
        title = self._words(node[0]) if has_title else node.tagname.title()
        text = self._joined(node.children[1:] if has_title else node.children)
        return quoted(f"**{title}:**" + (" " if re.match(r"[\w\[*]|`[^`]", text) else "\n\n") + text)

    def _quotation(self, node: nodes.Element) -> str:
        """A list or a table that was only indented is no quotation."""
        text = self._joined(node.children)
        return quoted(text) if isinstance(next(iter(node.children), None), nodes.paragraph) else text

    def _table(self, node: nodes.Element) -> str:
        parts = [part for part in node.children if isinstance(part, nodes.thead | nodes.tbody)]
        rows = list(self._rows(row for part in parts for row in part.children))
        return table(rows, has_heading=bool(parts) and isinstance(parts[0], nodes.thead))

    def _rows(self, rows: Iterable[nodes.Node]) -> Iterator[list[str]]:
        """Markdown has no cell that spans others, so those stay empty."""
        covered: set[tuple[int, int]] = set()
        for number, row in enumerate(rows):
            cells: list[str] = []
            for entry in (entry for entry in row.children if isinstance(entry, nodes.entry)):
                while (number, len(cells)) in covered:
                    cells.append("")
                down, across = range(entry.get("morerows", 0) + 1), range(entry.get("morecols", 0) + 1)
                covered |= {(number + below, len(cells) + beside) for below in down for beside in across}
                cells.append(self._joined(entry.children))
            yield cells

    def _footnote(self, node: nodes.Element) -> str:
        name = next((child.astext() for child in node.children if isinstance(child, nodes.label)), "note")
        return f"[^{name}]: " + indent(self._joined(node.children), "    ").lstrip()

    def _words(self, node: nodes.Node) -> str:
        return "".join(map(self._inline, node.children))

    def _inline(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return _MARKUP.sub(lambda found: "".join(f"\\{mark}" for mark in found[0]), node.astext())
        if isinstance(node, nodes.literal | nodes.title_reference | nodes.math):
            return code_span(node.astext())
        if isinstance(node, nodes.strong | nodes.emphasis):
            mark = "**" if isinstance(node, nodes.strong) else "*"
            return f"{mark}{self._words(node)}{mark}"
        if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            return f"[^{node.astext()}]"
        if isinstance(node, nodes.image):
            return "!" + link(node.get("alt", ""), node["uri"])
        if isinstance(node, nodes.reference):
            return self._reference(node)
        if isinstance(node, nodes.problematic):
            return self._unknown_role(node.astext())
        return "" if isinstance(node, _UNSEEN) else self._words(node)

    def _reference(self, node: nodes.reference) -> str:
        if target := node.get("refuri"):
            is_bare = node.astext() in (target, target.removeprefix("mailto:"))
            return node.astext() if is_bare else link(self._words(node), self._nearby(target))
        place_id = node.get("refid") or self._document.nameids.get(node.get("refname", "")) or ""
        place = self._document.ids.get(place_id)
        if place is None:
            return self._words(node)
        name = heading_id(place[0].astext()) if isinstance(place, nodes.section) else place_id
        return link(self._words(node), f"#{name}")

    def _nearby(self, target: str) -> str:
        """Among PEPs, another PEP is the file beside this one."""
        found = _PEP.fullmatch(target) if self._is_a_pep else None
        return f"pep-{int(found[1]):04}.rst{found[2] or ''}" if found else target

    def _unknown_role(self, source: str) -> str:
        """Sphinx's, mostly. The target of a `:ref:` is a label in any document, which the site looks up."""
        found = _ROLE.fullmatch(source)
        if not found:
            return source
        role, titled = found[1].rpartition(":")[2].lower(), _TITLED.fullmatch(found[2])
        text, target = (titled[1], titled[2]) if titled else (found[2], one_line(found[2]))
        if role == "doc":
            return link(text, f"{target.removesuffix('.rst')}.rst")
        if role in ("ref", "numref", "any", "download"):
            return link(text, target)
        number, mark, place = target.partition("#")
        if role == "pep" and number.isdecimal():
            address = f"https://peps.python.org/pep-{number[:6].zfill(4)}/{mark}{place}"
            return link(text if titled else f"PEP {number}", self._nearby(address))
        return text if titled or role in ("term", "abbr") else code_span(text.lstrip("~!"))


def _code(node: nodes.Element) -> str:
    return fenced(node.astext(), next((name for name in node["classes"] if name != "code"), ""))


def _comment(node: nodes.Element) -> str:
    text = one_line(node.astext()).replace("--", "-")
    return f"<!-- {text} -->" if text else ""


def _target(node: nodes.Element) -> str:
    found = re.fullmatch(r"\.\. _`?([^`]+?)`?:\s*", node.rawsource)
    return label(found[1]) if found else ""
