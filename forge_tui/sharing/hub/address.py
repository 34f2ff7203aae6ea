"""Where the hub is. Only the user says so, and no message here quotes the address, which may hold a password."""

import getpass
import ssl
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import one_line
from forge_tui.core.user import SETTINGS, User

VARIABLE = "FORGE_HUB_URL"
_FORM = "Write postgresql://USER@HOST:PORT/DATABASE, with any of @ : / ? # in a password percent-encoded."
_OPTIONS = ("host", "sslmode", "sslrootcert", "channel_binding", "connect_timeout")
_BINDINGS = ("disable", "prefer", "require")
_SYSTEM = "system"
"""As `sslrootcert`, the system's own authorities."""
_SSL_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")
_TIMEOUT = 3


@dataclass(frozen=True)
class Address:
    host: str
    """A name, or the folder of a Unix socket."""
    port: int
    database: str
    user: str
    password: str | None = field(repr=False)
    sslmode: str
    sslrootcert: str | None
    timeout: float
    channel_binding: str = "prefer"
    connect_timeout: float | None = None

    def __str__(self) -> str:
        return f"{self.host}:{self.port}/{self.database}"

    @property
    def tls(self) -> ssl.SSLContext | bool | None:
        """The mode as the driver spells it."""
        # As in libpq, `require` checks the certificate once there is an authority to check it by.
        if not self.sslmode.startswith("verify") and not (self.sslmode == "require" and self.sslrootcert):
            return {"disable": False, "prefer": None, "require": True}[self.sslmode]
        try:
            context = ssl.create_default_context(cafile=None if self.sslrootcert == _SYSTEM else self.sslrootcert)
        except OSError:
            raise ForgeError("hub_address", f"{self.sslrootcert} holds no certificate.", "Check sslrootcert.") from None
        context.check_hostname = self.sslmode == "verify-full"
        return context


def address_of(user: User) -> Address:
    settings = user.settings("hub")
    if unknown := sorted(settings.keys() - {"url", "timeout"}):
        raise user.bad_setting(f"hub.{unknown[0]}", "There is no such setting.", "Use url or timeout.")
    timeout = settings.get("timeout", _TIMEOUT)
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout <= 3600:
        raise user.bad_setting("hub.timeout", "This value is not valid.", "It must be seconds, up to 3600.")
    url = user.env.get(VARIABLE) or settings.get("url")
    if not url:
        raise ForgeError("no_hub", "No hub is set.", f"Set {VARIABLE}, or `url` under [hub] in {user.path(SETTINGS)}.")
    try:
        return _parsed(str(url).strip(), user.env.get("PGPASSWORD"), timeout)
    except (ValueError, KeyError, OSError):
        fix = f"{_FORM} Options: {', '.join(_OPTIONS)}."
        if user.env.get(VARIABLE):
            raise ForgeError("hub_address", f"{VARIABLE} is not a PostgreSQL address.", fix) from None
        raise user.bad_setting("hub.url", "This is not a PostgreSQL address.", fix) from None


def _parsed(url: str, password: str | None, timeout: float) -> Address:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    host = options.get("host") or unquote(parts.hostname or "")
    is_local = host.startswith("/") or host in ("localhost", "127.0.0.1", "::1")
    authority, binding = options.get("sslrootcert"), options.get("channel_binding", "prefer")
    sslmode = options.get("sslmode", "prefer" if is_local and authority != _SYSTEM else "verify-full")
    if authority == _SYSTEM and sslmode != "verify-full":  # Anybody can get a certificate from those.
        raise ForgeError(
            "hub_address",
            f"sslrootcert=system is too weak with sslmode={one_line(sslmode, 20)}.",
            "Use sslmode=verify-full.",
        )
    # An @ after the host means that a part of the password was taken for something that messages show.
    misread = "@" in parts.path + parts.query or parts.fragment or not unquote(url).isprintable()
    if parts.scheme not in ("postgresql", "postgres") or not host or misread:
        raise ValueError
    if sslmode not in _SSL_MODES or binding not in _BINDINGS or options.keys() - set(_OPTIONS):
        raise ValueError
    name = unquote(parts.username or "") or getpass.getuser()
    database = unquote(parts.path.lstrip("/")) or name
    password = unquote(parts.password or "") or password
    patience = int(options.get("connect_timeout", _TIMEOUT))  # From 0 down, libpq waits for ever.
    connecting = min(patience, 3600) if patience > 0 else 3600
    return Address(
        host, parts.port or 5432, database, name, password, sslmode, authority, timeout, binding,
        connecting if "connect_timeout" in options else None,
    )  # fmt: skip
