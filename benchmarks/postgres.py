"""A throwaway PostgreSQL on loopback, for the hub's tests and its benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from benchmarks.processes import Failed

OWNER = "hub_owner"


class Cluster(NamedTuple):
    port: int
    password: str
    """Every role's."""

    def url(self, role: str, database: str) -> str:
        return f"postgresql://{quote(role, safe='')}:{quote(self.password, safe='')}@127.0.0.1:{self.port}/{database}"

    def connect(self, role: str = "postgres", database: str = "postgres") -> Any:
        from pg8000.native import Connection

        return Connection(role, "127.0.0.1", database, self.port, self.password, ssl_context=False)

    def sql(self, statement: str, role: str = "postgres", database: str = "postgres") -> Any:
        with closing(self.connect(role, database)) as connection:
            return connection.run(statement)

    def add_role(self, name: str) -> None:
        from pg8000.native import identifier, literal

        self.sql(f"CREATE ROLE {identifier(name)} LOGIN PASSWORD {literal(self.password)}")


def programs() -> Path | None:
    """The folder of PostgreSQL's server programs. Debian keeps them off PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running_cluster(certificate: Path | None = None) -> Iterator[Cluster]:
    """With the role `OWNER`, which is no superuser. A `certificate`, with its key in the same file, turns TLS on."""
    if not (binaries := programs()):
        raise Failed("PostgreSQL is not installed: there is no initdb on PATH.")
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.
    cluster = Cluster(free_port(), f"{secrets.token_hex(8)}@/:")
    with tempfile.TemporaryDirectory(prefix="forge-postgres-") as folder:
        Path(folder, "password").write_text(cluster.password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program: str, *args: str) -> None:
            command = [str(binaries / program), "-D", "data", *args]
            done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
            if done.returncode:
                raise Failed(f"{program} failed: {done.stderr}")

        run("initdb", "-U", "postgres", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {cluster.port}\nunix_socket_directories = ''\n")
            settings.write("ssl = on\nssl_key_file = 'server.crt'\n" if certificate else "")
        if certificate:
            copy = shutil.copy(certificate, Path(folder, "data", "server.crt"))
            os.chmod(copy, 0o600)
            if user:
                shutil.chown(copy, user)
        run("pg_ctl", "--wait", "--log", "log", "start")
        try:
            cluster.add_role(OWNER)
            yield cluster
        finally:
            run("pg_ctl", "--wait", "--mode", "immediate", "stop")
