import threading

import pytest

from forge_tui.app import ForgeApp
from forge_tui.index.code_links.linker import Linker
from tests.workbench.driver import Driver, story, workbench


@pytest.fixture
def linked(project):
    project.write("src/hooks.py", "# See D-7k2mq.\ndef send(): ...\n")
    project.write("src/[b]queue.py", "# See D-7k2mq.\ndef put(): ...\n")
    project.add("D-7k2mq", "Deliver from a queue", "## Problem\n`src/hooks.py` stalls.\n## Decision\nQueue them.\n")
    project.commit()
    return project


def anchors(project):
    return project.forge.show("D-7k2mq")["related_files"]


@story
async def test_the_reader_gives_the_links_and_one_key_makes_one_an_anchor(linked):
    async with workbench(linked.forge) as bench:
        assert bench.screen.index("src/hooks.py  the file cites it") < bench.screen.index("src/[b]queue.py  the file")
        await bench.press("@", "down", "enter")
        assert anchors(linked) == ["src/[b]queue.py"]
        await bench.press("u")
        assert anchors(linked) == []


@story
async def test_a_file_gives_the_grounds_and_takes_the_anchor(linked):
    async with workbench(linked.forge, (80, 24)) as bench:
        await bench.type(["F", "/", *"hooks", "enter"])
        assert "↳ the file cites it" in bench.screen
        await bench.press("@", "enter")
        assert "↳ anchored to src/hooks.py" in bench.screen
    assert anchors(linked) == ["src/hooks.py"]


@story
async def test_the_text_does_not_wait_for_the_links(linked, monkeypatch):
    may_go_on, code = threading.Event(), Linker.code
    monkeypatch.setattr(Linker, "code", lambda *args: may_go_on.wait() and code(*args))
    async with ForgeApp(linked.forge).run_test(size=(120, 36)) as pilot:
        bench = Driver(pilot)
        try:
            await bench.until("Queue them.")
            await bench.until("Reading the code's history…")
            assert "Linked" not in bench.screen
        finally:
            may_go_on.set()
        await bench.until("Linked src/hooks.py")
