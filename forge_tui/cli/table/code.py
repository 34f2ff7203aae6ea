"""Commands that start from the code."""

from forge_tui.cli.table.options import Command

CODE: tuple[Command, ...] = ()
