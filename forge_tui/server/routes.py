"""The agents' tools over HTTP: a route for each, and MCP. Whoever calls is an agent."""

import json
import socket
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from forge_tui.agents.mcp_server import mcp_server
from forge_tui.agents.stores import Stores
from forge_tui.agents.tools import TOOLS, Tool
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.user import User
from forge_tui.server import openapi
from forge_tui.server.listening import LOOPBACK_NAMES, name_in
from forge_tui.server.request_guard import Guard, answer, refusal


def run(listener: socket.socket, root: Path, user: User, token: str, names: Sequence[str]) -> None:
    with closing(Stores(root, user)) as stores, suppress(KeyboardInterrupt):
        app = Guard(_application(stores), token, {*LOOPBACK_NAMES, *map(name_in, names)})
        # With no limit, a client's open stream could hold a shutdown up for ever.
        config = uvicorn.Config(
            app, ws="none", log_level="warning", proxy_headers=False, server_header=False,
            timeout_keep_alive=75, timeout_graceful_shutdown=3,
        )  # fmt: skip
        uvicorn.Server(config).run([listener])


def _application(stores: Stores) -> Starlette:
    sessions = StreamableHTTPSessionManager(mcp_server(stores), json_response=True)
    routes = [
        Route(
            f"/v1/{name}",
            partial(_call, stores, name),
            methods=["POST", "GET"] if tool.read_only else ["POST"],
            name=name,
        )
        for name, tool in TOOLS.items()
    ]
    routes += [
        Route("/openapi.json", lambda _: answer(openapi.document())),
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
    ]
    handlers = {HTTPException: _no_route, Exception: _failed}
    return Starlette(routes=routes, exception_handlers=handlers, lifespan=lambda _: sessions.run())


async def _call(stores: Stores, name: str, request: Request) -> Response:
    product = request.headers.get("user-agent", "").partition(" ")[0] or "agent"
    try:
        arguments = _from_body(await request.body()) if request.method == "POST" else _from_query(request, TOOLS[name])
        return answer(await stores.call(Actor.agent(*product.split("/", 1)), name, arguments))
    except ForgeError as error:
        return refusal(error)


def _from_body(body: bytes) -> Json:
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        why = f"{error.msg} at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "it cannot be read"
        raise ForgeError("usage", f"The body is not JSON: {why}.", "Send one JSON object, in UTF-8.") from None
    if not isinstance(arguments, dict):
        raise ForgeError("usage", "The body is not a JSON object.", 'Send the arguments by name: {"text": "..."}.')
    return arguments


def _from_query(request: Request, tool: Tool) -> Json:
    query = request.query_params
    lists = {key for key, schema in tool.parameters.items() if schema["type"] == "array"}
    return {key: query.getlist(key) if key in lists else query[key] for key in query}


def _no_route(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 405:
        response = refusal(ForgeError("bad_method", f"This route does not take {request.method}.", "Use POST."))
        response.headers.update(error.headers or {})
        return response
    return refusal(ForgeError("not_found", "There is no such route.", "/openapi.json lists them."))


def _failed(request: Request, error: Exception) -> Response:
    return refusal(ForgeError("system", f"The server failed ({type(error).__name__}).", "Its stderr says where."))
