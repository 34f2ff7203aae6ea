"""The workbench that `web` starts for each browser tab. Its terminal is the page."""

import os
import sys

from forge_tui.app import ForgeApp
from forge_tui.cli.call import detect_actor
from forge_tui.core.user import User
from forge_tui.forge import Forge

if __name__ == "__main__":
    forge = Forge(os.fsdecode(bytes.fromhex(sys.argv[1])), detect_actor(os.environ, True), user=User.of(os.environ))
    try:
        ForgeApp(forge).run()
    finally:
        forge.close()
