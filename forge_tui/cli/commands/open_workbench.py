"""The bare command, `demo` and `tour`, which open the workbench."""

import gc
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import value
from forge_tui.cli.terminal import Line, is_interactive
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User
from forge_tui.forge import Forge


@command("", "open the workbench")
def workbench(call: Call) -> Reply:
    if not is_interactive() or call.args.json:
        raise ForgeError("usage", "The workbench needs a terminal.", "See `forge-memory --help` for the commands.")
    return _open_workbench(call.forge_offering_git())


@command(
    "demo",
    "open the workbench on a throwaway sample project",
    value("--keep", "DIR", "build the sample in this new folder, and keep it"),
)
def demo(call: Call) -> Reply:
    from forge_tui.demo.build import build_demo

    opens = is_interactive() and not call.args.json
    if call.args.keep or not opens:
        folder = (
            call.folder / call.args.keep if call.args.keep else Path(tempfile.mkdtemp(prefix="forge-demo-"), "shop")
        )
        path = str(build_demo(folder))
        if opens:
            _open_workbench(Forge(path, Actor.human(), user=User.of(os.environ)))
        return Reply({"path": path}, [f"The sample project is in {path}. Open it with `forge-memory -C {path}`."])
    scratch = tempfile.TemporaryDirectory(prefix="forge-demo-", ignore_cleanup_errors=True)
    with scratch as place:
        _before_being_ended(scratch.cleanup)
        return _open_workbench(Forge(build_demo(Path(place, "shop")), Actor.human(), user=User.of(os.environ)))


@command("tour", "a guided walk through the store, read-only")
def tour(call: Call) -> Reply:
    call.forge.location.require_store()
    if is_interactive() and not call.args.json:
        return _open_workbench(call.forge, read_only=True)
    found = call.forge.tour()
    lines: list[Line] = []
    for chapter in found["chapters"]:
        lines.append([(f"{chapter['scope']}: {chapter['title']}", "bold")])
        lines += [
            [" ✓ " if stop["read"] else "   ", (stop["id"], "cyan"), f" {stop['title']}"] for stop in chapter["stops"]
        ]
    return Reply(found, lines, [] if lines else ["There is nothing to tour yet."])


def _open_workbench(forge: Forge, read_only: bool = False) -> Reply:
    os.environ.setdefault("TEXTUAL_FPS", "240")  # At 60, waiting for the next frame is a third of a key's time.
    sys.setswitchinterval(0.0005)  # A key would else wait 5 ms, several times, for a thread that reads.
    _ = forge.config  # A store that cannot be read is refused here, in plain text.
    _collect_later()
    with ThreadPoolExecutor() as beside:  # The rows are read while Textual loads.
        listing = beside.submit(forge.last_listing) if forge.location.has_store else None
        from forge_tui.app import ForgeApp
    app = ForgeApp(forge, read_only, listing.result() if listing else None)
    _before_being_ended(app.session.finish_writes)
    try:
        app.run()
    finally:
        forge.close()
    return Reply({}, exit_code=app.return_code or 0)


def _before_being_ended(finish: Callable[[], None]) -> None:
    """Closing the terminal's window must not drop the decisions that are queued."""

    def end(number: int, _: object) -> None:
        finish()
        signal.signal(number, earlier[number])
        signal.raise_signal(number)

    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    earlier = {number: signal.getsignal(number) for number in numbers}
    for number, handler in earlier.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, end)


def _collect_later() -> None:
    """Pause garbage collection during start-up, and exempt what was loaded: walking it would delay a frame."""

    def resume() -> None:
        gc.freeze()
        gc.set_threshold(10_000, 20, 100)
        gc.enable()

    gc.disable()
    timer = threading.Timer(3, resume)
    timer.daemon = True
    timer.start()
