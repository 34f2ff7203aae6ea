"""Commands that read."""

from forge_tui.cli.table.options import (
    AS_OF,
    BUDGET,
    FILES,
    ID,
    LIMIT,
    SCOPE,
    SYMBOLS,
    TASK,
    Command,
    one_of,
    switch,
    value,
)
from forge_tui.core.model.lifecycle import STATUSES
from forge_tui.core.model.roles import ROLES

_HUB = value(
    "--hub", "PROJECTS", "also ask these projects of the hub, with commas between (all the others)",
    nargs="?", const="*", action="append",
)  # fmt: skip

ASK = (
    Command(
        "recall", "asking.recall", "the few items that bear on a task, or nothing",
        (
            TASK, FILES, SYMBOLS, SCOPE, LIMIT,
            value("--diff", "REF", "add the files and symbols changed since REF (HEAD)", nargs="?", const="HEAD"),
            switch("--explain", "show each hit's signals, and why near misses were left out"),
            BUDGET, AS_OF, _HUB,
        ),
    ),
    Command(
        "show", "asking.show", "one item in full",
        (ID, value("--section", "NAME", "one section"), BUDGET, AS_OF),
    ),
    Command(
        "search", "asking.search", "find items of any status, forgiving typos",
        (value("text", "TEXT", "words, or an id", nargs="+"), LIMIT, _HUB),
    ),
    Command(
        "list", "asking.items", "list items",
        (
            one_of("--role", "ROLE", ROLES, "one role"),
            value("--scope", "SCOPE", "a scope and those under it"),
            one_of("--status", "STATUS", STATUSES, "one status"),
        ),
    ),
    Command(
        "map", "asking.overview", "the project's rules, where to start, and what each scope holds",
        (value("--scope", "SCOPE", "look inside one scope"), BUDGET, AS_OF),
    ),
    Command(
        "history", "asking.history", "an item's revisions and commits, or the store's",
        (value("id", "ID", ID.help, nargs="?"), LIMIT),
    ),
)  # fmt: skip
