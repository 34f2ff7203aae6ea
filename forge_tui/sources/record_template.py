"""A decision as the next of a team's numbered records, named and laid out as theirs are."""

import re
from datetime import date

from forge_tui.core.format.document import Document
from forge_tui.core.format.headings import section_name
from forge_tui.core.format.markdown import has_text
from forge_tui.core.format.text import slug
from forge_tui.core.model.item import Item
from forge_tui.gates.deposit.amending import parts_of
from forge_tui.sources.decision_records import title_of
from forge_tui.sources.page import Page

NUMBERED_NAME = re.compile(r"(?i)((?:[a-z]{2,8}[-_]?)?)(\d{1,5})([-_])(?!\d\d-\d\d).+\.(md|rst)")
_LABELLED = re.compile(r"(?im)^((?:[*-] )?\**(status|date)\**:\**[ \t]*)(.*)$")


def next_name(latest: str, title: str) -> str:
    found = NUMBERED_NAME.fullmatch(latest)
    assert found
    prefix, number, joiner, suffix = found.groups()
    return (
        f"{prefix}{int(number) + 1:0{len(number)}}{joiner}{(slug(title) or 'decision').replace('-', joiner)}.{suffix}"
    )


def as_record(item: Item, latest: Page, template: Page, today: date) -> str:
    """The title and the header's lines are as in the latest record, and the sections as in the template."""
    values = {"status": "Accepted", "date": today.isoformat()}
    opening = latest.body.partition("\n## ")[0]
    header = [label + _in_the_case_of(was, values[key.lower()]) for label, key, was in _LABELLED.findall(opening)]
    blocks = [("#", _title(latest, item.title), "\n".join(header)), *_sections(item, template)]
    if latest.path.endswith(".rst"):
        return "\n".join(_as_rst(*block) for block in blocks)
    text = "\n".join(f"{marks} {title}\n" + (f"\n{body}\n" if body else "") for marks, title, body in blocks)
    front = {key: _in_the_case_of(str(was), values[key]) for key, was in latest.front.items() if key in values}
    return Document.build(front, text, latest.path).text if front else text


def _title(latest: Page, title: str) -> str:
    lead = latest.heading.removesuffix(title_of(latest)) if latest.heading.endswith(title_of(latest)) else ""
    return re.sub(r"\d+", lambda number: f"{int(number[0]) + 1:0{len(number[0])}}", lead, count=1) + title


def _sections(item: Item, template: Page) -> list[tuple[str, str, str]]:
    ours = {name: (heading, text) for name, heading, text in parts_of(item.body) if has_text(text)}
    blocks = [("##", "Summary", ours.pop("")[1])] if "" in ours else []
    for heading in (section.title for section in template.sections if section.level == 2):
        if (name := section_name(heading)) == "status":
            blocks.append(("##", heading, "Accepted"))
        elif name in ours:
            blocks.append(("##", heading, ours.pop(name)[1]))
    return blocks + [("##", heading, text) for heading, text in ours.values()]


def _in_the_case_of(example: str, value: str) -> str:
    return value.lower() if example.islower() else value


def _as_rst(marks: str, title: str, body: str) -> str:
    """Headings, code and links are spelled otherwise there. Paragraphs and lists read the same."""
    body = re.sub(r"(?ms)^```[^\n]*\n(.*?)^```", lambda code: "::\n\n" + re.sub(r"(?m)^(?=.)", "    ", code[1]), body)
    body = re.sub(r"(?<!`)`([^`\n]+)`(?!`)", r"``\1``", body)
    body = re.sub(r"\[([^\[\]`\n]+)\]\(([^()\s]+)\)", r"`\1 <\2>`__", body)
    underline = ("=" if marks == "#" else "-") * len(title)
    return f"{title}\n{underline}\n" + (f"\n{body}\n" if body else "")
