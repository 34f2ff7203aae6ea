"""No key or click does more than the screen said it would."""

import pytest
from textual import events

from forge_tui.screens.tabs.inbox_tab import InboxTab
from tests.gates.deposits import proposal, stock
from tests.workbench.driver import settle, story, workbench


def waits(project):
    return len(project.forge.inbox()["items"])


@pytest.mark.parametrize("sweep", ["*", "home"], ids=["all", "heading"])
@story
async def test_loose_matches_are_called_so_and_a_sweep_of_them_asks_first(waiting, sweep):
    async with workbench(waiting.forge, (80, 24)) as bench:
        await bench.type(["2", "/", *"acepted", "enter"])
        assert "No exact match" in bench.screen
        await bench.press(sweep, "r")
        assert "3 matched only loosely" in bench.screen
        assert "decision records 3" in bench.screen
        await bench.press("escape", "a")
        assert "Accept: 3 items?" in bench.screen
        await bench.press("a", "enter", "escape")
        assert waits(waiting) == 3
        await bench.press("a", "y")
        assert waits(waiting) == 0


@story
async def test_a_selection_says_what_it_holds_and_what_the_filter_hides(waiting):
    async with workbench(waiting.forge, (80, 24)) as bench:
        await bench.type(["2", "*", "/", *"redis", "enter"])
        assert "3 selected (2 not in the list now): decision records 3." in bench.screen
        assert "loose" not in bench.screen


@story
async def test_a_double_click_decides_one_candidate_even_if_the_hand_slips(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2")
        await bench.click("a accept", times=2)
        assert waits(waiting) == 2
        bench.app.CLICK_CHAIN_TIME_THRESHOLD = 3600
        x, y = bench.place_of("a accept")
        await bench.pilot.click(offset=(x + 1, y))
        await settle(bench.pilot)
        assert waits(waiting) == 2


@story
async def test_deciding_a_group_never_puts_the_cursor_on_the_next_groups_heading(shop):
    async with workbench(shop.forge) as bench:
        await bench.press("2", "home", "a")
        assert "The whole group" not in bench.screen
        assert "Candidate  " in bench.screen


@story
async def test_a_dialogs_keys_take_clicks(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "r")
        await bench.click("esc cancel")
        assert "Reject" not in bench.screen
        await bench.type(["r", *"dated"])
        await bench.click("enter done")
        assert waits(waiting) == 2
        await bench.type(["e", *" now"])
        await bench.click("ctrl+s save")
        assert any(item["summary"].endswith(" now") for item in waiting.forge.inbox()["items"])


@story
async def test_a_verdict_beside_a_neighbour_takes_a_click(project):
    stock(project).agent.deposit(proposal("Give up on a webhook after its third failure", "Retries flood.", "Few."))
    async with workbench(project.forge, (160, 48)) as bench:
        await bench.press("2")
        await bench.click("~ same")
        assert waits(project) == 0


@story
async def test_confirming_a_mixed_selection_confirms_its_rules_and_says_so(project):
    project.add("D1", "Use a queue")
    project.add("C1", "Never log a card", "## Rule\n\nNever.\n", role="constraint")
    async with workbench(project.forge) as bench:
        await bench.press("*", "c")
        await bench.until("Left alone: 1 item")
        assert not project.forge.show("C1")["withheld"]
        await bench.press("*", "c")
        await bench.until("None of these 2 is a constraint")


@story
async def test_queued_decisions_outlast_a_screen_that_is_taken_away(waiting):
    waiting.write(".git/hooks/pre-commit", "#!/bin/sh\nsleep 0.2\n").chmod(0o755)
    async with workbench(waiting.forge) as bench:
        await bench.press("2")
        for _ in range(3):
            await bench.app.screen.action_do("accept")
        bench.app.exit()
    assert waits(waiting) == 0


@story
async def test_an_empty_map_points_to_chores(project):
    async with workbench(project.forge, (160, 48)) as bench:
        assert "chores are the next step" in bench.screen


@story
async def test_a_selection_never_accepts_a_hunk_that_was_dropped(shop):
    before = waits(shop)
    async with workbench(shop.forge) as bench:
        await bench.press("2", "]", "-", "space", "space", "a")
        assert ("You dropped a part" in bench.screen, waits(shop)) == (True, before)
        await bench.press("e")
        assert "Edit one item at a time" in bench.screen
        await bench.press("escape", "up", "up", "a")
    assert waits(shop) == before - 1
    assert not any("or ranked" in file.read_text() for file in shop.root.glob(".forge/knowledge/runbook/*"))


@story
async def test_the_second_half_of_a_click_that_closed_a_dialog_moves_no_cursor(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2")
        rows = bench.app.screen.query_one(InboxTab).list
        before = rows.position
        rows.clicked(before + 1, events.Click(rows, 0, 0, 0, 0, 1, False, False, False, chain=2))
        assert rows.position == before
