from tests.workbench.driver import story, workbench


@story
async def test_ask_answers_live_with_reasons_and_saves_a_golden_case(project):
    project.add("D1", "Retry webhooks from a queue", related_files=["src/hooks.py"])
    async with workbench(project.forge) as bench:
        await bench.type(["A", *"font size"])
        assert "an agent is told nothing" in bench.screen
        await bench.press("ctrl+s", "tab")
        await bench.type("src/hooks.py")
        assert "anchored to src/hooks.py" in bench.screen
        await bench.press("ctrl+s")
    report = project.forge.evaluate()
    assert report["passed"]
    assert [case["ranks"] for case in report["cases"]] == [{}, {"D1": 1}]


@story
async def test_a_hit_shows_the_passage_that_decides(project):
    project.add(
        "D1", "Retry webhooks from a queue", "## Problem\nSlow.\n## Decision\nA worker sends each five times.\n"
    )
    async with workbench(project.forge, (80, 24)) as bench:
        await bench.type(["A", *"retry webhooks"])
        assert "“A worker sends each five times.”" in bench.screen
