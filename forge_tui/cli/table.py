"""The one table of commands. It drives parsing, `--help` and the reference in the docs.

A handler is named, not imported, so that a command loads only what it runs.
"""

from typing import Any, NamedTuple

from forge_tui.core.lifecycle import CONFLICT_KINDS, FEEDBACK, MOVES, RULE_PREFERENCES, RULE_STEPS, STATUSES, URGENCY
from forge_tui.core.roles import ROLES


class Option(NamedTuple):
    name: str
    help: str
    settings: dict[str, Any]


class Command(NamedTuple):
    name: str
    handler: str
    help: str
    options: tuple[Option, ...] = ()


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


def one_of(name: str, metavar: str, choices: Any, help: str) -> Option:
    return value(name, metavar, f"{help}: {', '.join(choices)}", choices=list(choices), type=str.lower)


ID = value("id", "ID", "an id, any unambiguous prefix of it, or the file's path")
IDS = value("ids", "ID", "ids, or unambiguous prefixes", nargs="+")
WHY = value("--why", "TEXT", "the reason, kept in the history", default="")
REASON = value("--why", "TEXT", "the reason, kept for whoever comes next", required=True)
FROM = value("--from", "FILE", "read the text from a file (- for stdin), not from $EDITOR", dest="source")
BUDGET = value("--budget", "TOKENS", "cap the answer's size", type=count)
AS_OF = value("--as-of", "REF", "answer from the store as it was at a commit")
LIMIT = value("--limit", "N", "at most this many", type=count)
DRY_RUN = switch("--dry-run", "say what would happen, and write nothing")
FILES = many("--file", "PATH", "a file that the task touches")
SYMBOLS = many("--symbol", "NAME", "a function or class that it touches")
SCOPE = value("--scope", "SCOPE", "leave out unrelated scopes")
TASK = value("text", "TEXT", "the task, a question or an error's text (- for stdin)", nargs="*")


def _move(name: str, help: str) -> Command:
    return Command(name, "curating.move", f"{help} (to {MOVES[name].target})", (IDS, WHY))


GROUPS = {
    "Ask": (
        Command(
            "recall", "asking.recall", "the few items that bear on a task, or nothing",
            (
                TASK, FILES, SYMBOLS, SCOPE, LIMIT,
                value("--diff", "REF", "add the files and symbols changed since REF (HEAD)", nargs="?", const="HEAD"),
                switch("--explain", "show each hit's signals, and why near misses were left out"),
                BUDGET, AS_OF,
            ),
        ),
        Command(
            "show", "asking.show", "one item in full",
            (ID, value("--section", "NAME", "one section"), BUDGET, AS_OF),
        ),
        Command(
            "search", "asking.search", "find items of any status, forgiving typos",
            (value("text", "TEXT", "words, or an id", nargs="+"), LIMIT),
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
    ),
    "Start": (
        Command(
            "demo", "starting.demo", "open the workbench on a throwaway sample project",
            (value("--keep", "DIR", "build the sample in this new folder, and keep it"),),
        ),
        Command(
            "init", "starting.init", "create the store in .forge/",
            (switch("--git-init", "run `git init` first if need be"),),
        ),
        Command(
            "import", "starting.import_documents", "bring in decision records, agent rule files and other Markdown",
            (
                value("paths", "PATH", "files or folders; with none, what is found", nargs="*"),
                switch("--accept", "skip the inbox"),
                one_of("--status", "STATUS", STATUSES, "override the records' own status"),
                DRY_RUN,
            ),
        ),
        Command(
            "semantic", "semantic.semantic", "also recall by meaning, with a small model that `on` fetches",
            (
                value("switch", "STATE", "on, off or status", choices=["on", "off", "status"], nargs="?"),
                value("--model", "DIR", "with on: use the model in this folder, and fetch nothing"),
            ),
        ),
    ),
    "Connect an agent": (
        Command(
            "setup", "agents.setup", "register the server, the hooks and a short brief with a coding agent",
            (
                one_of("agent", "AGENT", ("claude", "codex", "cursor", "copilot", "gemini"), "which"),
                switch("--remove", "take them out again"), DRY_RUN,
            ),
        ),
        Command("mcp", "agents.mcp", "serve the agents' tools over stdio"),
        Command("hook", "agents.hook", "answer one hook event from stdin; it always exits 0"),
    ),
    "Offer": (
        Command(
            "deposit", "depositing.deposit", "offer knowledge to the gate, which writes nothing by default",
            (
                value("file", "FILE", "Markdown with front matter, or JSON with `body` (- for stdin)"), DRY_RUN,
                switch("--note", "if it is skipped, leave its text in the daily log"),
            ),
        ),
        Command(
            "note", "depositing.note", "append to the daily log",
            (
                value("text", "TEXT", "the note (- for stdin)", nargs="+"),
                value("--task", "TEXT", "what you were doing", default=""),
            ),
        ),
    ),
    "Curate": (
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
    ),
    "Settle conflicts": (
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
                switch("--defer", "leave it open for now"), REASON,
                switch("--confirm", "also confirm a constraint that results"), DRY_RUN,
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
    ),
    "Move through the lifecycle": (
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
    ),
    "Keep current": (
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
                value("id", "ID", "an item or a note", nargs="?"),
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
    ),
}  # fmt: skip

COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
WORKBENCH = Command("", "starting.workbench", "open the workbench")
