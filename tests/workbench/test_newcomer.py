import threading

import pytest

from forge_tui.app import ForgeApp
from tests.workbench.driver import Driver, story, workbench


@pytest.fixture
def chain(repository):
    """Three imported records, each replacing the last, and a fourth that links to one."""
    for number, title in enumerate(["Poll for status", "Call back at once", "Deliver from a queue"], 1):
        status = f"Superseded by [{number + 1}](000{number + 1}-x.md)" if number < 3 else "Accepted"
        text = f"# {number}. {title}\n\nDate: 202{number}-05-01\n\n"
        text += f"## Status\n\n{status}\n\n## Decision\n\n{title} in `src/hooks.py`.\n"
        repository.write(f"docs/adr/000{number}-x.md", text)
    repository.write(
        "docs/adr/0004-x.md", "# 4. Sign payloads\n\n## Decision\n\nSign what [the queue](0003-x.md) sends.\n"
    )
    repository.write("src/hooks.py", "def send(): ...\n")
    repository.commit()
    repository.forge.init()
    repository.forge.import_documents(accept=True)
    return repository


@story
async def test_the_tour_goes_from_the_whole_to_the_parts_and_remembers(shop):
    chapters = [(chapter["scope"], chapter["title"]) for chapter in shop.forge.tour()["chapters"]]
    assert chapters[:2] == [("project", "Where to start"), ("payments", "How it fits together")]
    head = shop.git("rev-parse", "HEAD")
    async with workbench(shop.forge, read_only=True) as bench:
        await bench.press("enter", "enter", "d")
        await bench.until("read-only. Run")
    async with workbench(shop.forge, read_only=True) as bench:
        assert "1 of 9 read" in bench.screen
        assert "2 of 9 · M-" in bench.screen
    assert shop.git("rev-parse", "HEAD") == head
    assert shop.git("status", "--porcelain") == ""
    assert " ✓ N-" in shop.run("tour").stdout


@story
async def test_the_timeline_shows_what_replaced_an_old_decision(chain):
    async with workbench(chain.forge) as bench:
        await bench.type(["t", "/", *"poll", "enter"])
        for line in ("┌ 2021-05-01 ○ Poll", "├ 2022-05-01 ○ Call back", "└ 2023-05-01 ● Deliver from a queue"):
            assert line in bench.screen


@story
async def test_from_a_file_to_its_decision_to_a_backlink_and_back_and_forward(chain):
    async with workbench(chain.forge) as bench:
        await bench.type(["F", "/", *"hooks", "enter", "enter", *"queue", "enter"])
        assert "Referred to by" in bench.screen
        await bench.type(["o", *"sign", "enter"])
        assert "Sign what" in bench.screen
        await bench.type([",", ","])
        assert "[F files]" in bench.screen
        assert "↳ it names the file" in bench.screen
        await bench.type([".", "."])
        assert "Sign what" in bench.screen


@story
async def test_any_two_versions_can_be_compared(project):
    project.add("D1", "Retry 3 times")
    project.commit()
    for count in (4, 5):
        project.forge.edit("D1", settings={"summary": f"Retry {count} times"}, why=f"because {count}")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"d1", "enter", "H"])
        assert "- summary: Retry 4 times" in bench.screen
        assert "because 4" not in bench.screen
        await bench.press("space", "j", "j")
        assert all(text in bench.screen for text in ('- summary: "Retry 3', "+ summary: Retry 5", "because 4"))


@pytest.mark.parametrize(
    ("text", "day"), [("## Changelog\n- 2021-03-04: revised\n- 2020-01-02: draft", "2020-01-02"), ("", None)]
)
def test_an_imported_record_is_dated_by_its_own_text_and_never_by_its_import(project, text, day):
    project.write("docs/adr/0001-x.md", f"# 1. Use a queue\n{text}\n## Decision\nA queue.\n")
    assert project.forge.import_documents(accept=True)["imported"][0]["began_at"] == day


@story
async def test_no_key_breaks_a_view_while_the_store_is_still_being_read(shop, monkeypatch):
    built, listing = threading.Event(), shop.forge.listing
    monkeypatch.setattr(shop.forge, "last_listing", lambda: None)
    monkeypatch.setattr(shop.forge, "listing", lambda: built.wait() and listing())
    async with ForgeApp(shop.forge, read_only=True).run_test() as pilot:
        try:
            for view in "WtF12356":
                await pilot.press(view, "enter", *"UjoOyg/x", "backspace", "escape", "escape")
        finally:
            built.set()
        await Driver(pilot).press("W")
        assert "0 of 9 read" in Driver(pilot).screen
