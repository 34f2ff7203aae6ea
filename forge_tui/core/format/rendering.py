"""A Markdown text apart from how its markup is spelled."""

import re

from markdown_it import MarkdownIt


def as_rendered(text: str) -> str:
    """The same for `*` and `-` as bullets, or for a table with other padding, and not if a word or a sign differs.

    An agent reads the source, so the words that a renderer drops count too.
    """
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    parts = re.split(r"(?s)(<pre>.*?</pre>)", html)
    shown = "".join(part if part.startswith("<pre>") else " ".join(part.split()) for part in parts)
    unnumbered = re.sub(r"(?m)^[ \t>]*\d+[.)] ", "", text)
    return f"{shown}\0{' '.join(re.findall(_WORD, unnumbered))}"


_WORD = r"[^\s!-/:-@\[-`{-~]+"
"""Anything but white space and the ASCII signs, which markup is made of."""
