"""`setup`, `mcp` and `hook`: connecting a coding agent."""

import os

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.hook_process import answer_hook
from forge_tui.cli.options import DRY_RUN, one_of, switch, value
from forge_tui.core.user import User


@command(
    "setup",
    "connect a coding agent; or for `git`, register a merge driver",
    one_of("agent", "AGENT", ("claude", "codex", "cursor", "copilot", "gemini", "opencode", "git"), "which"),
    switch("--remove", "take them out again"),
    DRY_RUN,
)
def setup(call: Call) -> Reply:
    args = call.args
    verb = "would change" if args.dry_run else "changed"
    if args.agent == "git":
        result = call.forge.use_merge_driver(args.remove, args.dry_run)
        return Reply(result, [f"{verb} {path}" for path in result["changed"]])
    result = call.forge.set_up_agent(args.agent, args.remove, args.dry_run)
    notes = []
    if not result["changed"]:
        notes.append("Nothing to change.")
    elif not args.dry_run:
        notes.append("Review these files, and commit them.")
    if steps := result.get("steps"):
        notes += ["Each person then does this once:", *(f"  {step}" for step in steps)]
        notes.append("`forge-memory status` says whether the agent has been heard from.")
    if not call.forge.location.has_store:
        notes.append("There is no store yet: run `forge-memory init`.")
    return Reply(result, [f"{verb} {path}" for path in result["changed"]], notes)


@command("mcp", "serve the agents' tools over stdio")
def mcp(call: Call) -> Reply:
    from forge_tui.agents.mcp_server import serve

    serve(call.folder, User.of(os.environ))
    raise SystemExit(0)  # Nothing but protocol may reach stdout, with --json too.


@command(
    "hook",
    "answer one hook event from stdin; it always exits 0",
    value("--agent", "AGENT", "the agent that `setup` wrote it for; without this, no edit is held back", default=""),
)
def hook(call: Call) -> Reply:
    """`main` calls `answer_hook` before it parses anything, so this is for callers that have parsed already."""
    raise SystemExit(answer_hook(["-C", str(call.folder), "--agent", call.args.agent]))
