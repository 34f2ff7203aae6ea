"""Commands that take knowledge beyond one clone."""

from forge_tui.cli.table.options import Command

SHARE: tuple[Command, ...] = ()
