"""A file for each command or small family, and the table that says which file holds which.

To add a command, write a `@command` function and give it a row here. Only the file of the command that runs is loaded.
"""

from importlib import import_module

from forge_tui.cli.call import Command

GROUPS = {
    "Ask": {
        "recall": "recall",
        "show": "show",
        "search": "lists",
        "list": "lists",
        "map": "show",
        "history": "commits",
        "why": "why",
    },
    "Start": {
        "demo": "open_workbench",
        "init": "start",
        "import": "start",
        "semantic": "semantic",
        "tour": "open_workbench",
        "completion": "completion",
    },
    "Connect an agent": {
        "setup": "connect",
        "mcp": "connect",
        "hook": "connect",
        "context": "consult",
        "consult": "consult",
    },
    "Offer": {
        "deposit": "deposit",
        "note": "daily_log",
        "promote": "daily_log",
        "digest": "daily_log",
        "task": "task",
    },
    "Curate": {
        "inbox": "lists",
        "accept": "decide",
        "reject": "decide",
        "new": "write",
        "edit": "write",
        "confirm": "decide",
        "undo": "commits",
        "commit": "commits",
        "share": "share",
    },
    "Settle conflicts": {
        "conflicts": "resolve",
        "resolve": "resolve",
        "merge-file": "resolve",
        "rule": "rule",
    },
    "Move through the lifecycle": {
        "propose": "decide",
        "flag": "decide",
        "review": "decide",
        "supersede": "decide",
        "expire": "decide",
        "archive": "decide",
        "restore": "decide",
    },
    "Keep current": {
        "status": "status",
        "chores": "chores",
        "due": "due_queue",
        "snooze": "due_queue",
        "anchor": "due_queue",
        "feedback": "due_queue",
        "health": "later_life",
        "graduate": "later_life",
        "forget": "later_life",
        "check": "check",
        "eval": "evaluate",
    },
    "Share": {
        "pack": "pack",
        "hub": "hub",
        "export": "export",
        "serve": "serve",
        "web": "serve",
    },
}
"""Each command's file, in the order of `help`."""
EVERYDAY = {
    "Start": ("demo", "init", "import", "setup"),
    "Ask": ("recall", "search", "show", "why"),
    "Keep current": ("status", "new", "chores", "check"),
}
"""What `--help` shows."""
COMMANDS = {name: file for group in GROUPS.values() for name, file in group.items()}


def load_command(name: str) -> Command:
    """With no name, it is the one that opens the workbench."""
    module = import_module(f"{__name__}.{COMMANDS[name] if name else 'open_workbench'}")
    return next(found for found in vars(module).values() if isinstance(found, Command) and found.name == name)
