"""The program's entry."""

import gc
import sys


def run() -> int:
    # By default the collector walks the modules as they load, and then every row of a large store again and again.
    gc.set_threshold(100_000, 20, 100)
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):  # It needs none of the parser.
        from forge_tui.cli.hook_process import answer_hook

        code = answer_hook(sys.argv[1:])
    else:
        from forge_tui.cli.main import main

        code = main()
    gc.freeze()  # Or it would walk them once more on the way out.
    return code


if __name__ == "__main__":
    raise SystemExit(run())
