"""The workbenches behind `web`. One outlasts its page, so a reload loses no typed text and no queued decision."""

import asyncio
from contextlib import suppress

from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager
from textual_serve.server import Server, to_int

_MODES = b"".join(b"\x1b[?" + mode for mode in (b"1049h", b"25l", b"1000h", b"1003h", b"1015h", b"1006h", b"2004h"))
"""What a workbench sets once, as it starts: the whole screen, no cursor, the mouse, and bracketed paste."""


class _Terminal(AppService):
    def __init__(self, command: str, downloads: DownloadManager) -> None:
        super().__init__(
            command, write_bytes=self._send, write_str=self._send, close=self._end, download_manager=downloads
        )
        self.page: web.WebSocketResponse | None = None

    @property
    def has_ended(self) -> bool:
        return self._task is None or self._task.done()

    async def _send(self, data: bytes | str) -> None:
        if self.page is not None:
            with suppress(ConnectionError):  # The page has just gone. The next one is drawn afresh.
                await (self.page.send_bytes(data) if isinstance(data, bytes) else self.page.send_str(data))

    async def _end(self) -> None:
        self._task = None
        if self.page is not None:
            await self.page.close()


class Terminals(Server):
    def __init__(self, command: str) -> None:
        super().__init__(command)
        self._running: list[_Terminal] = []
        """The one whose page left last is at the end."""

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=15)
        await page.prepare(request)
        width, height = to_int(request.query.get("width", ""), 80), to_int(request.query.get("height", ""), 24)
        self._running = [terminal for terminal in self._running if terminal.page is not None or not terminal.has_ended]
        left = [terminal for terminal in self._running if terminal.page is None]
        terminal = left[-1] if left else _Terminal(self.command, self.download_manager)
        terminal.page = page
        try:
            if left:
                await page.send_bytes(_MODES)
                await terminal.set_terminal_size(width, height)
                await terminal.focus()
            else:
                self._running.append(terminal)
                await terminal.start(width, height)
            await self._process_messages(page, terminal)
        finally:
            terminal.page = None
            self._running.sort(key=lambda other: other is terminal)
        return page

    async def stop_all(self, _: web.Application) -> None:
        await asyncio.gather(*(terminal.stop() for terminal in self._running if not terminal.has_ended))
