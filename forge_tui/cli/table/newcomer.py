"""Commands for getting one's bearings."""

from forge_tui.cli.table.options import Command, one_of, value

SHELLS = ("bash", "zsh", "fish")
TOUR = Command("tour", "opening.tour", "a guided walk through the store, read-only")
COMPLETION = Command(
    "completion", "completing.completion", "print the script that completes commands, options and ids in a shell",
    (one_of("shell", "SHELL", SHELLS, "which"), value("words", "WORD", "for the script's own use", nargs="*")),
)  # fmt: skip
