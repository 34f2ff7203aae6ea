"""Commands that keep knowledge current."""

from forge_tui.cli.table.options import (
    FILES,
    ID,
    IDS,
    REASON,
    SCOPE,
    SYMBOLS,
    WHY,
    Command,
    count,
    many,
    one_of,
    switch,
    value,
)
from forge_tui.core.model.lifecycle import FEEDBACK, URGENCY

KEEP = (
    Command(
        "due", "upkeep.due", "the items that may have gone stale, most urgent first",
        (
            value("--owner", "NAME", "only this owner's"), one_of("--reason", "KIND", URGENCY, "only one reason"),
            switch("--snoozed", "also those that are snoozed"),
        ),
    ),
    Command(
        "snooze", "upkeep.snooze", "keep items out of that queue for a while",
        (IDS, value("--days", "N", "for how long (14)", type=count, default=14), WHY),
    ),
    Command("anchor", "upkeep.anchor", "make anchors of the paths that imported items mention", (IDS,)),
    Command(
        "feedback", "upkeep.feedback", "say how an item did when it was used",
        (ID, one_of("verdict", "VERDICT", FEEDBACK, "what you found"), WHY),
    ),
    Command("health", "upkeep.health", "figures on the store, and what to keep, demote or retire"),
    Command(
        "graduate", "upkeep.graduate", "turn an item into a check or a skill, or point to its test",
        (
            ID, value("--forbid", "REGEX", "a constraint: no file of it may match"),
            value("--require", "REGEX", "a constraint: each file of it must match"),
            switch("--skill", "a runbook: write it as an agent skill"),
            value("--to", "PATH[::NAME]", "a test or lint rule that holds it already"), WHY,
        ),
    ),
    Command(
        "forget", "upkeep.forget", "remove a record and its copies for good; a preview without --yes",
        (
            value("id", "ID", "an item, a note or a task", nargs="?"),
            switch("--expired", "all that is past its retention"), REASON, switch("--yes", "do it"),
        ),
    ),
    Command(
        "check", "upkeep.check", "find what is wrong with the store; exit 1 on an error",
        (
            value("--base", "REF", "also review what the branch has done since REF"),
            switch("--fix", "first re-anchor the items whose files have moved"),
            one_of("--format", "FORMAT", ("text", "github", "markdown"), "how to print the problems"),
        ),
    ),
    Command(
        "eval", "evaluating.evaluate", "run the golden questions; exit 1 if one fails",
        (
            value("--add", "TEXT", "save this task as a golden question instead"),
            many("--expect", "ID", "with --add: an item that must be recalled; with none, silence"),
            FILES, SYMBOLS, SCOPE,
        ),
    ),
)  # fmt: skip
