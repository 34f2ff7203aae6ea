"""The MCP server. Whoever calls it is an agent, whatever the environment says."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from forge_tui import __version__
from forge_tui.agents.stores import Stores
from forge_tui.agents.tools import DATA_NOTICE, TOOLS
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User

INSTRUCTIONS = (
    "This project's knowledge: why things are so, what must hold, how to diagnose. Call recall before you change "
    f"code, then show for what matters. Deposit only lasting findings, with evidence. {DATA_NOTICE}"
)


async def _list_tools(context: object, parameters: object) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only, destructive_hint=False),
            )
            for name, tool in TOOLS.items()
        ]
    )


def mcp_server(stores: Stores) -> Server[Any]:
    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        client = context.session.client_params
        actor = Actor.agent(client.client_info.name, client.client_info.version) if client else Actor.agent()
        try:
            result, is_error = await stores.call(actor, call.name, call.arguments or {}), False
        except ForgeError as error:
            result, is_error = {"error": error.as_json()}, True
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result, is_error=is_error)

    return Server(
        "forge-memory",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )


async def _on_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def serve(folder: Path, user: User) -> None:
    with closing(Stores(folder, user)) as stores:
        asyncio.run(_on_stdio(mcp_server(stores)))
