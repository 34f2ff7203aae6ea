"""Parsing reStructuredText with docutils, which is kept from reading any other file and from passing raw content."""

import re
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import count
from textwrap import dedent
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser
from docutils.transforms import references

from forge_tui.core.errors import TooLarge
from forge_tui.sources.markup.blocks import fenced
from forge_tui.sources.markup.doctree import MarkdownWriter

_LONGEST_LINE = 10_000
"""A longer line is data, and docutils is slow on it."""
_MAX_MARKS = 3_000
_NEVER = 5
"""Above the gravest level of docutils' messages."""
_DIRECTIVE = re.compile(r"(?s)\s*\.\. +([\w:.+-]+?) ?::(?: +([^\n]*))?(?:\n(.*))?")
_OPTIONS = re.compile(r"\A(?::[\w -]+:.*\n?(?: +\S.*\n?)*)*")
_CODE = re.compile(r"code(?:-block)?|sourcecode|(?:doc)?test\w*|productionlist|mermaid|graphviz|digraph|(?:plant)?uml")
_UNSEEN = ("raw", "index", "highlight", "currentmodule", "meta", "toctree", "tabularcolumns")
_TRANSFORMS = (
    references.Substitutions,
    references.SectionIDs,
    references.PropagateTargets,
    references.AnonymousHyperlinks,
    references.IndirectHyperlinks,
    references.Footnotes,
    references.ExternalTargets,
    references.InternalTargets,
)


def from_rst(text: str, path: str) -> str:
    if any(len(line) > _LONGEST_LINE for line in text.split("\n")):
        text = "\n".join(map(_set_apart, text.split("\n")))
    document = utils.new_document(path, copy(_settings()))
    _bound_the_work(text, document)
    Parser().parse(text, document)
    _read_refused_blocks(document, document)
    for transform in _TRANSFORMS:
        with suppress(KeyError, ValueError, AssertionError):  # docutils trips over some circular references.
            transform(document).apply()
    return MarkdownWriter(document, path).text()


def _bound_the_work(text: str, document: nodes.document) -> None:
    """docutils' time grows with the square of the targets and of its own messages."""
    why = f"it has more than {_MAX_MARKS} directives, targets or pieces of markup that docutils does not know: split it"
    refusal, messages = TooLarge(document["source"], 1, why, ""), count(1)
    if len(re.findall(r"(?m)^[ \t]*+(?:\.\.|__) ", text)) > _MAX_MARKS:
        raise refusal

    def observe(message: nodes.system_message) -> None:
        if message["level"] > 1 and next(messages) > _MAX_MARKS:
            raise refusal

    document.reporter.attach_observer(observe)


def _set_apart(line: str) -> str:
    """As a literal block of shorter lines."""
    if len(line) <= _LONGEST_LINE:
        return line
    indent, width = " " * min(len(line) - len(line.lstrip()), 80), _LONGEST_LINE // 2
    return f"\n{indent}::\n\n" + "".join(f"{indent}  {line[at : at + width]}\n" for at in range(0, len(line), width))


@cache
def _settings() -> Any:
    """The defaults alone: a `docutils.conf` in the repository could turn the includes back on."""
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = _NEVER
    settings.syntax_highlight, settings.line_length_limit = "none", _LONGEST_LINE * 10
    return settings


def _read_refused_blocks(document: nodes.document, within: nodes.Element) -> None:
    """docutils leaves a message in place of what it does not know, such as Sphinx's directives. Their text stays."""
    for message in list(within.findall(nodes.system_message)):
        source = message.next_node(nodes.literal_block)
        if source is not None and message["level"] > 1 and "underline too short" not in message[0].astext():
            message.replace_self(_block(document, source.astext()))


def _block(document: nodes.document, source: str) -> nodes.Element:
    found = _DIRECTIVE.fullmatch(source)
    if not found:
        return _as_it_is(fenced(source))
    name, argument = found[1].lower(), found[2] or ""
    content = _OPTIONS.sub("", dedent(found[3] or "")).strip("\n")
    if _CODE.fullmatch(name):
        return _as_it_is(fenced(content, re.sub(r"[^\w+#-]", "", argument)))
    if name in _UNSEEN:
        return nodes.comment()
    before = len(document.children)
    Parser().parse(f"{argument}\n\n{content}", document)
    block = nodes.admonition("", nodes.title("", name.capitalize()), *document.children[before:])
    del document.children[before:]
    _read_refused_blocks(document, block)
    return block


def _as_it_is(markdown: str) -> nodes.Element:
    return nodes.raw("", markdown, format="markdown")
