"""The command for packs."""

from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.text import plural

_NEEDS = {"export": "a folder and --name", "add": "a URL", "remove": "a pack's name"}


def pack(call: Call) -> Reply:
    args, forge = call.args, call.forge
    if args.step in _NEEDS and not (args.what and (args.name or args.step != "export")):
        raise ForgeError("usage", f"`pack {args.step}` needs {_NEEDS[args.step]}.", "See `forge-memory pack --help`.")
    if args.step == "export":
        made = forge.export_pack(args.what, args.name, args.scope, args.pack_version)
        private = f", leaving out {made['private']} private" * bool(made["private"])
        said = f"{made['name']} {made['version']}: {plural(made['items'], 'item')}, {plural(made['skills'], 'skill')}"
        return Reply(
            made, [f"{said}{private}.", f"Commit {made['path']} to a Git repository of its own."], made["warnings"]
        )
    if args.step == "add":
        return changed(forge.add_pack(args.what, args.name))
    if args.step in ("update", "remove"):
        return changed((forge.update_packs if args.step == "update" else forge.remove_pack)(args.what))
    found = forge.sync_packs(args.what, args.skills) if args.step == "sync" else forge.packs()
    notes = found.get("warnings", []) + ["No pack is pinned here."] * (not found["items"])
    return Reply(found, [_line(entry) for entry in found["items"]], notes)


def _line(entry: Json) -> Line:
    holds = ", ".join(
        [f"{entry['version']}, {plural(entry['items'], 'item')}", *(f"skill {s}" for s in entry["skills"])]
    )
    source = entry["url"] + f"@{entry['ref']}" * bool(entry["ref"])
    state = holds if entry["fetched"] else "not fetched: run `forge-memory pack sync`"
    return [(entry["name"], "cyan"), f" {state}", (f"  {source} {entry['commit'][:7]}", "dim")]
