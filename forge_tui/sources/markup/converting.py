"""Choosing the converter for a document."""

import posixpath
import re

from forge_tui.core.format.markdown import mark_code

# A single `#` before a word is a tag or an issue's number.
_CRAMPED_HEADING = re.compile(r"^(#{2,6})(?=[^\W\d_])|^(#{1,6})[^\S \t\n]+(?=\S)")


def as_markdown(text: str, path: str) -> str:
    suffix = posixpath.splitext(path)[1].lower()
    if suffix == ".rst":
        from forge_tui.sources.markup.restructured_text import from_rst  # docutils is slow to load.

        return from_rst(text, path)
    if suffix in (".adoc", ".asciidoc"):
        from forge_tui.sources.markup.asciidoc import from_asciidoc

        return from_asciidoc(text)
    lines = mark_code(text.split("\n"))
    return "\n".join(line if is_code else _CRAMPED_HEADING.sub(r"\1\2 ", line) for line, is_code in lines)
