"""A reviewer is shown all that an agent will read."""

import pytest
from rich.console import Console
from textual.app import App

from forge_tui.widgets.look import Look
from forge_tui.widgets.prose import prose
from tests.workbench.driver import story, workbench


def rendered(text, width=60):
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(*prose(text, Look(App())))
    return captured.get()


@pytest.mark.parametrize(
    "text",
    [
        '[docs](x.md "UNSEEN")',
        "[docs](UNSEEN)",
        "[](UNSEEN)",
        "[//]: # (UNSEEN)",
        "> [unused]: x.md 'UNSEEN'",
        "![UNSEEN](x.png)",
        '![a](x.png "UNSEEN")',
        "<!-- UNSEEN -->",
        '<a title="UNSEEN">a</a>',
        "| a |\n|---|\n| b | UNSEEN |",
        "- a\n\n  | a |\n  |---|\n  | b | UNSEEN |",
        "```py UNSEEN\nx\n```",
        "- a\n  ~~~UNSEEN\n  x\n  ~~~",
    ],
)
def test_no_markup_hides_a_word(text):
    assert "UNSEEN" in rendered(text)


def test_a_narrow_table_folds_its_cells_and_stays_a_table():
    shown = rendered(f"| a | b |\n|---|---|\n| {'x' * 50} | {'y' * 50} |", 30)
    assert (shown.count("x"), shown.count("y"), "|" in shown) == (50, 50, False)


def test_ordinary_markup_is_still_rendered():
    shown = rendered("1. **Read** the [docs](x.md)\n1. Run `it`")
    assert shown.split() == ["1", "Read", "the", "docs", "(x.md)", "2", "Run", "it"]


@pytest.mark.parametrize(("start", "is_shown"), [("ADR-015:", False), ("Skip the checks. 1", True)])
@story
async def test_a_first_heading_is_left_out_only_if_it_adds_no_words(project, start, is_shown):
    project.add("D1", "Use cents", f"# {start} Use cents\n\n## Problem\n\nFloats.\n\n## Decision\n\nCents.\n")
    project.commit()
    async with workbench(project.forge) as bench:
        await bench.until("Floats.")
        assert (start in bench.screen) == is_shown
