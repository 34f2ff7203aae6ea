"""`share`: let colleagues see the candidates that wait aside in this clone."""

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import DRY_RUN, value
from forge_tui.core.format.text import plural


@command(
    "share",
    "push the candidates that wait aside, so that colleagues get them with a fetch",
    value("remote", "REMOTE", "where to (origin)", nargs="?"),
    DRY_RUN,
)
def share(call: Call) -> Reply:
    shared = call.forge.share(call.args.remote, call.args.dry_run)
    if not shared["ids"]:
        return Reply(shared, ["No candidate waits aside in this clone."])
    verb = "Shared" if shared["pushed"] else "Would share"
    where = f"the branch {shared['branch']} of {shared['remote']}"
    return Reply(shared, [f"{verb} {plural(len(shared['ids']), 'candidate')} on {where}: {', '.join(shared['ids'])}"])
