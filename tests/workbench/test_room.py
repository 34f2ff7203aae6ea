"""Panes fit what they hold, and a person can resize and zoom them."""

from tests.gates.deposits import proposal
from tests.workbench.driver import settle, story, workbench

LONG = "Retry webhooks from a queue and not in the request"


@story
async def test_a_wide_terminal_shows_whole_titles_and_spells_the_roles_out(project):
    project.write("src/pay/webhooks.py", "def send(event):\n    pass\n")
    project.commit()
    project.agent.deposit(proposal(LONG, "Slow merchants.", "Safe.", evidence=["src/pay/webhooks.py"]))
    async with workbench(project.forge, (160, 48)) as bench:
        await bench.press("2")
        assert f"rationale  {LONG}" in bench.screen
        await bench.press("a", "1")
        assert "navigation model runbook diagnosis rationale constraint" in bench.screen


@story
async def test_keys_and_a_drag_move_the_line_between_the_panes(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2")
        line, y = bench.place_of("╮╭")
        await bench.press("}", "}", "{")
        assert bench.place_of("╮╭") == (line + 8, y)
        await bench.pilot.mouse_down(offset=(line + 8, 5))
        await bench.pilot.hover(offset=(70, 5))
        await bench.pilot.mouse_up(offset=(70, 5))
        await settle(bench.pilot)
        assert bench.place_of("╮╭") == (70, y)


@story
async def test_zoom_shows_one_pane_where_keys_still_decide_and_escape_shows_both(waiting):
    async with workbench(waiting.forge, (80, 24)) as bench:
        await bench.press("2", "|", "a")
        assert "Candidates" not in bench.screen
        assert "We keep Postgres" in bench.screen
        await bench.press("|", "j")
        assert "Candidates 2" in bench.screen
        assert "We keep" not in bench.screen
        await bench.press("enter")
        assert "We keep Redis" in bench.screen
        await bench.press("escape")
        assert "╮╭" in bench.screen
