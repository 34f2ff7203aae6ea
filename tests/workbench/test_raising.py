"""Raising, reading and dismissing conflicts in the workbench."""

import pytest

from tests.gates.deposits import body
from tests.workbench.driver import story, workbench

AMINO, PROTO = "Public keys are serialised with amino", "Key serialisation moves to protobuf"


@pytest.fixture
def keys(project):
    project.add("D1", AMINO, body(AMINO, "Keys travel.", "It is there."), title="Key encoding", date="2020-01-01")
    project.add("D2", PROTO, body(PROTO, "Keys are slow.", "It is fast."), title="Key encoding 2", date="2021-01-01")
    project.commit()
    return project


@pytest.mark.parametrize("choosing", [["space", "space", "^"], ["^", "enter"]])
@story
async def test_two_items_are_raised_and_the_ruling_names_the_side_that_wins(keys, choosing):
    async with workbench(keys.forge) as bench:
        await bench.press(*choosing)
        await bench.type([*"One format", "enter"])
        await bench.until("A person says")
        assert bench.screen.index(AMINO) < bench.screen.index(PROTO) < bench.screen.index("A person says")
        assert "+ B D2" not in bench.screen
        await bench.press("w")
        await bench.type([*"Later", "enter"])
        await bench.press("G", "k", ">")
        assert f"Keep B: {PROTO}" in bench.screen
        assert bench.app.screen.why.value == ""


@story
async def test_a_suspect_is_raised_with_one_key_and_dismissed_for_good(keys):
    async with workbench(keys.forge) as bench:
        await bench.press("S")
        await bench.until("nobody has judged them")
        await bench.press("^")
        assert "[3 Conflicts 1]" in bench.screen
        assert "Suspects" not in bench.screen
        await bench.press("u")
        assert "Suspects 1" in bench.screen
        await bench.press("S", "X")
        await bench.type([*"Two layers", "enter"])
        await bench.press("S")
        assert "Suspects" not in bench.screen
    assert [found["ruling"]["dismissed"] for found in keys.forge.conflicts(everything=True)["items"]] == [True]


@story
async def test_a_dismissed_conflict_changes_no_item(keys):
    keys.forge.raise_conflict("D1", "D2", "One format")
    async with workbench(keys.forge) as bench:
        await bench.press("3", "X")
        await bench.until("D2 stays as it is")
        await bench.type([*"Two layers", "enter"])
    assert keys.forge.conflicts()["items"] == []
