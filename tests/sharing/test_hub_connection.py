"""libpq's options, against a server with TLS."""

import subprocess

import pytest

from benchmarks.postgres import OWNER, running_cluster
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User
from forge_tui.sharing.hub.address import address_of
from forge_tui.sharing.hub.connection import transaction


@pytest.fixture(scope="module")
def secure(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    for name in ("ours", "other"):
        making = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout - -out -"
        (folder / name).write_bytes(subprocess.run(making.split(), capture_output=True, check=True).stdout)
    with running_cluster(folder / "ours") as running:
        yield running, folder


def is_encrypted(cluster, options):
    address = address_of(User(None, {"FORGE_HUB_URL": f"{cluster.url(OWNER, 'postgres')}?{options}"}))
    with transaction(address, is_set_up=False) as hub:
        return hub.value("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")


@pytest.mark.parametrize(
    "options",
    ["sslmode=require&sslrootcert={}/ours", "channel_binding=require&connect_timeout=0", "channel_binding=disable"],
)
def test_options_that_connect(secure, options):
    assert is_encrypted(secure[0], options.format(secure[1]))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("sslmode=require&sslrootcert={}/other", "certificate verify failed"),
        ("sslrootcert=system", "certificate verify failed"),
        ("sslrootcert=system&sslmode=require", "too weak"),
        ("sslmode=disable&channel_binding=require", "did not offer channel binding"),
        ("connect_timeout=soon", "not a PostgreSQL address"),
    ],
)
def test_options_that_refuse(secure, options, said):
    with pytest.raises(ForgeError, match=said):
        is_encrypted(secure[0], options.format(secure[1]))
