"""Commands that get a project started."""

from forge_tui.cli.table.options import DRY_RUN, Command, one_of, switch, value
from forge_tui.core.lifecycle import STATUSES

START = (
    Command(
        "demo", "starting.demo", "open the workbench on a throwaway sample project",
        (value("--keep", "DIR", "build the sample in this new folder, and keep it"),),
    ),
    Command(
        "init", "starting.init", "create the store in .forge/",
        (switch("--git-init", "run `git init` first if need be"),),
    ),
    Command(
        "import", "starting.import_documents", "bring in decision records, agent rule files and other Markdown",
        (
            value("paths", "PATH", "files or folders; with none, what is found", nargs="*"),
            switch("--accept", "skip the inbox"),
            one_of("--status", "STATUS", STATUSES, "override the records' own status"),
            DRY_RUN,
        ),
    ),
    Command(
        "semantic", "semantic.semantic", "also recall by meaning, with a small model that `on` fetches",
        (
            value("switch", "STATE", "on, off or status", choices=["on", "off", "status"], nargs="?"),
            value("--model", "DIR", "with on: use the model in this folder, and fetch nothing"),
        ),
    ),
)  # fmt: skip
