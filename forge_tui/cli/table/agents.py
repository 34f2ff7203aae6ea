"""Commands for coding agents."""

from forge_tui.cli.table.options import DRY_RUN, Command, one_of, switch, value

CONNECT = (
    Command(
        "setup", "agents.setup", "register the server, the hooks and a short brief with a coding agent",
        (
            one_of("agent", "AGENT", ("claude", "codex", "cursor", "copilot", "gemini"), "which"),
            switch("--remove", "take them out again"), DRY_RUN,
        ),
    ),
    Command("mcp", "agents.mcp", "serve the agents' tools over stdio"),
    Command("hook", "agents.hook", "answer one hook event from stdin; it always exits 0"),
)  # fmt: skip
OFFER = (
    Command(
        "deposit", "depositing.deposit", "offer knowledge to the gate, which writes nothing by default",
        (
            value("file", "FILE", "Markdown with front matter, or JSON with `body` (- for stdin)"), DRY_RUN,
            switch("--note", "if it is skipped, leave its text in the daily log"),
        ),
    ),
    Command(
        "note", "depositing.note", "append to the daily log",
        (
            value("text", "TEXT", "the note (- for stdin)", nargs="+"),
            value("--task", "TEXT", "what you were doing", default=""),
        ),
    ),
)  # fmt: skip
