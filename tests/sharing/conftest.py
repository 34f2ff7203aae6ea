import itertools
import os
import shutil

import pytest

from benchmarks.postgres import OWNER, programs, running_cluster
from tests.sharing.hubs import READER, Hub

_FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
_databases = itertools.count()


def needs(what, module, found):
    """Skip, saying why. With FORGE_TEST_ALL set, as `.ci/run` does, nothing may be skipped."""
    try:
        __import__(module)
    except ImportError:
        what, found = f"the Python package {module}", False
    if not found:
        (pytest.fail if os.environ.get("FORGE_TEST_ALL") else pytest.skip)(f"needs {what}, which is not installed")


@pytest.fixture(scope="session")
def cluster():
    needs("PostgreSQL", "pg8000", programs())
    with running_cluster() as running:
        for role in ("billing_ci", "shop_ci", READER):
            running.add_role(role)
        yield running


@pytest.fixture
def bare_hub(cluster, tmp_path):
    """An empty database."""
    name = f"hub{next(_databases)}"
    cluster.sql(f"CREATE DATABASE {name} OWNER {OWNER}")
    return Hub(cluster, name, tmp_path)


@pytest.fixture
def hub(bare_hub, project):
    """Each project's CI publishes it and reads the others."""
    owner = bare_hub.forge(project, OWNER)
    owner.hub_init()
    for name in ("billing", "shop"):
        owner.hub_grant(f"{name}_ci", ["*"])
        owner.hub_grant(f"{name}_ci", [name], publishes=True)
    return bare_hub


@pytest.fixture
def page():
    """A page of a real Chromium. `page.faults` has its errors, and `page.asked` every address it asked for."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    needs("Chromium", "playwright", program)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium keeps a socket under TMPDIR, and a test's own is too long a path for one.
        env = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS.split(), env=env)
        opened = browser.new_page(viewport={"width": 1200, "height": 760})
        opened.set_default_timeout(120_000)
        opened.faults, opened.asked = [], []
        opened.on("pageerror", lambda error: opened.faults.append(str(error)))
        opened.on("console", lambda message: message.type == "error" and opened.faults.append(message.text))
        opened.on("request", lambda request: opened.asked.append(request.url))
        yield opened
        browser.close()


@pytest.fixture
def web_extra():
    needs("textual-serve", "textual_serve", True)
