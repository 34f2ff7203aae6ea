"""The message of a change's commit, or of a whole sitting's."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from forge_tui.core.format.text import one_line, printable
from forge_tui.core.store.change import Change

_LISTED = 200
_SUBJECT, _WIDTH = 72, 100
"""commitlint allows no line over 100 characters."""


def commit_message(changes: Sequence[Change], prefix: str, actor: str, change_id: str) -> str:
    """Users' text is kept above the trailers, and indented where it wraps, so that it cannot pass for one."""
    last, prefix = changes[-1], prefix.rstrip(": ")
    if len(changes) == 1:
        subject, lines, why = last.subject, last.details, last.why
    else:
        subject, why = _summary(changes), ""
        lines = [line for change in changes for line in _lines_of(change)]
    details = [_wrapped(f"- {line}") for line in lines[:_LISTED]]
    if len(lines) > _LISTED:
        details.append(f"- and {len(lines) - _LISTED} more")
    ids = list(dict.fromkeys(record_id for change in changes for record_id in change.ids))[:_LISTED]
    id_lines = textwrap.wrap(
        ", ".join(ids), _WIDTH - len("Forge-Ids: "), break_on_hyphens=False, break_long_words=False
    )
    trailers = [
        f"Forge-Op: {', '.join(dict.fromkeys(change.op for change in changes))}"[:_WIDTH],
        *(f"Forge-Ids: {line.rstrip(',')}" for line in id_lines),
        f"Forge-Actor: {actor}",
        f"Forge-Change: {change_id}",
    ]
    parts = [
        one_line(printable(f"{prefix}: {subject}" if prefix else subject), _SUBJECT).rstrip(". "),
        _wrapped(f"Because: {why}") if why.strip() else "",
        "\n".join(details),
        "\n".join(trailers),
    ]
    return printable("\n\n".join(filter(None, parts))) + "\n"


def _summary(changes: Sequence[Change]) -> str:
    """ "accept 21, reject 8 and confirm 1"."""
    counts = Counter[str]()
    for change in changes:
        counts[change.op] += len(change.ids) if change.op in _ON_EACH_ID else 1
    *others, last = (f"{op} {count}" for op, count in counts.most_common())
    return f"{', '.join(others)} and {last}" if others else last


def _lines_of(change: Change) -> list[str]:
    because = f" ({change.why})" if change.why.strip() else ""
    if change.op in _ON_EACH_ID and change.details:
        return [f"{change.op} {line}{because}" for line in change.details]
    return [change.subject + because]


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(one_line(text, 600)), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


_ON_EACH_ID = ("accept", "reject", "confirm", "review", "archive", "flag", "expire", "restore", "snooze", "import")
