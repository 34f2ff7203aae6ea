"""The public API, and the only door for front ends."""

from forge_tui.api.browsing import Browsing
from forge_tui.api.chores import Chores
from forge_tui.api.conflicts import RaisingConflicts
from forge_tui.api.connecting import Connecting
from forge_tui.api.curating import Curating
from forge_tui.api.deposit_gate import Gating
from forge_tui.api.hub_access import Hub
from forge_tui.api.importing import Importing
from forge_tui.api.linking import CodeLinks
from forge_tui.api.listening import Listening
from forge_tui.api.memory import Memory
from forge_tui.api.read_gate import ReadGate
from forge_tui.api.sharing import Sharing
from forge_tui.api.upkeep import Upkeep


class Forge(
    Connecting,
    Listening,
    Importing,
    Sharing,
    Hub,
    Chores,
    CodeLinks,
    Memory,
    Gating,
    RaisingConflicts,
    Curating,
    Upkeep,
    Browsing,
    ReadGate,
):
    """One repository's store. A refusal is a `ForgeError`. A write returns ids, commit, subject and warnings."""
