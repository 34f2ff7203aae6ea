import os
import time

import httpx2
import pytest

from benchmarks.servers import listening
from tests.gates.deposits import proposal, stock
from tests.project import Project

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


@pytest.fixture
def shop(tmp_path):
    """Its folder's name means something to a shell."""
    project = Project(tmp_path / "shop & co's $HOME")
    project.forge.init()
    return stock(project)


@pytest.fixture
def address(web_extra, shop):
    with listening(shop.root, "web") as announced:
        yield announced["url"]


@pytest.fixture
def drawn(page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    return frames


@pytest.fixture
def until(page, drawn):
    def wait(text):
        deadline = time.monotonic() + 120
        while not any(text.encode() in frame for frame in drawn if isinstance(frame, bytes)):
            assert time.monotonic() < deadline, f"{text} was never drawn"
            page.wait_for_timeout(50)

    return wait


def test_a_reload_keeps_queued_decisions_and_an_unsaved_form(shop, address, page, drawn, until):
    for number in range(4):
        shop.write(f"docs/adr/000{number}-a.md", f"# Choice {number}\n\n## Decision\n\nWe keep it so, for good.\n")
    shop.commit()
    shop.forge.import_documents(["docs/adr"])
    shop.write(".git/hooks/pre-commit", "#!/bin/sh\nwhile [ ! -e .git/go ]; do sleep 0.05; done\n").chmod(0o755)
    page.goto(address)
    until("webhook")
    page.keyboard.type("2aaaN")
    until("Add a note")
    page.keyboard.type("half a thought")
    until("half a thought")
    page.goto("about:blank")
    drawn.clear()
    shop.write(".git/go", "")
    page.goto(address)
    until("half a thought")
    page.keyboard.press("Escape")
    until("(3 changes)")
    assert len(shop.forge.inbox()["items"]) == 1
    drawn.clear()
    page.reload()
    until("Choice 3")
    page.mouse.click(30, 10)  # The mouse is still reported.
    assert page.locator(".enable-mouse-events").count() == 1


def test_the_clipboard_works_and_no_key_is_offered_that_cannot(address, page, drawn, until):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(address)
    until("webhook")
    page.evaluate("navigator.clipboard.writeText('from elsewhere')")
    page.mouse.move(700, 100)
    page.mouse.down()
    page.mouse.move(900, 200)
    page.mouse.up()
    page.keyboard.press("Control+c")
    page.keyboard.press("e")
    until("ctrl+g")
    page.keyboard.press("Control+c")
    page.keyboard.press("Control+v")
    until("from elsewhere")
    page.keyboard.press("Control+g")
    until("knowledge_role")
    assert not any(offer in frame for frame in drawn if isinstance(frame, bytes) for offer in (b"EDITOR", b"open code"))


def test_a_person_accepts_a_candidate_in_the_browser(shop, address, page, until):
    new = shop.agent.deposit(proposal("Sign each payload", "Forgery.", "Safe."))["id"]
    page.goto(address)
    until("webhook")
    page.keyboard.press("2")
    until("Forgery.")
    page.keyboard.press("a")
    until(f"accept {new}")
    assert shop.forge.show(new)["status"] == "active"
    assert "Forge-Actor: human:Maintainer" in shop.git("log", "-1")
    page.keyboard.press("q")
    page.get_by_text("The workbench is closed.").wait_for()
    assert page.faults == []
    assert all(url.startswith(address) for url in page.asked)


def test_it_is_closed_to_other_users_hosts_and_origins(address):
    origin = address.rsplit("/", 2)[0]
    with httpx2.Client(timeout=120, trust_env=False) as client:
        assert origin.startswith("http://127.0.0.1:")
        assert client.get(address).status_code == 200
        for url, headers in (
            (f"{origin}/", {}),
            (f"{origin}/ws", HANDSHAKE),
            (f"{address[:-2]}/ws", HANDSHAKE),
            (address, {"Host": "rebound.example"}),
            (f"{address}ws", HANDSHAKE | {"Host": "rebound.example", "Origin": "http://rebound.example"}),
            (f"{address}ws", HANDSHAKE | {"Origin": "http://127.0.0.1:1"}),
            (f"{address}ws", HANDSHAKE | {"Origin": "null"}),
        ):
            response = client.get(url, headers=headers)
            assert response.status_code == 403
            assert address not in response.text


def test_another_page_cannot_open_the_socket_even_with_the_address(address, page, tmp_path):
    (tmp_path / "other.html").write_text("<p>Another site</p>")
    page.goto((tmp_path / "other.html").as_uri())
    attempt = "url => new Promise(done => Object.assign(new WebSocket(url), {onopen: done, onerror: done}))"
    outcome = page.evaluate(f"url => ({attempt})(url).then(event => event.type)", f"ws{address[4:]}ws")
    assert outcome == "error"


def test_an_agent_is_refused(project):
    done = project.run("web", env=os.environ | {"FORGE_ACTOR": "agent"})
    assert done.returncode == 1
    assert "`web`" in done.stderr
    assert not done.stdout
