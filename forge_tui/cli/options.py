"""How a command declares an option, and the options that several share."""

from collections.abc import Collection
from typing import Any, NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import split_commas


class Option(NamedTuple):
    name: str
    help: str
    settings: dict[str, Any]
    """For argparse's `add_argument`."""


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return min(int(text), 1_000_000)


def value(name: str, metavar: str, help: str, **settings: Any) -> Option:
    return Option(name, help, {"metavar": metavar, **settings})


def many(name: str, metavar: str, help: str) -> Option:
    return value(name, metavar, f"{help}; may be repeated", action="append", default=[])


def switch(name: str, help: str) -> Option:
    return Option(name, help, {"action": "store_true"})


def one_of(name: str, metavar: str, choices: Collection[str], help: str) -> Option:
    return value(name, metavar, f"{help}: {', '.join(choices)}", choices=list(choices), type=str.lower)


ID = value("id", "ID", "an id, any unambiguous prefix of it, or the file's path")
IDS = value("ids", "ID", "ids, or unambiguous prefixes", nargs="+")
WHY = value("--why", "TEXT", "the reason, kept in the history", default="")
REASON = value("--why", "TEXT", "the reason, kept for whoever comes next", required=True)
FROM = value("--from", "FILE", "read the text from a file (- for stdin), not from $EDITOR", dest="source")
BUDGET = value("--budget", "TOKENS", "cap the answer's size", type=count)
AS_OF = value("--as-of", "REF", "answer from the store as it was at a commit")
LIMIT = value("--limit", "N", "at most this many", type=count)
RECORD = switch("--record", "also write a rationale as the next numbered record in the team's folder")
DRY_RUN = switch("--dry-run", "say what would happen, and write nothing")
FILES = many("--file", "PATH", "a file that the task touches")
SYMBOLS = many("--symbol", "NAME", "a function or class that it touches")
SCOPE = value("--scope", "SCOPE", "leave out unrelated scopes")
TASK = value("text", "TEXT", "the task, a question or an error's text (- for stdin)", nargs="*")
HUB = value(
    "--hub", "PROJECTS", "also ask these projects of the hub, with commas between (all the others)",
    nargs="?", const="*", action="append",
)  # fmt: skip


def hub_projects(named: list[str]) -> list[str]:
    if not (projects := split_commas(",".join(named))):
        raise ForgeError("usage", "--hub names no project.", "Name some, or give --hub alone for all the others.")
    return projects
