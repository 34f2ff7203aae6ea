"""`pack`: knowledge that several projects share."""

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import many, one_of, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.views.sharing_views import PackList, PackView

_NEEDS = {"export": "a folder and --name", "add": "a URL", "remove": "a pack's name"}


@command(
    "pack",
    "share knowledge and skills between projects, through a Git repository",
    one_of("step", "STEP", ("export", "add", "list", "update", "sync", "remove"), "what to do"),
    value("what", "WHAT", "export: a folder. add: URL[@ref]. update: NAME[@ref]. Else a name", nargs="?"),
    value("--name", "NAME", "export: the pack's name. add: another name for it here"),
    many("--scope", "SCOPE", "export: only this scope"),
    value("--pack-version", "VERSION", "export: the version; else the last one's, raised if anything changed"),
    value("--skills", "DIR", "sync: also copy the packs' skills into this folder"),
)
def pack(call: Call) -> Reply:
    args, forge = call.args, call.forge
    if args.step in _NEEDS and not (args.what and (args.name or args.step != "export")):
        raise ForgeError("usage", f"`pack {args.step}` needs {_NEEDS[args.step]}.", "See `forge-memory pack --help`.")
    if args.step == "export":
        made = forge.export_pack(args.what, args.name, args.scope, args.pack_version)
        private = f", leaving out {made['private']} private" if made["private"] else ""
        said = f"{made['name']} {made['version']}: {plural(made['items'], 'item')}, {plural(made['skills'], 'skill')}"
        return Reply(
            made, [f"{said}{private}.", f"Commit {made['path']} to a Git repository of its own."], made["warnings"]
        )
    if args.step == "add":
        return changed(forge.add_pack(args.what, args.name))
    if args.step == "update":
        return changed(forge.update_packs(args.what))
    if args.step == "remove":
        return changed(forge.remove_pack(args.what))
    if args.step == "sync":
        synced = forge.sync_packs(args.what, args.skills)
        return _listed(synced, *synced["warnings"])
    return _listed(forge.packs())


def _listed(packs: PackList, *warnings: str) -> Reply:
    lines = [_line(entry) for entry in packs["items"]]
    return Reply(packs, lines, warnings if lines else [*warnings, "No pack is pinned here."])


def _line(entry: PackView) -> Line:
    holds = ", ".join(
        [f"{entry['version']}, {plural(entry['items'], 'item')}", *(f"skill {s}" for s in entry["skills"])]
    )
    source = f"{entry['url']}@{entry['ref']}" if entry["ref"] else entry["url"]
    state = holds if entry["fetched"] else "not fetched: run `forge-memory pack sync`"
    return [(entry["name"], "cyan"), f" {state}", (f"  {source} {entry['commit'][:7]}", "dim")]
