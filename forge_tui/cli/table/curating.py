"""Commands by which a person changes the store."""

from forge_tui.cli.table.options import DRY_RUN, FROM, ID, IDS, REASON, WHY, Command, count, many, one_of, switch, value
from forge_tui.core.model.lifecycle import CONFLICT_KINDS, MOVES, RULE_PREFERENCES, RULE_STEPS
from forge_tui.core.model.roles import ROLES


def _move(name: str, help: str) -> Command:
    return Command(name, "curating.move", f"{help} (to {MOVES[name].target})", (IDS, WHY))


CURATE = (
    Command("inbox", "asking.inbox", "the candidates that wait for a person"),
    Command(
        "accept", "curating.accept", "take in candidates, drafts or proposals",
        (IDS, WHY, switch("--confirm", "also confirm the constraints among them")),
    ),
    Command("reject", "curating.reject", "turn candidates down", (IDS, REASON)),
    Command(
        "new", "curating.new", "write an item",
        (one_of("role", "ROLE", ROLES, "its role"), FROM, switch("--accept", "make it active, not a draft"), WHY),
    ),
    Command(
        "edit", "curating.edit", "change an item or a candidate",
        (ID, FROM, many("--set", "KEY=VALUE", "set a key; an empty value removes it"), WHY),
    ),
    Command("confirm", "curating.confirm", "stand behind constraints as they read now", (IDS, WHY)),
    Command(
        "undo", "curating.undo", "take back your latest change, as a new commit",
        (switch("--skip", "leave that change as it is, so that the one before can be undone"),),
    ),
    Command("commit", "curating.commit", "validate and commit what waits, hand edits too", (WHY,)),
)  # fmt: skip
SETTLE = (
    Command(
        "conflicts", "ruling.conflicts", "the contradictions that wait for a ruling",
        (
            value("id", "ID", "show one in full", nargs="?"),
            switch("--scan", "first look through the whole store for new ones"),
            switch("--all", "also those that are resolved"), DRY_RUN,
        ),
    ),
    Command(
        "resolve", "ruling.resolve", "rule on a conflict",
        (
            ID, value("--keep", "SIDE", "keep A, B, or the side with this id"),
            value("--merge", "FILE", "replace both with this text (- for stdin)"),
            switch("--both", "keep both, under conditions"),
            many("--when", "SIDE:CONDITION", "with --both, such as A:version<2"),
            switch("--defer", "leave it open for now"),
            value("--why", "TEXT", "the reason; required, except to settle a Git merge", default=""),
            switch("--confirm", "also confirm a constraint that results"), DRY_RUN,
        ),
    ),
    Command(
        "merge-file", "ruling.merge_file", "the merge driver that `setup git` registers; exit 1 on a clash",
        (
            value("base", "BASE", "the common version"), value("ours", "OURS", "it takes the result"),
            value("theirs", "THEIRS", "the other version"),
        ),
    ),
    Command(
        "rule", "ruling.rule", "list, propose and advance the rules that settle low-risk conflicts",
        (
            one_of("step", "STEP", ("list", "propose", *RULE_STEPS), "what to do"),
            value("id", "ID", "the rule; for propose, a resolved conflict to learn from", nargs="?"),
            one_of("--prefer", "SIDE", RULE_PREFERENCES, "the side that it keeps"),
            one_of("--kind", "KIND", CONFLICT_KINDS, "only one kind of conflict"),
            one_of("--role", "ROLE", ROLES, "only one role"),
            value("--scope", "SCOPE", "only within a scope"),
            value("--share", "PERCENT", "for canary: how many of its cases it settles (25)", type=count), WHY,
        ),
    ),
)  # fmt: skip
MOVE = (
    _move("propose", "put drafts up for discussion"),
    _move("flag", "mark items as doubtful"),
    Command("review", "curating.review", "record that items are still true (to active)", (IDS, WHY)),
    Command(
        "supersede", "curating.supersede", "replace one item with another",
        (value("old", "OLD", "the item that no longer holds"), value("new", "NEW", "its successor"), WHY),
    ),
    _move("expire", "retire items whose time has passed"),
    _move("archive", "put items away"),
    _move("restore", "bring archived items back"),
)  # fmt: skip
