"""Commands that get a project started."""

from forge_tui.cli.table.options import DRY_RUN, Command, count, one_of, switch, value
from forge_tui.core.model.lifecycle import STATUSES

START = (
    Command(
        "demo", "opening.demo", "open the workbench on a throwaway sample project",
        (value("--keep", "DIR", "build the sample in this new folder, and keep it"),),
    ),
    Command(
        "init", "starting.init", "create the store in .forge/",
        (switch("--git-init", "run `git init` first if need be"),),
    ),
    Command(
        "import", "starting.import_documents", "bring in documents, rule files, transcripts or lessons from Git",
        (
            value("paths", "PATH", "files or folders; with none, what is found", nargs="*"),
            switch("--accept", "skip the inbox"),
            one_of("--status", "STATUS", STATUSES, "override the records' own status"),
            switch("--git", "mine reverts and explained fixes; a PATH narrows the history"),
            value("--since", "REF", "with --git: the commits after this one, not the last 2,000"),
            value("--limit", "N", "compile at most this many passages (20)", type=count),
            switch("--whole", "keep a long document as one item"),
            switch("--no-model", "use the sources' own words, even if a model is configured"),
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
