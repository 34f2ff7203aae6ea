"""Choosing sources on the first screen, and deciding them in the inbox."""

import pytest

from tests.workbench.driver import settle, story, workbench

WHY = """# Why one process?

We keep the shop in one process, because two people cannot run a fleet of services. We tried three services for a year,
and spent more time on their deployment than on the shop. One process is slower to start, and that is a price that we
chose to pay, since a single log and a single debugger tell the whole story of an order.
"""


@pytest.fixture
def mixed(records):
    records.write("AGENTS.md", "# Rules\n\n## Card data\n\nNever log a card number, not even in a test.\n")
    records.write("docs/why.md", WHY)
    records.commit()
    return records


@pytest.fixture
def inbox(mixed):
    mixed.forge.init()
    mixed.forge.import_documents(sources=[found.key for found in mixed.forge.discover()])
    return mixed


def waiting_from(project):
    return sorted({item["source"].rpartition("/")[2] for item in project.forge.inbox()["items"]})


@story
async def test_only_the_ticked_sources_are_imported(mixed):
    async with workbench(mixed.forge, (80, 24)) as bench:
        assert "· Use Redis for carts" in bench.screen
        assert "[ ]    1 design" in bench.screen
        await bench.press("space", "j", "space")
        await bench.pilot.click("SourceList", offset=(20, len(bench.app.screen.list.entries)))
        await settle(bench.pilot)
        assert "1 item from 1 source" in bench.screen
        await bench.press("enter")
        assert "design documents 1" in bench.screen
    assert waiting_from(mixed) == ["why.md"]


@story
async def test_with_nothing_ticked_no_store_is_made(mixed):
    async with workbench(mixed.forge, (80, 24)) as bench:
        await bench.press("*", "*", "enter")
        await bench.until("Tick a source first")
    assert not (mixed.root / ".forge").exists()


@story
async def test_a_source_that_was_passed_over_can_be_chosen_later(mixed):
    async with workbench(mixed.forge) as bench:
        await bench.press("n", "I", "enter", "escape")
        assert "[1 Map]" in bench.screen
        await bench.press("I", "enter", "*", "enter")
        assert "[2 Inbox 5]" in bench.screen


@story
async def test_a_heading_decides_its_group_in_one_commit_and_says_so_first(inbox):
    async with workbench(inbox.forge, (80, 24)) as bench:
        await bench.press("2", "home")
        headings = [bench.screen.index(name) for name in ("− decision records 3", "− design", "− agent rules 1")]
        assert headings == sorted(headings)
        assert "accepts all 3" in bench.screen
        await bench.press("e")
        await bench.until("Put the cursor on one item")
        await bench.press("a")
        assert waiting_from(inbox) == ["AGENTS.md", "why.md"]
        await bench.press("u")
        assert "− decision records 3" in bench.screen


@story
async def test_keys_typed_ahead_never_land_on_a_heading(inbox):
    inbox.write("AGENTS.md", "# Rules\n\n## Cards\n\nNever log a card.\n\n## Money\n\nNever use floats for money.\n")
    inbox.commit()
    inbox.forge.import_documents(sources=["rules"])
    before = len(inbox.forge.inbox()["items"])
    async with workbench(inbox.forge) as bench:
        await bench.type("2aaaaa")
    assert len(inbox.forge.inbox()["items"]) == before - 5


@story
async def test_one_key_shows_one_source_after_another(inbox):
    async with workbench(inbox.forge) as bench:
        await bench.press("2", "g", "g")
        assert "from:design-documents" in bench.screen
        assert "Candidates 1" in bench.screen
        await bench.press("g", "g")
        assert "Candidates 5" in bench.screen
