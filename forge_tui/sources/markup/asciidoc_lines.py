"""What stands within a line of AsciiDoc, as Markdown: links, references, images and emphasis."""

import posixpath
import re

from forge_tui.sources.markup.blocks import link

_MAX_LINE = 2_000
"""A longer line is data, and the patterns are slow on it."""
_INLINE = re.compile(
    r"`\+(?P<literal>[^`]+)\+`|`[^`]+`"
    r"|<<(?P<place>[^<>,\s][^<>,]*)(?:, *(?P<words>[^<>]+))?>>"
    r"|(?:\b(?P<macro>link|xref|image|include)::?|(?=\b(?:https?://|mailto:)))(?P<target>[^\s\[]+)\[(?P<text>[^\]]*)\]"
    r"|footnote:[\w-]*\[(?P<note>[^\]]+)\]"
    r"|(?<![\w*\\])\*(?P<bold>[^\s*](?:[^*]*[^\s*])?)\*(?![\w*])"
    r"|\[\.?line-through\]#(?P<struck>[^#]+)#"
    r"|(?P<newline> \+$)"
)


def inline(line: str, attributes: dict[str, str]) -> str:
    if len(line) > _MAX_LINE:
        return line
    filled = re.sub(r"\{([\w-]+)\}", lambda name: attributes.get(name[1], name[0]), line)
    line = filled if len(filled) <= _MAX_LINE else line  # Attributes that hold each other can grow without bound.
    return _INLINE.sub(lambda found: _converted(found, attributes), line)


def _converted(found: re.Match[str], attributes: dict[str, str]) -> str:
    if found["place"]:
        return link(found["words"] or found["place"].strip("#"), _reference(found["place"]))
    if target := found["target"]:
        text = re.sub(r"(?:^|, *)\w+=.*|\^$", "", found["text"]).strip('"')
        if found["macro"] == "image":
            folder = "" if "://" in target else attributes.get("imagesdir", "")
            return "!" + link(text.partition(",")[0], posixpath.join(folder, target))
        return link(text or target, _reference(target) if found["macro"] == "xref" else target)
    forms = {"literal": "`{}`", "note": " ({})", "bold": "**{}**", "struck": "~~{}~~", "newline": "  "}
    name = found.lastgroup or ""
    if name not in forms:
        return found[0]
    return forms[name].format(found[name] if name in ("literal", "newline") else inline(found[name], attributes))


def _reference(target: str) -> str:
    """An id in this document, or another document, whose extension may be left out before the `#`."""
    document, mark, place = target.partition("#")
    if not mark and not target.endswith((".adoc", ".asciidoc")):
        return f"#{target}"
    document = document.rpartition(":")[2]  # Antora names the module first.
    suffix = ".adoc" if document and not posixpath.splitext(document)[1] else ""
    return document + suffix + (f"#{place}" if place else "")
