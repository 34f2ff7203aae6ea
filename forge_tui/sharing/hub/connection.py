"""One transaction on the hub, with the driver's failures as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import encodable, one_line
from forge_tui.sharing.hub.address import Address

try:
    from pg8000 import native
except ImportError:
    raise ForgeError(
        "no_extra", "The hub's driver is not installed.", "In Forge Memory's checkout, run `pip install '.[hub]'`."
    ) from None

LAYOUT = 1
"""Raise this when the tables or the terms change."""
_WRITE_SECONDS = 120
_SASL_OFFER = 10
_SASL_STEPS = (_SASL_OFFER, 11, 12)
_NOT_SET_UP = ("hub_not_set_up", "Ask its owner to run `forge-memory hub init`.")
# By the start of PostgreSQL's error code.
_REFUSALS = {
    "28": ("hub_denied", "Check the user and the password in the hub's address, or PGPASSWORD."),
    "42501": ("hub_denied", "Ask its owner for `forge-memory hub grant`."),
    "3D000": ("hub_not_set_up", "Check the database's name, or create it."),
    "3F000": _NOT_SET_UP,
    "42P01": _NOT_SET_UP,
}


def storable(value: Any) -> Any:
    """PostgreSQL's text holds neither a NUL nor half a character."""
    if isinstance(value, list | tuple):
        return [storable(entry) for entry in value]
    return encodable(value).replace("\0", "?") if isinstance(value, str) else value


class HubSession:
    def __init__(self, connection: Any, address: Address) -> None:
        self._connection, self.address = connection, address

    def run(self, sql: str, **values: Any) -> list[list[Any]]:
        """Users' text reaches SQL as parameters alone."""
        return self._connection.run(sql, **{name: storable(value) for name, value in values.items()}) or []

    def value(self, sql: str, **values: Any) -> Any:
        rows = self.run(sql, **values)
        return rows[0][0] if rows else None

    def require_layout(self) -> None:
        if (layout := self.value("SELECT layout FROM forge_hub.hub")) != LAYOUT:
            why = f"The hub at {self.address} has layout {layout}, and this version reads layout {LAYOUT}."
            raise ForgeError("hub_layout", why, "Use the version of Forge Memory that set it up.")


@contextmanager
def transaction(address: Address, writes: bool = False, is_set_up: bool = True) -> Iterator[HubSession]:
    """A read sees one state of the hub throughout, whatever is published meanwhile."""
    seconds = max(address.timeout, _WRITE_SECONDS) if writes else address.timeout
    connection = None
    try:
        connection = _connect(address, seconds)
        session = HubSession(connection, address)
        session.run(
            f"BEGIN ISOLATION LEVEL {'READ COMMITTED' if writes else 'REPEATABLE READ READ ONLY'};"
            f"SET LOCAL statement_timeout = {int(seconds * 1000)}; SET LOCAL search_path = pg_catalog;"
            "SET LOCAL jit = off"
        )
        if is_set_up:
            session.require_layout()
        yield session
        session.run("COMMIT")
    except native.DatabaseError as error:
        raise _refusal(address, error.args[0] if isinstance(error.args[0], dict) else {"M": str(error)}) from None
    except (native.InterfaceError, OSError) as error:
        raise _unreachable(address, error) from None
    finally:
        if connection:
            with suppress(native.Error, OSError):
                connection.close()


class _Connection(native.Connection):  # type: ignore[misc]
    """The driver binds the channel where it can, and has no way to insist on that or to decline it."""

    def __init__(self, binding: str, user: str, **settings: Any) -> None:
        self._binding, self._may_bind, self._is_bound = binding, False, False
        super().__init__(user, **settings)

    def handle_AUTHENTICATION_REQUEST(self, data: bytes, context: object) -> None:
        step = int.from_bytes(data[:4])
        if self._binding == "disable":
            self.channel_binding = None
        if step == _SASL_OFFER:
            self._may_bind = b"SCRAM-SHA-256-PLUS\0" in data and self.channel_binding is not None
        is_part_of_it = self._is_bound or (step in _SASL_STEPS and self._may_bind)
        if self._binding == "require" and not is_part_of_it:  # Before any password is sent.
            fix = "The server must have TLS, and SCRAM-SHA-256 for this user. Or leave channel_binding out."
            raise ForgeError("hub_denied", "The hub did not offer channel binding, which its address requires.", fix)
        super().handle_AUTHENTICATION_REQUEST(data, context)
        self._is_bound = self._is_bound or step == _SASL_STEPS[-1]

    def wait_at_most(self, seconds: float) -> None:
        self._usock.settimeout(seconds)


def _connect(address: Address, seconds: float) -> Any:
    is_socket = address.host.startswith("/")
    place = {"unix_sock": f"{address.host}/.s.PGSQL.{address.port}"} if is_socket else {"host": address.host}
    try:
        connection = _Connection(
            address.channel_binding, address.user, **place, port=address.port, database=address.database,
            password=address.password or "", ssl_context=False if is_socket else address.tls,
            timeout=address.connect_timeout or seconds, application_name="forge-memory",
        )  # fmt: skip
        connection.wait_at_most(seconds)
        return connection
    except (native.Error, ForgeError, OSError):
        raise
    except Exception as error:  # The driver fails in any manner on a peer that speaks something else.
        raise native.InterfaceError("it does not answer as PostgreSQL does") from error


def _refusal(address: Address, fields: dict[str, str]) -> ForgeError:
    found = (refusal for start, refusal in _REFUSALS.items() if fields.get("C", "").startswith(start))
    code, fix = next(found, ("hub_down", "Try again, or tell its owner."))
    return ForgeError(code, f"The hub at {address} refused: {one_line(fields.get('M', ''), 200)}.", fix)


def _unreachable(address: Address, error: Exception) -> ForgeError:
    cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
    why = one_line(getattr(cause, "strerror", None) or str(cause), 200).rstrip(".")
    fix = "Check its sslmode and sslrootcert." if "SSL" in why else "Check the address and the server."
    return ForgeError("hub_down", f"The hub at {address} cannot be reached: {why}.", fix)
