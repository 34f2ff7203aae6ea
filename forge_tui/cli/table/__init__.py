"""The one table of commands. It drives parsing, `--help` and the reference in the docs.

A handler is named, not imported, so that a command loads only what it runs.
"""

from forge_tui.cli.table.agents import CONNECT, OFFER
from forge_tui.cli.table.asking import ASK
from forge_tui.cli.table.code import CODE
from forge_tui.cli.table.curating import CURATE, MOVE, SETTLE
from forge_tui.cli.table.newcomer import COMPLETION, TOUR
from forge_tui.cli.table.options import Command
from forge_tui.cli.table.packs import PACK
from forge_tui.cli.table.sharing import SHARE
from forge_tui.cli.table.starting import START
from forge_tui.cli.table.upkeep import KEEP

GROUPS = {
    "Ask": (*ASK, *CODE),
    "Start": (*START, TOUR, COMPLETION),
    "Connect an agent": CONNECT,
    "Offer": OFFER,
    "Curate": CURATE,
    "Settle conflicts": SETTLE,
    "Move through the lifecycle": MOVE,
    "Keep current": KEEP,
    "Share": (PACK, *SHARE),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
WORKBENCH = Command("", "opening.workbench", "open the workbench")
