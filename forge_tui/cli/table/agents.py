"""Commands for coding agents."""

from forge_tui.cli.table.options import BUDGET, DRY_RUN, FILES, TASK, Command, count, many, one_of, switch, value
from forge_tui.core.model.lifecycle import TASK_STEPS
from forge_tui.core.model.roles import ROLES

CONNECT = (
    Command(
        "setup", "agents.setup", "connect a coding agent; or for `git`, register a merge driver",
        (
            one_of("agent", "AGENT", ("claude", "codex", "cursor", "copilot", "gemini", "git"), "which"),
            switch("--remove", "take them out again"), DRY_RUN,
        ),
    ),
    Command("mcp", "agents.mcp", "serve the agents' tools over stdio"),
    Command("hook", "agents.hook", "answer one hook event from stdin; it always exits 0"),
    Command(
        "context", "consulting.context", "project knowledge, task progress, instructions and preferences, with sources",
        (
            TASK, FILES, value("--task", "ID", "the id of the task whose progress to add, if several are open"),
            many("--instruction", "TEXT", "something the user has said in this conversation"), BUDGET,
        ),
    ),
    Command(
        "consult", "consulting.consult", "what the store means for a task, and the questions that it leaves open",
        (
            TASK, FILES, value("--deposit", "FILE", "also offer this to the deposit gate (- for stdin)"),
            value("--conflict", "ID", "instead, ask your model for a second opinion on a conflict"),
            switch("--no-model", "give the sections themselves, though a model is configured"), BUDGET,
        ),
    ),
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
            value("--task", "TEXT", "what you were doing, as free text; it is not a task's id", default=""),
            switch("--failure", "it is something that went wrong, which may become a diagnosis"),
        ),
    ),
    Command(
        "promote", "remembering.promote", "make a candidate of a note",
        (value("id", "ID", "the note"), one_of("--role", "ROLE", ROLES, "if the guess is wrong")),
    ),
    Command(
        "digest", "remembering.digest", "the latest notes, deposits, rulings and tasks, and what fell due",
        (value("--days", "N", "how far back, such as 1, 7 or 30 (7)", type=count, default=7),),
    ),
    Command(
        "task", "remembering.task", "keep a task's progress, so that a new conversation can carry on",
        (
            one_of("step", "STEP", TASK_STEPS, "what to do"),
            value("text", "GOAL_OR_ID", "for start, the goal; else the id, if several are open", nargs="*"),
            many("--done", "TEXT", "a step that is finished"),
            many("--next", "TEXT", "a step to come, replacing the earlier ones"),
            many("--blocker", "TEXT", 'what stands in the way, replacing the earlier ones ("" clears them)'),
            switch("--all", "for list: also those that are done"),
        ),
    ),
)  # fmt: skip
