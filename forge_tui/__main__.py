"""The program's entry."""

import gc


def run() -> int:
    # By default the collector walks the modules as they load, and then every row of a large store again and again.
    gc.set_threshold(100_000, 20, 100)
    from forge_tui.cli.main import main

    code = main()
    gc.freeze()  # Or it would walk them once more on the way out.
    return code


if __name__ == "__main__":
    raise SystemExit(run())
