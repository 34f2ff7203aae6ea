"""`setup`, `mcp` and `hook`: connecting a coding agent."""

import os
import sys
from pathlib import Path

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import DRY_RUN, one_of, switch
from forge_tui.cli.terminal import emit_json, tell
from forge_tui.core.user import User

_MAX_EVENT_BYTES = 16 * 1024 * 1024


@command(
    "setup",
    "connect a coding agent; or for `git`, register a merge driver",
    one_of("agent", "AGENT", ("claude", "codex", "cursor", "copilot", "gemini", "git"), "which"),
    switch("--remove", "take them out again"),
    DRY_RUN,
)
def setup(call: Call) -> Reply:
    from forge_tui.agents.setup import setup as set_up_agent

    args = call.args
    verb = "would change" if args.dry_run else "changed"
    if args.agent == "git":
        result = call.forge.use_merge_driver(args.remove, args.dry_run)
        return Reply(result, [f"{verb} {path}" for path in result["changed"]])
    result = set_up_agent(call.forge.location, args.agent, args.remove, args.dry_run)
    notes = []
    if not result["changed"]:
        notes.append("Nothing to change.")
    elif not args.dry_run:
        notes.append("Review these files, and commit them.")
    if not call.forge.location.has_store:
        notes.append("There is no store yet: run `forge-memory init`.")
    return Reply(result, [f"{verb} {path}" for path in result["changed"]], notes)


@command("mcp", "serve the agents' tools over stdio")
def mcp(call: Call) -> Reply:
    from forge_tui.agents.mcp_server import serve

    serve(call.folder, User.of(os.environ))
    raise SystemExit(0)  # Nothing but protocol may reach stdout, with --json too.


@command("hook", "answer one hook event from stdin; it always exits 0")
def hook(call: Call) -> Reply:
    """`main` calls `answer_hook` before it parses anything, so this is for callers that have parsed already."""
    raise SystemExit(answer_hook(["-C", str(call.folder)]))


def answer_hook(words: list[str]) -> int:
    """An exit code of 2 would block the agent, so nothing here fails: not a bad option, and not a bug."""
    try:
        from forge_tui.agents.hook import respond

        folder = Path(words[words.index("-C") + 1] if "-C" in words else ".")
        if response := respond(sys.stdin.buffer.read(_MAX_EVENT_BYTES), folder):
            emit_json(response)
    except Exception as error:
        tell(f"forge-memory hook did nothing ({type(error).__name__}). `forge-memory check` may say why.")
    return 0
