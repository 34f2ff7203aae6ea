"""Opening a port, and telling a request that was meant for it from one that a web page sent there."""

import os
import socket
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from forge_tui.core.errors import ForgeError

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "it is not an address of this machine"
        raise ForgeError("no_port", f"Cannot listen on {host}:{port}: {why}.", "Choose another port or host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or else small answers wait 40 ms for an ACK.
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def name_in(host: str) -> str:
    """A Host header, or a typed name, without its port."""
    try:
        return str(ip_address(host))
    except ValueError:
        pass
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def foreign(host: str, origin: str | None, names: Collection[str]) -> ForgeError | None:
    """Why a request is another site's. A rebound DNS name shows in Host, and any other page's script in Origin."""
    if not name_in(host) or name_in(host) not in names:
        return ForgeError("bad_host", "This server does not answer to that host name.", "Use the address it printed.")
    if origin is not None and origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}"):
        return ForgeError("bad_origin", "Requests from other origins are refused.", "Call it from a program.")
    return None
