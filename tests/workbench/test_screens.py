"""Golden screens. After a change that was meant, run pytest with --snapshot-update, and look at them."""

import pytest

from forge_tui.app import ForgeApp
from tests.workbench.driver import Driver, settle
from tests.workbench.stores import make_large, make_odd

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 60)
TABS = {
    "map": [],
    "timeline": ["t"],
    "files": ["F", "G", *"kkkkkkk"],
    "tour": ["W"],
    "inbox": ["2"],
    "conflicts": ["3"],
    "due": ["4"],
    "journal": ["5"],
    "health": ["6"],
}
DETAILS = {
    "map-by-scope": ["g", "G"],
    "new-candidate": ["2", "G"],
    "group": ["2", "home"],
    "batch": ["2", *"jjjjj"],
    "compared": ["2", *"jjj"],
    "loose-sweep": ["2", "/", *"webhoks", "enter", "*", "a"],
    "zoomed": ["2", *"jjj", "|"],
    "anchor": ["t", "G", "k", "k", "@"],
    "hunk-dropped": ["2", "]", "-"],
    "ruling": ["3", ">"],
    "rule": ["3", "G", "k", "k"],
    "task": ["5", "j", "j", "j"],
    "form": ["j", "j", "e"],
    "history": ["G", "H"],
    "status": ["exclamation_mark"],
    "help": ["question_mark"],
}


def matches(snap_compare, project, size, keys, light=False):
    async def run(pilot):
        await settle(pilot)
        await Driver(pilot).press(*["T"] * light, *keys)
        for widget in pilot.app.screen.query("Input, TextArea"):
            widget.cursor_blink = False

    return snap_compare(ForgeApp(project.forge), terminal_size=size, run_before=run)


@pytest.mark.parametrize("size", [SMALL, MEDIUM, LARGE], ids=["80x24", "120x36-light", "200x60"])
@pytest.mark.parametrize("tab", TABS)
def test_demo(shop, snap_compare, tab, size):
    assert matches(snap_compare, shop, size, TABS[tab], light=size == MEDIUM)


@pytest.mark.parametrize("name", DETAILS)
def test_detail(shop, snap_compare, name):
    assert matches(snap_compare, shop, SMALL, DETAILS[name])


@pytest.mark.parametrize("tab", TABS)
def test_empty(repository, snap_compare, tab):
    repository.write(".forge/config.toml", "format = 1\n")
    assert matches(snap_compare, repository, SMALL, TABS[tab], light=True)


@pytest.mark.parametrize("tab", TABS)
def test_odd_text(same_hashes, project, snap_compare, tab):
    make_odd(project)
    assert matches(snap_compare, project, MEDIUM, TABS[tab] + ["j"] * (tab == "tour") * 2)


def test_ten_thousand_items(same_hashes, project, snap_compare):
    make_large(project)
    for keys in ([], ["t"], ["F", "j"], ["W"], ["4"], ["6"]):
        assert matches(snap_compare, project, MEDIUM, keys), keys


def test_welcome(records, snap_compare):
    assert matches(snap_compare, records, SMALL, [])
