"""The MCP server. Whoever calls it is an agent, whatever the environment says."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from forge_tui import __version__
from forge_tui.agents.stores import Stores
from forge_tui.agents.tools import DATA_NOTICE, TOOLS
from forge_tui.connecting.roster import agent_of_client
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User

INSTRUCTIONS = (
    "This project's knowledge: why things are so, what must hold, how to diagnose. Call recall before you change "
    f"code, then show for what matters. Deposit only lasting findings, with evidence. {DATA_NOTICE}"
)


def _tool_list() -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False
                ),
            )
            for name, tool in TOOLS.items()
        ]
    )


def mcp_server(stores: Stores) -> Server[Any]:
    def caller(context: Any) -> Actor:
        client = context.session.client_params
        if client and (agent := agent_of_client(client.client_info.name)):
            stores.record_contact(agent)
        return Actor.agent(client.client_info.name, client.client_info.version) if client else Actor.agent()

    async def list_tools(context: Any, parameters: object) -> types.ListToolsResult:
        caller(context)
        return _tool_list()

    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result, is_error = await stores.call(caller(context), call.name, call.arguments or {}), False
        except ForgeError as error:
            result, is_error = {"error": error.as_json()}, True
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result, is_error=is_error)

    return Server(
        "forge-memory",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _on_stdio(server: Server[Any]) -> None:
    """An `initialize` starts afresh. Copilot falls back to it after a slow start, which the library would refuse."""
    async with stdio_server() as (reading, writing), writing, anyio.create_task_group() as connections:
        current = None
        async for message in reading:
            if current is None or getattr(getattr(message, "message", None), "method", "") == "initialize":
                if current:
                    current.close()
                current, received = anyio.create_memory_object_stream[SessionMessage | Exception]()
                connections.start_soon(server.run, received, writing.clone(), server.create_initialization_options())
            await current.send(message)
        if current:
            current.close()


def serve(folder: Path, user: User) -> None:
    with closing(Stores(folder, user)) as stores:
        asyncio.run(_on_stdio(mcp_server(stores)))
