"""Commands for coding agents, and for setting them up."""

import os
import sys
from pathlib import Path

from forge_tui.cli.call import Call, Reply
from forge_tui.cli.terminal import emit_json, tell
from forge_tui.core.user import User

_MAX_EVENT_BYTES = 16 * 1024 * 1024


def mcp(call: Call) -> Reply:
    from forge_tui.agents.mcp_server import serve

    serve(call.folder, User.of(os.environ))
    raise SystemExit(0)  # Nothing but protocol may reach stdout, with --json too.


def hook(words: list[str]) -> int:
    """An exit code of 2 would block the agent, so nothing here fails: not a bad option, and not a bug."""
    try:
        from forge_tui.agents.hook import respond

        folder = Path(words[words.index("-C") + 1] if "-C" in words else ".")
        if response := respond(sys.stdin.buffer.read(_MAX_EVENT_BYTES), folder):
            emit_json(response)
    except Exception as error:
        tell(f"forge-memory hook did nothing ({type(error).__name__}). `forge-memory check` may say why.")
    return 0


def setup(call: Call) -> Reply:
    from forge_tui.agents.setup import setup

    args = call.args
    if args.agent == "git":
        result = call.forge.use_merge_driver(args.remove, args.dry_run)
        return Reply(result, [f"{'would change' if args.dry_run else 'changed'} {path}" for path in result["changed"]])
    result = setup(call.forge.location, args.agent, args.remove, args.dry_run)
    lines = [f"{'would change' if args.dry_run else 'changed'} {path}" for path in result["changed"]]
    done = ["Nothing to change."] if not lines else [] if args.dry_run else ["Review these files, and commit them."]
    return Reply(
        result, lines, done + ["There is no store yet: run `forge-memory init`."] * (not call.forge.location.has_store)
    )
