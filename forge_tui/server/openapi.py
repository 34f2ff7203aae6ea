"""The OpenAPI document, from the same table as the MCP tools."""

from forge_tui import __version__
from forge_tui.agents.mcp_server import INSTRUCTIONS
from forge_tui.agents.tools import TOOLS, Tool
from forge_tui.core.errors import Json

_TEXT = {"type": "string"}
_FIELDS = ("code", "message", "fix")
_ERROR = {"type": "object", "properties": dict.fromkeys(_FIELDS, _TEXT), "required": list(_FIELDS)}
_REFUSALS = {
    "400": "The arguments are wrong.",
    "401": "The token is missing or wrong.",
    "403": "The Host, the Origin or `root` is another's.",
    "404": "There is no such item.",
    "413": "The body is larger than 2 MiB.",
    "422": "The store refused.",
    "default": "The server could not do it.",
}


def document() -> Json:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Forge Memory", "version": __version__, "description": INSTRUCTIONS},
        "security": [{"bearer": []}],
        "paths": {f"/v1/{name}": _operations(name, tool) for name, tool in TOOLS.items()},
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Refusal": {"type": "object", "properties": {"error": _ERROR}, "required": ["error"]}},
        },
    }


def _operations(name: str, tool: Tool) -> Json:
    refusal = _json({"$ref": "#/components/schemas/Refusal"})
    responses = {"200": {"description": "The tool's answer, as MCP gives it."} | _json({"type": "object"})}
    responses |= {status: {"description": why} | refusal for status, why in _REFUSALS.items()}
    shared = {"description": tool.description, "responses": responses}
    body = {"required": bool(tool.required)} | _json(tool.schema | {"additionalProperties": False})
    operations: Json = {"post": {"operationId": name, "requestBody": body} | shared}
    if tool.read_only:
        parameters = [
            {"name": key, "in": "query", "required": key in tool.required, "schema": schema}
            for key, schema in tool.schema["properties"].items()
        ]
        operations["get"] = {"operationId": f"get_{name}", "parameters": parameters} | shared
    return operations


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
