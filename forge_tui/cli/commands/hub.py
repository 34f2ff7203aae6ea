"""`hub`: the mirror of several projects on PostgreSQL."""

from collections.abc import Callable

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import DRY_RUN, one_of, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural, split_commas
from forge_tui.core.model.views.sharing_views import HubGrants

# An option's name, how it is typed, and the step that takes it.
_OPTIONS = (
    ("ref", "--ref", "publish"),
    ("project", "--as", "publish"),
    ("force", "--force", "publish"),
    ("dry_run", "--dry-run", "publish"),
    ("publish", "--publish", "grant"),
)


@command(
    "hub",
    "mirror projects on PostgreSQL, for `recall --hub` and `search --hub`",
    one_of("step", "STEP", ("list", "publish", "remove", "init", "grant", "revoke"), "what to do"),
    value(
        "names",
        "NAME",
        "for remove, a project; for grant and revoke, a role and its projects ('*' is all)",
        nargs="*",
    ),
    value("--ref", "REF", "for publish: the commit (HEAD)"),
    value("--as", "PROJECT", "for publish: its name on the hub (the config's `project`)", dest="project"),
    switch("--force", "for publish: replace a commit that this one does not descend from"),
    switch("--publish", "for grant: the role may publish too"),
    DRY_RUN,
)
def hub(call: Call) -> Reply:
    step, given = call.args.step, len(call.args.names)
    run, names = _STEPS[step]
    if given < len(names) or (given > len(names) and "PROJECT..." not in names):
        raise ForgeError("usage", f"hub {step} takes {' '.join(names) or 'no name'}.", "See `forge-memory hub --help`.")
    for name, typed, taker in _OPTIONS:
        if getattr(call.args, name) and step != taker:
            raise ForgeError("usage", f"hub {step} does not take {typed}.", f"That is for `hub {taker}`.")
    return run(call)


def _init(call: Call) -> Reply:
    result = call.forge.hub_init()
    done = f"The hub at {result['hub']} {'is' if result['created'] else 'was already'} set up."
    return Reply(result, [done], ["Next: `forge-memory hub grant ROLE PROJECT`, or `forge-memory hub publish`."])


def _publish(call: Call) -> Reply:
    args = call.args
    result = call.forge.hub_publish(args.ref or "HEAD", args.project, force=args.force, dry_run=args.dry_run)
    verb = "Would publish" if args.dry_run else "Published"
    if not result["changed"]:
        verb = "The hub already has"
    private = f", leaving out {result['private']} private" if result["private"] else ""
    line = f"{verb} {result['project']} at {result['commit'][:7]}: {plural(result['items'], 'item')}{private}."
    return Reply(result, [line], result["warnings"])


def _remove(call: Call) -> Reply:
    result = call.forge.hub_remove(call.args.names[0])
    return Reply(result, [f"Removed {result['project']} and its {plural(result['items'], 'item')} from the hub."])


def _list(call: Call) -> Reply:
    result = call.forge.hub_list()
    width = max((len(entry["project"]) for entry in result["projects"]), default=0)
    lines: list[Line] = [
        [
            (entry["project"].ljust(width), "cyan"),
            (f"  {entry['commit'][:7]}", "yellow"),
            f"  {plural(entry['items'], 'item'):>11}",
            (f"  {entry['published_at']} by {entry['published_by']}", "dim"),
        ]
        for entry in result["projects"]
    ]
    if lines and result["grants"]:
        lines.append("")
    lines += _grant_lines(result)
    return Reply(result, lines, [] if width else [f"The hub at {result['hub']} has no project that you may read."])


def _grant(call: Call) -> Reply:
    role, *projects = call.args.names
    result = call.forge.hub_grant(role, split_commas(",".join(projects)), call.args.publish)
    return Reply(result, _grant_lines(result, role))


def _revoke(call: Call) -> Reply:
    role, *projects = call.args.names
    result = call.forge.hub_revoke(role, split_commas(",".join(projects)))
    return Reply(result, _grant_lines(result, role) or [f"{role} has no grant of its own left."])


def _grant_lines(result: HubGrants, role: str | None = None) -> list[Line]:
    return [
        f"{entry['role']} {'reads and publishes' if entry['publishes'] else 'reads'} "
        + ("every project" if entry["project"] == "*" else entry["project"])
        for entry in result["grants"]
        if role in (None, entry["role"])
    ]


_STEPS: dict[str, tuple[Callable[[Call], Reply], tuple[str, ...]]] = {
    "list": (_list, ()),
    "publish": (_publish, ()),
    "remove": (_remove, ("PROJECT",)),
    "init": (_init, ()),
    "grant": (_grant, ("ROLE", "PROJECT...")),
    "revoke": (_revoke, ("ROLE", "PROJECT...")),
}
