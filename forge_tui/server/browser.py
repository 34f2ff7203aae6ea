"""The workbench in a browser, for one person on this machine.

The token is the first part of every path. It is no cookie, since a browser sends those to every port of a host.
"""

import os
import secrets
import shlex
import socket
import sys
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from forge_tui.core.errors import ForgeError
from forge_tui.server.listening import LOOPBACK_NAMES, foreign, url_of
from forge_tui.server.token import matches

try:
    from aiohttp import web
    from aiohttp.typedefs import Handler

    from forge_tui.server.browser_terminals import Terminals
except ImportError:
    raise ForgeError(
        "no_extra", "`web` needs textual-serve.", "In Forge Memory's checkout, run `pip install '.[web]'`."
    ) from None

# The terminal writes style elements of its own.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src data:; "
    "connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class BrowserServer:
    def __init__(self, listener: socket.socket, module: str, folder: Path, project: str) -> None:
        self._listener, self._project = listener, project
        self._token = secrets.token_urlsafe(32)
        self.address = f"{url_of(listener)}/{self._token}/"
        # A shell runs this, so the folder goes as hex. With -P, no module of the repository stands in for ours.
        python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
        self._terminals = Terminals(f"{python} -P -m {module} {os.fsencode(folder).hex()}")

    def run(self) -> None:
        app = web.Application(middlewares=[self._guard])
        app.router.add_get(f"/{self._token}/", self._page)
        app.router.add_get(f"/{self._token}/ws", self._terminals.handle_websocket)
        app.router.add_get(f"/{self._token}/browser.js", self._script)
        app.router.add_static(f"/{self._token}/static", self._terminals.statics_path)
        app.on_shutdown.append(self._terminals.stop_all)
        web.run_app(app, sock=self._listener, print=None, access_log=None, shutdown_timeout=1)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if error := foreign(request.headers.get("Host", ""), request.headers.get("Origin"), LOOPBACK_NAMES):
            return web.Response(status=403, text=error.message, headers=_HEADERS)
        if not matches(request.path[1:].partition("/")[0], self._token):
            return web.Response(status=403, text="Open the address that `forge-memory web` printed.", headers=_HEADERS)
        if request.path == f"/{self._token}":
            raise web.HTTPFound(f"/{self._token}/")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(_HEADERS)
        return response

    async def _page(self, request: web.Request) -> web.Response:
        """Our own page, since textual-serve's fetches a font from Google."""
        page = Template(files(__package__).joinpath("browser.html").read_text(encoding="utf-8"))
        socket_url = f"ws://{request.host}/{self._token}/ws"
        text = page.substitute(project=escape(self._project), socket=escape(socket_url))
        return web.Response(text=text, content_type="text/html")

    async def _script(self, request: web.Request) -> web.Response:
        return web.Response(body=files(__package__).joinpath("browser.js").read_bytes(), content_type="text/javascript")
