"""A branch's report, for a pull request."""

import re
from collections.abc import Iterator
from difflib import unified_diff

from forge_tui.core.format.text import one_line, plural
from forge_tui.core.model.views.branch_views import ANCHORED, BranchReport, ChangedItem, TouchedItem

_FILES_NAMED = 3
# Hosting services limit the size of a comment.
_DIFFS, _DIFF_LINES, _LINE_LENGTH = 30, 40, 300


def as_markdown(report: BranchReport) -> str:
    constraints = [
        f"- **{_text(entry['id'])}** {_text(entry['title'])}: {_text(', '.join(entry['changes']))}"
        for entry in report["constraints"]
    ]
    items = [line for at, item in enumerate(report["items"]) for line in _item_lines(item, with_diff=at < _DIFFS)]
    sections = {
        "Constraints that this branch changes": constraints,
        "Knowledge that this branch changes": items,
        "Knowledge behind the changed code": [*map(_touched_line, report["touched"])],
    }
    parts = [f"**Not checked.** {_text(report['unchecked'])}"] if report["unchecked"] else []
    parts += ["\n".join([f"### {title}", "", *lines]).rstrip() for title, lines in sections.items() if lines]
    return "\n\n".join(parts) or "This branch changes no item, and no code that one is anchored or strongly linked to."


def _text(value: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~#&])", r"\\\1", " ".join(value.split())).replace("@", "&#64;")


def _item_lines(item: ChangedItem, with_diff: bool) -> Iterator[str]:
    before, after = item["before"], item["after"]
    details = f" ({', '.join(item['details'])})" if item["details"] else ""
    source = f", from {item['source']}" if item["source"] else ""
    what = f"{item['title']}: {item['change']}{details}{source}"
    yield f"- **{_text(item['id'])}** ({item['role']}) {_text(what)}"
    if not (before and after):
        state = before or after
        if state and (state["summary"] != item["title"] or state["status"] not in ("active", item["change"])):
            yield f"  - {'was' if before else 'now'} {state['status']}: {_text(state['summary'])}"
    elif with_diff and before["text"] != after["text"]:
        yield from ("", *(f"  {line}" for line in _diff(before["text"], after["text"])), "")
    elif before["summary"] != after["summary"]:
        yield from (f"  - was: {_text(before['summary'])}", f"  - now: {_text(after['summary'])}")


def _diff(old: str, new: str) -> list[str]:
    lines = [*unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm="")][2:]
    lines = [f"{line[0]} {one_line(line[1:], _LINE_LENGTH)}".rstrip() for line in lines if not line.startswith("@@")]
    if more := len(lines[_DIFF_LINES:]):
        lines[_DIFF_LINES:] = [f"  and {plural(more, 'more line')}"]
    # Each line starts with a sign, so none can close the fence.
    return ["```diff", *lines, "```"]


def _touched_line(item: TouchedItem) -> str:
    files = ", ".join(item["files"][:_FILES_NAMED]) or ", ".join(item["why"])
    if more := item["files"][_FILES_NAMED:]:
        files += f" and {len(more)} more"
    if item["files"] and ANCHORED not in item["why"]:
        files += " (linked)"
    return f"- **{_text(item['id'])}** ({item['role']}) {_text(item['title'])}: {_text(files)}"
