"""Commands that take knowledge beyond one clone."""

from forge_tui.cli.table.options import DRY_RUN, Command, many, one_of, switch, value


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


SHARE: tuple[Command, ...] = (
    Command(
        "hub", "hub.hub", "mirror projects on PostgreSQL, for `recall --hub` and `search --hub`",
        (
            one_of("step", "STEP", ("list", "publish", "remove", "init", "grant", "revoke"), "what to do"),
            value(
                "names", "NAME", "for remove, a project; for grant and revoke, a role and its projects ('*' is all)",
                nargs="*",
            ),
            value("--ref", "REF", "for publish: the commit (HEAD)"),
            value("--as", "PROJECT", "for publish: its name on the hub (the config's `project`)", dest="project"),
            switch("--force", "for publish: replace a commit that this one does not descend from"),
            switch("--publish", "for grant: the role may publish too"),
            DRY_RUN,
        ),
    ),
    Command(
        "export", "exporting.export", "write the knowledge out, without what is private",
        (
            value("--html", "DIR", "as a static, searchable site"),
            value("--okf", "DIR", "as an Open Knowledge Format bundle"),
        ),
    ),
    Command(
        "serve", "serving.serve", "serve the agents' tools over HTTP, as an API and as MCP",
        (
            value("--port", "N", "the port (7341); 0 picks a free one", type=port, default=7341),
            value("--host", "ADDRESS", "the address to listen on (127.0.0.1)", default="127.0.0.1"),
            many("--allow-host", "NAME", "another name by which clients reach it"),
            value("--token-file", "FILE", "read the bearer token from this file, or make one there"),
        ),
    ),
    Command(
        "web", "serving.web", "open the workbench in a browser on this machine",
        (value("--port", "N", "the port (a free one)", type=port, default=0),),
    ),
)  # fmt: skip
