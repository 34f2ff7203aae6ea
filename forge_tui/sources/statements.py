"""What a section of a record says in its own voice, with each announcement finished by what it announces."""

import re
from collections.abc import Iterator

from forge_tui.core.format.markdown import plain, sections
from forge_tui.sources.summaries import LOOKED_AT, sentences
from forge_tui.sources.verbs import is_order

_ASIDE = re.compile(r"Options|Costs|alternative.* considered|terminology|definitions|glossary")
_QUOTATION = re.compile(r"\b(?:states|says|reads|writes):\n+(?:>.*\n)+")
_ANNOUNCED_WITH_A_STOP = re.compile(r"(\bthe following(?: [\w-]+){1,3})\.?(?=\n+ *(?:[-*+]|\d+\.) )")
_ANNOUNCED_TABLE = re.compile(r"(?<=[:：])\n+\|.*\n\|[-:| ]+\n((?:\|.*\n)+)")
_ANNOUNCED_LINE_OF_CODE = re.compile(r"(?<=[:：])\n+```\w*\n([^`\n]{1,80})\n```\n")


def statements(text: str) -> Iterator[str]:
    text = _with_headings_as_list(_without_asides(text[:LOOKED_AT])) + "\n"
    text = _QUOTATION.sub(":\n\n", text)
    text = _ANNOUNCED_WITH_A_STOP.sub(r"\1:", text)
    text = _ANNOUNCED_TABLE.sub(lambda table: _as_list([_row(line) for line in table[1].splitlines()]), text)
    return sentences(_ANNOUNCED_LINE_OF_CODE.sub(lambda code: _as_list([f"`{code[1]}`"]), text))


def _without_asides(text: str) -> str:
    """Consequences, other options and terms are often filed under the decision."""
    lines = text.split("\n")
    for section in sections(text):
        if _ASIDE.fullmatch(section.name):
            lines[section.start : section.end] = [""] * (section.end - section.start)
    return "\n".join(lines)


def _with_headings_as_list(text: str) -> str:
    """Inner headings are the decision's parts, if a sentence announces them or they are orders."""
    inner, lines = sections(text), text.split("\n")
    parts = [re.sub(r"^\d+[.)] ", "", plain(section.title)) for section in inner if section.level == inner[0].level]
    if len(parts) < 2:
        return text
    opening, rest = "\n".join(lines[: inner[0].start]).strip(), "\n".join(lines[inner[0].start :])
    if re.search(r"\bfollowing\b.*:$", opening):
        return f"{opening}{_as_list([part for part in parts if not part.endswith('?')])}{rest}"
    orders = [part for part in parts if is_order(part) and len(part.split()) > 3]
    return f"{'; '.join(orders)}\n\n{rest}" if not opening and len(orders) * 2 > len(parts) else text


def _row(line: str) -> str:
    return " ".join(cell.strip() for cell in line.strip("| ").split("|")[:2])


def _as_list(entries: list[str]) -> str:
    return "\n\n" + "".join(f"- {entry}\n" for entry in entries) + "\n"
