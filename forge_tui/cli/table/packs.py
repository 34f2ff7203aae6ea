"""The command for packs."""

from forge_tui.cli.table.options import Command, many, one_of, value

PACK = Command(
    "pack", "packing.pack", "share knowledge and skills between projects, through a Git repository",
    (
        one_of("step", "STEP", ("export", "add", "list", "update", "sync", "remove"), "what to do"),
        value("what", "WHAT", "export: a folder. add: URL[@ref]. update: NAME[@ref]. Else a name", nargs="?"),
        value("--name", "NAME", "export: the pack's name. add: another name for it here"),
        many("--scope", "SCOPE", "export: only this scope"),
        value("--pack-version", "VERSION", "export: the version; else the last one's, raised if anything changed"),
        value("--skills", "DIR", "sync: also copy the packs' skills into this folder"),
    ),
)  # fmt: skip
