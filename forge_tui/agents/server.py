"""The MCP server, on stdio. Whoever calls it is an agent, whatever the environment says."""

import asyncio
import json
import threading
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from forge_tui import __version__
from forge_tui.agents.tools import DATA_NOTICE, TOOLS, checked_arguments
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.secrets import mask_values
from forge_tui.core.user import User
from forge_tui.forge import Forge

_INSTRUCTIONS = (
    "This project's knowledge: why things are so, what must hold, how to diagnose. Call recall before you change "
    f"code, then show for what matters. Deposit only lasting findings, with evidence. {DATA_NOTICE}"
)


class _Stores:
    """An open store for each worktree that is asked about. They must all be of one repository."""

    def __init__(self, home: Path, user: User) -> None:
        self.home, self.user = home, user
        self._open: dict[tuple[Path, Actor], Forge] = {}
        self._lock = threading.Lock()

    def call(self, actor: Actor, name: str, arguments: Json) -> Json:
        given = checked_arguments(name, arguments)
        return TOOLS[name].run(self._forge(actor, given.pop("root", "")), given)

    def _forge(self, actor: Actor, root: str) -> Forge:
        home = Forge(self.home, actor).location
        asked = Forge(home.root / root.replace("\0", ""), actor).location
        if asked.common_dir != home.common_dir:
            raise ForgeError("other_project", f"{root} is not a worktree of this project.", "Leave `root` out.")
        with self._lock:
            if (asked.root, actor) not in self._open:
                self._open[asked.root, actor] = Forge(asked.root, actor, user=self.user)
                self._open[asked.root, actor].watch()
            return self._open[asked.root, actor]

    def close(self) -> None:
        for forge in self._open.values():
            forge.close()


async def _list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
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


async def _serve(stores: _Stores) -> None:
    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        client = context.session.client_params
        actor = Actor.agent(client.client_info.name, client.client_info.version) if client else Actor.agent()
        try:
            result = await asyncio.to_thread(stores.call, actor, call.name, call.arguments or {})
        except ForgeError as error:
            result = {"error": mask_values(error.as_json())}
        except OSError as error:
            result = {"error": ForgeError("system", f"{error.strerror}.", "Check the paths that you gave.").as_json()}
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result, is_error="error" in result)

    server: Server[Any] = Server(
        "forge-memory",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def serve(folder: Path, user: User) -> None:
    stores = _Stores(folder, user)
    try:
        asyncio.run(_serve(stores))
    finally:
        stores.close()
