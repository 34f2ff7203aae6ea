"""What every request to `serve` passes first: Host, Origin, the token, and the body's size."""

import json
from collections.abc import Collection, Mapping

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import MAX_FILE_BYTES
from forge_tui.server.listening import foreign
from forge_tui.server.token import matches

# By an error's code. Any other refusal is 422.
STATUSES = {
    "usage": 400,
    "unauthorized": 401,
    "bad_host": 403,
    "bad_origin": 403,
    "other_project": 403,
    "not_found": 404,
    "no_section": 404,
    "bad_method": 405,
    "too_large": 413,
    "system": 500,
    "busy": 503,
}
_TOO_LARGE = ("too_large", "The request's body is larger than 2 MiB.", "Send less.")


def answer(data: Mapping[str, object], status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if status == STATUSES["unauthorized"]:
        headers["WWW-Authenticate"] = "Bearer"
    body = json.dumps(data, ensure_ascii=False).encode("utf-8", "replace")
    return Response(body, status, headers, "application/json")


def refusal(error: ForgeError) -> Response:
    return answer({"error": error.as_json()}, STATUSES.get(error.code, 422))


class Guard:
    def __init__(self, app: ASGIApp, token: str, names: Collection[str]) -> None:
        self.app, self._token, self._names = app, token, names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            unread = [await self._admitted(Request(scope, receive))]
        except ForgeError as error:
            return await refusal(error)(scope, receive, send)
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        return await self.app(scope, replay, send)

    async def _admitted(self, request: Request) -> bytes:
        """The body, of which nothing is read before the caller is known."""
        headers = request.headers
        if error := foreign(headers.get("host", ""), headers.get("origin"), self._names):
            raise error
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not matches(given.strip(), self._token):
            raise ForgeError("unauthorized", "The token is missing or wrong.", "Send `Authorization: Bearer TOKEN`.")
        if int(headers.get("content-length", 0)) > MAX_FILE_BYTES:
            raise ForgeError(*_TOO_LARGE)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                raise ForgeError(*_TOO_LARGE)
        return bytes(body)
