"""An item with a proposal worked into it, section by section."""

from collections.abc import Iterator

from forge_tui.core.errors import Json
from forge_tui.core.format.markdown import has_text, sections
from forge_tui.core.model.item import Item
from forge_tui.gates.likeness.statements import Statement, sentences

LISTS = ("evidence", "related_files", "symbols", "concepts", "cues", "triggers", "links", "depends_on")


def parts_of(body: str) -> Iterator[tuple[str, str, str]]:
    """(section name, heading, text) of each outermost section. Text above the first has no name."""
    lines, found = body.split("\n"), sections(body)
    if len(found) > 1 and found[0].level == 1 and found[0].end == len(lines):  # A title over the rest.
        lines[found[0].start : found[0].content] = [""] * (found[0].content - found[0].start)
        del found[0]
    reached = found[0].start if found else len(lines)
    yield "", "", "\n".join(lines[:reached]).strip("\n")
    for section in found:
        if section.start >= reached:
            reached = section.end
            yield section.name, section.title, "\n".join(lines[section.content : section.end]).strip("\n")


def unsaid(body: str, known: Statement) -> str:
    """The paragraphs of a body that say something which `known` does not."""
    kept = []
    for _, heading, text in parts_of(body):
        blocks = [text] if "```" in text or "~~~" in text else text.split("\n\n")
        fresh = [block for block in blocks if has_text(block) and not _is_said(block, known)]
        kept += [f"## {heading}", *fresh] if heading and fresh else fresh
    return "\n\n".join(kept)


def _is_said(block: str, known: Statement) -> bool:
    if " ".join(block.split()) in " ".join(known.item.body.split()):
        return True
    is_prose = not any(mark in block for mark in ("```", "~~~", "|", "#", "<", "://"))
    return is_prose and bool(found := sentences(block)) and all(map(known.says, found))


def amended(item: Item, fields: Json, body: str, replace: bool) -> Item:
    """Append under each heading, or `replace` what is there. Lists of anchors and evidence only ever grow."""
    text = item.body
    for name, heading, content in parts_of(body):
        if has_text(content):
            text = _with_section(text, name, heading, content, replace)
    proposed = item.with_fields(**fields).meta
    changes = dict(fields)
    growing = LISTS if replace else (*LISTS, "scope")
    for key in (key for key in growing if key in fields):
        grown = list(dict.fromkeys([*getattr(item.meta, key), *getattr(proposed, key)]))
        changes.pop(key, None)
        if grown != getattr(item.meta, key):
            changes[key] = grown
    return item.with_fields(**changes).with_body(text)


def _with_section(text: str, name: str, heading: str, content: str, replace: bool) -> str:
    lines = text.split("\n")
    found = [section for section in sections(text) if name and section.name == name]
    section = next((s for s in found if s.title.casefold() == heading.casefold()), found[0] if found else None)
    if section is None:
        return "\n\n".join(filter(None, [text.rstrip("\n"), heading and f"## {heading}", content])) + "\n"
    kept = "" if replace else "\n".join(lines[section.content : section.end]).rstrip()
    head = "\n".join([*lines[: section.content], kept]).rstrip()
    return f"{head}\n\n{content}\n" + ("\n" + "\n".join(lines[section.end :]) if section.end < len(lines) else "")
