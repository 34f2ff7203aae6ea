"""`serve` and `web`, which listen on a port until they are stopped."""

from collections.abc import Mapping

from forge_tui.cli.call import Call, Reply, command
from forge_tui.cli.options import many, value
from forge_tui.cli.terminal import emit, emit_json, tell


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


@command(
    "serve",
    "serve the agents' tools over HTTP, as an API and as MCP",
    value("--port", "N", "the port (7341); 0 picks a free one", type=port, default=7341),
    value("--host", "ADDRESS", "the address to listen on (127.0.0.1)", default="127.0.0.1"),
    many("--allow-host", "NAME", "another name by which clients reach it"),
    value("--token-file", "FILE", "read the bearer token from this file, or make one there"),
)
def serve(call: Call) -> Reply:
    from forge_tui.server.listening import is_loopback, listen, url_of
    from forge_tui.server.routes import run
    from forge_tui.server.token import VARIABLE, bearer_token

    args, forge = call.args, call.forge
    forge.location.require_store()
    named = call.folder.resolve() / args.token_file if args.token_file else None
    token, file = bearer_token(named, forge.user.env, forge.location.state_dir)
    with listen(args.host, args.port) as listener:
        url = url_of(listener)
        if not is_loopback(listener):
            tell("This is open beyond loopback, and speaks plain HTTP. Put a TLS proxy in front of it.")
        places = {
            "url": url,
            "mcp": f"{url}/mcp",
            "openapi": f"{url}/openapi.json",
            "token_file": str(file) if file else None,
        }
        lines = [f"API      {url}/v1/", f"OpenAPI  {places['openapi']}", f"MCP      {places['mcp']}"]
        _announce(call, places, [*lines, f"Token    in {file or VARIABLE}"])
        run(listener, forge.location.root, forge.user, token, [args.host, *args.allow_host])
    raise SystemExit(0)  # The answer was given at the start.


@command(
    "web",
    "open the workbench in a browser on this machine",
    value("--port", "N", "the port (a free one)", type=port, default=0),
)
def web(call: Call) -> Reply:
    call.forge.require_person("web")
    from forge_tui.server.browser import BrowserServer
    from forge_tui.server.listening import listen

    with listen("127.0.0.1", call.args.port) as listener:
        server = BrowserServer(listener, "forge_tui.cli.browser_tab", call.forge.cwd, call.forge.config.project)
        _announce(call, {"url": server.address}, [server.address])
        tell("Open that address, and keep it to yourself: whoever has it acts as you.")
        server.run()
    raise SystemExit(0)


def _announce(call: Call, data: Mapping[str, str | None], lines: list[str]) -> None:
    if call.args.json:
        emit_json(data)
    else:
        emit(lines)
        tell("Ctrl+C stops it.")
