"""Commands that start from the code."""

from forge_tui.cli.table.options import Command, value

CODE = (
    Command(
        "why", "code.why", "the knowledge behind a file, a folder or a line",
        (value("place", "PATH[:LINE]", "the code to ask about"),),
    ),
)  # fmt: skip
